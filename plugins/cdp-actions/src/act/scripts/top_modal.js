/**
 * The modal that is on top: one that says it is, else a fixed layer over the whole viewport.
 * @param {Dom} dom
 * @returns {Element | null}
 */
function topModal(dom) {
  const declared = 'dialog[open], [aria-modal=true], [role=dialog], [role=alertdialog], :popover-open';
  /** @param {Element} element */
  const isOnTop = (element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const hit = element.checkVisibility({ visibilityProperty: true }) && dom.hitAt(element, left + width / 2, Math.min(top + height / 2, innerHeight - 1));
    return hit && dom.belongsTo(hit, element);
  };
  const own = dom.roots().filter((root) => (root.ownerDocument ?? root) === document);
  const modal = own.flatMap((root) => [...root.querySelectorAll(declared)]).findLast(isOnTop);
  if (modal) return modal;

  /** @param {Element} element */
  const isLayer = (element) => {
    const { width, height } = element.getBoundingClientRect();
    return getComputedStyle(element).position === 'fixed' && width >= innerWidth * 0.9 && height >= innerHeight * 0.9;
  };
  const stack = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const layer = stack.find(isLayer);
  // An app that is itself one fixed layer has nothing to read behind it.
  const hidesSomething = layer && dom.textOf(document.body).length > dom.textOf(layer).length;
  const fixed = stack.length ? dom.lineage(stack[0]).findLast((each) => getComputedStyle(each).position === 'fixed') : null;
  return hidesSomething ? (fixed ?? layer) : null;
}
