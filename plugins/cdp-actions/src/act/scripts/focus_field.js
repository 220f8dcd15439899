/**
 * Focuses a field for typing, and stops the next text from going anywhere else.
 * @this {HTMLInputElement}
 * @param {Dom} dom
 * @returns {Described | null} what has the focus instead
 */
function focusField(dom) {
  const holder = () => /** @type {Document} */ (this.getRootNode()).activeElement;
  const hasFocus = () => this.contains(holder()) || (this.isContentEditable && Boolean(holder()?.contains(this)) && holder() !== document.body);
  this.focus();
  if (!hasFocus()) return dom.describe(dom.focused() ?? document.documentElement);
  if (this.isContentEditable) getSelection()?.selectAllChildren(this);
  else this.select?.();
  /** @param {Event} event */
  const guard = (event) => {
    if (hasFocus()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  globalThis.typing = new AbortController();
  const soon = { capture: true, once: true, signal: AbortSignal.any([globalThis.typing.signal, AbortSignal.timeout(1000)]) };
  addEventListener('beforeinput', guard, soon);
  // Waiting from here, rather than from the later read, catches the very next frame.
  addEventListener('input', () => (globalThis.settling = dom.settle()), soon);
  return null;
}
