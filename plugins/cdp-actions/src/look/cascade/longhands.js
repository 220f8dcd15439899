/**
 * The longhands that a property sets, or none if the browser does not know it.
 * @param {string} property
 */
function longhands(property) {
  const sheet = new CSSStyleSheet();
  sheet.insertRule('a {}');
  const { style } = /** @type {CSSStyleRule} */ (sheet.cssRules[0]);
  style.setProperty(property, 'initial');
  return [...style];
}
