/**
 * Whether any of this element is drawn in the viewport.
 * @this {Element}
 */
function isShown() {
  const { left, top, right, bottom } = this.getBoundingClientRect();
  const isInView = right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
  return isInView && this.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}
