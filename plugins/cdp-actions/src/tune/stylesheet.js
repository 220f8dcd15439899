/**
 * Adds or, with no CSS, removes a style sheet, which no content security policy can refuse.
 * An empty layer marks it, since that can be seen from every world.
 * @param {number} id
 * @param {string | null} css
 * @returns {number | null} how many rules the page now has under that id, if it has the sheet
 */
function stylesheet(id, css) {
  const marker = `@layer tabscope-injection-${id};`;
  /** @param {CSSStyleSheet} sheet */
  const isMarked = (sheet) => sheet.cssRules[0]?.cssText === marker;
  const sheets = document.adoptedStyleSheets.filter((sheet) => !isMarked(sheet));
  if (css !== null) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(marker + css);
    sheets.push(sheet);
  }
  document.adoptedStyleSheets = sheets;
  const rules = document.adoptedStyleSheets.find(isMarked)?.cssRules;
  return rules ? [...rules].slice(1).filter((rule) => !/\{\s*\}$/.test(rule.cssText)).length : null;
}
