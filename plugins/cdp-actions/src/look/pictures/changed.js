/**
 * The elements under the changed points, those with the most points first.
 * @param {[number, number][]} points as fractions of the window's size
 */
function changed(points) {
  /** @type {Map<Element, number>} */
  const counts = new Map();
  for (const [across, down] of points) {
    const [x, y] = [across * innerWidth, down * innerHeight];
    let element = document.elementFromPoint(x, y);
    while (element?.shadowRoot) {
      const inner = element.shadowRoot.elementFromPoint(x, y);
      if (!inner || inner === element) break;
      element = inner;
    }
    if (element) counts.set(element, (counts.get(element) ?? 0) + 1);
  }
  const ranked = [...counts].sort(([, one], [, other]) => other - one);
  return ranked.slice(0, 12).map(([element]) => ({ element, all: ranked.length }));
}
