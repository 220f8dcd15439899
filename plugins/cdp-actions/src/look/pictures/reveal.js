/**
 * Scrolls an element into view, and returns a function that scrolls back; or null if it is not displayed.
 * @this {Element}
 */
function reveal() {
  if (!this.checkVisibility({ visibilityProperty: true })) return null;
  /** @param {Element} element */
  const around = (element) =>
    element.assignedSlot ??
    element.parentElement ??
    /** @type {ShadowRoot} */ (element.parentNode).host ??
    element.ownerDocument.defaultView?.frameElement;
  /** @type {[Element, ScrollToOptions][]} */
  const positions = [];
  for (let at = around(this); at; at = around(at)) {
    positions.push([at, { left: at.scrollLeft, top: at.scrollTop, behavior: 'instant' }]);
  }
  // The middle is where no sticky header or footer covers it.
  this.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  return () => positions.forEach(([element, position]) => element.scrollTo(position));
}
