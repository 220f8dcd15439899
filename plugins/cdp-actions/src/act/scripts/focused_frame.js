/**
 * The frame element that has the focus, if one has.
 * @param {Dom} dom
 */
function focusedFrame(dom) {
  const focused = dom.focused();
  return focused?.matches('iframe, frame') ? focused : null;
}
