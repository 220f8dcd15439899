/**
 * Finds a point at which the pointer reaches an element, scrolling only if it must.
 * @this {Element}
 * @param {Dom} dom
 * @param {boolean} mayBeMoving wait for it to stand still even if no animation is known
 */
async function aim(dom, mayBeMoving) {
  const control = /** @type {HTMLInputElement} */ (dom.controlOf(this));
  const above = dom.lineage(this);
  const isAnimated = () =>
    above.some((each) => each.getAnimations().some((motion) => motion.playState === 'running' && moves(motion)));
  /** @param {Animation} motion */
  const moves = ({ effect }) =>
    effect instanceof KeyframeEffect &&
    effect.getKeyframes().some((frame) => /left|top|right|bottom|trans|scale|rotate|margin|width|height|inset/i.test(Object.keys(frame).join()));
  if (mayBeMoving || isAnimated()) {
    // Only the centre need stand still: some buttons pulse for ever.
    const place = () => {
      const { x, y, width, height } = this.getBoundingClientRect();
      return [x + width / 2, y + height / 2].map((offset) => offset.toFixed(1)).join();
    };
    const deadline = performance.now() + 2000;
    for (let still = 0, last = place(); still < 2 && performance.now() < deadline; last = place()) {
      await dom.nextFrame();
      still = place() === last ? still + 1 : 0;
    }
  }

  /** @type {(element: Element) => DOMRect[]} */
  const boxesOf = (element) => {
    const own = [...element.getClientRects()].filter((box) => box.width > 1 && box.height > 1);
    if (own.length || getComputedStyle(element).overflow !== 'visible') return own;
    const contents = new Range();
    contents.selectNodeContents(element);
    return [...contents.getClientRects()].filter((box) => box.width > 1 && box.height > 1);
  };
  /** @type {Element | null} */
  let cover = null;
  /** @param {Element} surface */
  const pointOn = (surface) => {
    for (const box of boxesOf(surface).slice(0, 20)) {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
      for (const [across, down] of width > 0 && height > 0 ? [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.2], [0.5, 0.8], [0.05, 0.1], [0.95, 0.9]] : []) {
        const [x, y] = [left + width * across, top + height * down];
        const hit = dom.hitAt(this, x, y);
        // A control inside this one, such as a card's Delete button, would take the click for itself.
        const taker = hit && dom.lineage(hit).find((each) => each === surface || dom.isControl(each));
        const isOwn = taker === surface || taker === control || !dom.isControl(control) || !surface.contains(taker ?? null);
        if (hit && isOwn && dom.belongsTo(hit, this)) return { x, y };
        cover ??= hit;
      }
    }
    return null;
  };

  const surfaces = [this, ...(control.labels ?? [])].filter((each) => each.checkVisibility({ visibilityProperty: true }) || getComputedStyle(each).display === 'contents');
  let point = surfaces.map(pointOn).find(Boolean);
  const wasInView = Boolean(point);
  for (const block of /** @type {const} */ (['center', 'end', 'start'])) {
    for (const surface of surfaces.filter((each) => boxesOf(each).length)) {
      if (point) break;
      if (block === 'center') cover = null;
      surface.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
      point = pointOn(surface);
    }
  }
  return {
    element: dom.describe(this),
    point,
    cover: cover && dom.describe(cover),
    scrolled: !wasInView,
    disabled: dom.isDisabled(this),
    takesFiles: control.matches('input[type=file]'),
  };
}
