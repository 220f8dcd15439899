/**
 * Clicks without a pointer.
 * @this {Element}
 */
function scriptClick() {
  if (this instanceof HTMLElement) this.click();
  else this.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, composed: true }));
}
