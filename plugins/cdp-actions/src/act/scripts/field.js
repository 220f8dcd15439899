/**
 * The field that an element is, labels or wraps. With the window as `this`, the field that has the focus.
 * @this {Element | typeof globalThis}
 * @param {Dom} dom
 * @param {'text' | 'select' | 'file'} sort
 * @returns {Element | null}
 */
function field(dom, sort) {
  /** @param {Element} element */
  const fits = (element) => dom.sortOf(element) === sort;
  const start = this instanceof Element ? dom.controlOf(this) : dom.focused();
  if (!start || fits(start)) return start;
  if (!(this instanceof Element)) return null;
  const inside = [start, start.shadowRoot].flatMap((root) => [...(root?.querySelectorAll('input, select, textarea, [contenteditable]') ?? [])]);
  const candidates = inside.filter((each) => fits(each) && (sort === 'file' || each.checkVisibility()));
  return candidates.length === 1 ? candidates[0] : null;
}
