/**
 * What the document's password fields hold, also in open shadow roots.
 * @returns {string[]}
 */
function passwordValues() {
  const values = [];
  /** @type {Node[]} */
  const roots = [document];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const element = /** @type {Element} */ (walker.currentNode);
      if (element.shadowRoot) roots.push(element.shadowRoot);
      if (!(element instanceof HTMLInputElement) || !element.value) continue;
      // A field that reveals its password changes its type, but not its autocomplete.
      if (element.type === 'password' || element.autocomplete.endsWith('-password')) values.push(element.value);
    }
  }
  return values;
}
