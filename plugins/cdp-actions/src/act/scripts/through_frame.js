/**
 * Carries a point from inside a frame out to the document that holds it, scrolling it into view there.
 * @this {HTMLIFrameElement}
 * @param {Dom} dom
 * @param {{x: number, y: number}} inner
 */
async function throughFrame(dom, inner) {
  const locate = () => {
    const [box, style] = [this.getBoundingClientRect(), getComputedStyle(this)];
    const x = box.left + ((this.clientLeft + parseFloat(style.paddingLeft) + inner.x) * box.width) / this.offsetWidth;
    const y = box.top + ((this.clientTop + parseFloat(style.paddingTop) + inner.y) * box.height) / this.offsetHeight;
    return { x, y, hit: Number.isFinite(x + y) ? dom.hitAt(this, x, y) : null };
  };
  let point = locate();
  if (point.hit !== this) {
    this.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    point = locate();
    if (!point.hit) scrollBy({ left: point.x - innerWidth / 2, top: point.y - innerHeight / 2, behavior: 'instant' });
    // The browser sends the pointer to a frame by where that was last drawn.
    await dom.nextFrame();
    await dom.nextFrame();
    point = locate();
  }
  const { x, y, hit } = point;
  return hit === this ? { point: { x, y } } : { cover: hit && dom.describe(hit) };
}
