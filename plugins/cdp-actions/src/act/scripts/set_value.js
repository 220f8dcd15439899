/**
 * Sets a field that takes no typed text, such as a date, as its picker would.
 * @this {HTMLInputElement}
 * @param {string} value
 * @returns {boolean} whether the field can hold that value; if not, it is left as it was
 */
function setValue(value) {
  const trial = /** @type {HTMLInputElement} */ (this.cloneNode());
  trial.value = value;
  const same = this.type === 'range' ? Number(trial.value) === Number(value) : this.type === 'color' ? trial.value === value.toLowerCase() : trial.value !== '' || value === '';
  if (!same) return false;
  this.value = value;
  this.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  this.dispatchEvent(new Event('change', { bubbles: true }));
  return true;
}
