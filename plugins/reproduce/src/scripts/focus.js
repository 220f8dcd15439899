/**
 * Focuses an element as Playwright does before it presses keys: an input that gains the focus has its caret at the start.
 * @this {HTMLElement}
 */
function focusForKeys() {
  const hadFocus = this.matches(':focus');
  this.focus();
  if (!hadFocus && this instanceof HTMLInputElement && this.selectionStart !== null) this.setSelectionRange(0, 0);
}
