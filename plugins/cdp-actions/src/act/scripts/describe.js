/**
 * @this {Element}
 * @param {Dom} dom
 */
function describe(dom) {
  return dom.describe(this);
}
