/**
 * Lists a select's options, after choosing those at the given indexes.
 * @this {HTMLSelectElement}
 * @param {number[] | null} indexes
 */
function chooseOptions(indexes) {
  const options = [...this.options];
  if (indexes) {
    this.selectedIndex = indexes[0];
    for (const index of indexes) options[index].selected = true;
    this.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    this.dispatchEvent(new Event('change', { bubbles: true }));
  }
  return options.map((option) => ({ label: option.label, value: option.value, disabled: option.matches(':disabled') }));
}
