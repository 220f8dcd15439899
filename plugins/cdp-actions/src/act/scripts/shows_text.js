/**
 * Whether a text can be read in the document, whatever its case and spacing.
 * @param {Dom} dom
 * @param {string} wanted
 */
function showsText(dom, wanted) {
  /** @param {string} text */
  const plain = (text) => text.replace(/\s+/g, ' ').trim().toLowerCase();
  const own = dom.roots().filter((root) => (root.ownerDocument ?? root) === document);
  // For an element that is not rendered, `innerText` gives all of its text, so those are left out.
  /** @type {(node: Node) => string} */
  const shown = (node) => {
    if (node instanceof Text) return dom.lineage(node)[0].checkVisibility() ? node.data : '';
    return node instanceof HTMLElement && node.checkVisibility() ? node.innerText : '';
  };
  return own.some((root) => plain([...root.childNodes].map(shown).join(' ')).includes(plain(wanted)));
}
