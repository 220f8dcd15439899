/**
 * The visible things in this element that can be clicked.
 * @this {Element}
 * @param {Dom} dom
 */
function buttonsIn(dom) {
  const all = dom.roots().flatMap((root) => [...root.querySelectorAll('button, a, [role=button], [type=button], [onclick], [class*=close i]')]);
  const inside = [...new Set([...this.querySelectorAll('button'), ...all])].filter((each) => each !== this && dom.belongsTo(each, this));
  return inside.filter((each) => each.checkVisibility({ visibilityProperty: true })).slice(0, 40);
}
