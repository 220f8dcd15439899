/**
 * Names for the options that `selectOption` means, as the select tool takes them. Null while one is missing.
 * @this {Element}
 * @param {Reading} page
 * @param {{valueOrLabel?: string, value?: string, label?: string, index?: number}[]} wanted
 */
function options(page, wanted) {
  const select = page.controlFor(this);
  const all = [...select.querySelectorAll('option')];
  const chosen = wanted.map(({ valueOrLabel, value, label, index }) =>
    all.find((option, place) => {
      /** @param {string} text */
      const says = (text) => page.tidy(text) === page.tidy(option.label);
      const fitsEither = valueOrLabel === undefined || valueOrLabel === option.value || says(valueOrLabel);
      return fitsEither && (value ?? option.value) === option.value && says(label ?? option.label) && (index ?? place) === place;
    }),
  );
  const found = chosen.flatMap((option) => option ?? []);
  if (found.length < wanted.length) return null;
  /** @param {HTMLOptionElement} option */
  const name = (option) => (all.find(({ label }) => label === option.label) === option ? option.label : option.value);
  return (select.multiple ? found : found.slice(0, 1)).map(name);
}
