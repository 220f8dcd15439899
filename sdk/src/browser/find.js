/**
 * The first element that matches, in the document or else in its open shadow roots.
 * @param {string} selector
 * @returns {Element | null}
 */
function find(selector) {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    const found = root.querySelector(selector);
    if (found) return found;
    for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.push(shadowRoot);
  }
  return null;
}
