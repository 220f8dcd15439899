/**
 * The elements that a selector matches, also in open shadow roots: the visible ones if there are any.
 * @param {Dom} dom
 * @param {string} selector
 * @param {boolean} onlyVisible
 */
function matching(dom, selector, onlyVisible) {
  const own = dom.roots().filter((root) => (root.ownerDocument ?? root) === document);
  const all = own.flatMap((root) => [...root.querySelectorAll(selector)]);
  const visible = all.filter((each) => each.checkVisibility({ visibilityProperty: true }));
  return (visible.length || onlyVisible ? visible : all).slice(0, 6);
}
