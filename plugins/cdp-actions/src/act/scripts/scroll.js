/**
 * Scrolls this element, or with the window as `this` the document, or else its largest scrolling box.
 * @this {Element | typeof globalThis}
 * @param {Dom} dom
 * @param {boolean} sideways
 * @param {number} sign
 * @param {number | null} pixels with none, most of a screenful
 */
function scrollBox(dom, sideways, sign, pixels) {
  const page = document.scrollingElement ?? document.documentElement;
  /** @param {Element} box */
  const room = (box) => (sideways ? box.scrollWidth - box.clientWidth : box.scrollHeight - box.clientHeight);
  /** @param {Element} box */
  const overflow = (box) => getComputedStyle(box)[sideways ? 'overflowX' : 'overflowY'];
  /** @param {Element} box */
  const areaInView = (box) => {
    const { left, top, right, bottom } = box.getBoundingClientRect();
    return Math.max(0, Math.min(right, innerWidth) - Math.max(left, 0)) * Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0));
  };
  const largest = () =>
    dom
      .roots()
      .flatMap((root) => [...root.querySelectorAll('*')])
      .filter((box) => box.ownerDocument === document && box !== page && room(box) > 1 && /auto|scroll|overlay/.test(overflow(box)))
      .sort((a, b) => areaInView(b) - areaInView(a) || b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0];
  const pageOverflow = overflow(document.documentElement) === 'visible' && document.body ? overflow(document.body) : overflow(document.documentElement);
  const box = this instanceof Element ? this : room(page) > 1 && !/hidden|clip/.test(pageOverflow) ? page : largest();
  if (!box || room(box) <= 1) return null;

  const offset = () => Math.round(sideways ? box.scrollLeft : box.scrollTop);
  const before = offset();
  const distance = sign * (pixels ?? 0.8 * (sideways ? box.clientWidth : box.clientHeight));
  box.scrollBy({ [sideways ? 'left' : 'top']: distance, behavior: 'instant' });
  return { tag: box === page ? null : dom.describe(box)[0], before, after: offset(), room: room(box) };
}
