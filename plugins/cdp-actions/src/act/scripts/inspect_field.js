/**
 * What sort of field this is, and what it holds.
 * @this {HTMLInputElement}
 * @param {Dom} dom
 * @param {boolean} settle first give the page a frame and a task in which to react
 */
async function inspectField(dom, settle) {
  globalThis.typing?.abort();
  if (settle) await (globalThis.settling ?? dom.settle());
  globalThis.settling = undefined;
  // A page may render a new element in the place of the one that was typed into.
  const twin = /** @type {HTMLInputElement | null} */ (dom.focused());
  const isTwin = twin && ['id', 'name', 'aria-label', 'placeholder', 'type'].every((name) => twin.getAttribute(name) === this.getAttribute(name));
  const field = this.isConnected ? this : isTwin ? twin : null;
  if (!field) return null;
  const isNative = field.matches('input, select, textarea');
  return {
    element: dom.describe(field),
    sort: dom.sortOf(field),
    type: isNative ? field.type : 'rich',
    value: field instanceof HTMLSelectElement ? [...field.selectedOptions].map((option) => option.label).join(', ') : isNative ? field.value : field.isContentEditable ? field.innerText : '',
    secret: field.type === 'password' || /-password$|^one-time-code$|^cc-(number|csc)$/.test(field.autocomplete ?? ''),
    disabled: dom.isDisabled(field),
    readOnly: field.readOnly || field.ariaReadOnly === 'true',
    visible: field.checkVisibility({ visibilityProperty: true }),
    inert: dom.lineage(field).some((each) => each.hasAttribute('inert')) || (document.querySelector(':modal') !== null && !dom.lineage(field).some((each) => each.matches(':modal'))),
    problem: field.validationMessage ?? '',
  };
}
