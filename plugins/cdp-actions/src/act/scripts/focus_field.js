/**
 * Focuses a field for typing, and stops the next text from going anywhere else.
 * @this {HTMLInputElement}
 * @param {Dom} dom
 * @param {boolean} replace select all that it holds
 * @returns {Described | null} what has the focus instead
 */
function focusField(dom, replace) {
  const holder = () => /** @type {Document} */ (this.getRootNode()).activeElement;
  const hasFocus = () => this.contains(holder()) || (this.isContentEditable && Boolean(holder()?.contains(this)) && holder() !== document.body);
  const hadFocus = hasFocus();
  this.focus();
  if (!hasFocus()) return dom.describe(dom.focused() ?? document.documentElement);
  if (replace || !hadFocus) {
    if (this.isContentEditable) getSelection()?.selectAllChildren(this);
    else this.select();
    if (!replace) getSelection()?.collapseToEnd();
  }
  /** @param {Event} event */
  const guard = (event) => {
    if (hasFocus()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('beforeinput', guard, { capture: true, once: true, signal: AbortSignal.timeout(1000) });
  return null;
}
