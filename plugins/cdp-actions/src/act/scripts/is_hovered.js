/**
 * Whether the pointer is over this element, once the page has had a frame in which to respond.
 * @this {Element}
 * @param {Dom} dom
 */
async function isHovered(dom) {
  const wasHovered = this.matches(':hover');
  await dom.nextFrame();
  return wasHovered || this.matches(':hover');
}
