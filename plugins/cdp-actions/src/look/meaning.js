/**
 * What an element's label is made of, and the texts of its row. `meaning.rs` and `rows.rs` read the same from a snapshot.
 * @this {HTMLInputElement}
 * @param {string[]} naming the attributes that can name an element
 * @param {number | null} levels how far up the row is
 * @param {number} maxNodes
 * @param {number} maxTexts
 * @returns {[string, string[]]}
 */
function meaning(naming, levels, maxNodes, maxTexts) {
  /**
   * Calls `visit` on the flat tree in order, and with null at the edges of elements.
   * @param {Node} root
   * @param {(node: Node | null, parent: Element | null) => void} visit
   */
  const walk = (root, visit) => {
    let budget = maxNodes;
    /** @type {(node: Node, parent: Element | null) => void} */
    const enter = (node, parent) => {
      if (!(node instanceof Element || node instanceof Text) || budget-- <= 0) return;
      visit(node, parent);
      if (!(node instanceof Element)) return;
      if (!node.matches('iframe, script, select, style, textarea')) {
        const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
        for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes) enter(child, node);
      }
      visit(null, node);
    };
    enter(root, null);
  };

  const scope = /** @type {Document} */ (this.getRootNode());
  const ids = this.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  let label = '';
  for (const source of [this, ...(this.labels ?? []), ...ids.flatMap((id) => scope.getElementById(id) ?? [])]) {
    walk(source, (node, parent) => {
      if (node instanceof Element) {
        label += naming.map((name) => node.getAttribute(name) ?? '').join('');
        if (node.matches('input:is([type=button], [type=submit], [type=reset])')) label += node.getAttribute('value') ?? '';
      } else if (node instanceof Text && parent && node.data.trim()) {
        const shown = parent.checkVisibility({ visibilityProperty: true }) || getComputedStyle(parent).display === 'contents';
        label += shown ? node.data : `!${node.data}`;
      }
    });
  }

  /** @type {Element | undefined} */
  let row = levels === null ? undefined : this;
  for (let level = 0; row && level < (levels ?? 0); level++) {
    row = row.assignedSlot ?? row.parentElement ?? /** @type {ShadowRoot} */ (row.parentNode).host;
  }
  /** @type {string[]} */
  const texts = [];
  let joins = false;
  if (row) {
    walk(row, (node) => {
      if (node instanceof Text) texts.push((joins ? texts.pop() : '') + node.data);
      else if (node instanceof HTMLImageElement) texts.push(node.alt);
      else if (node instanceof HTMLInputElement && node.type === 'text') texts.push(node.value);
      joins = node instanceof Text;
    });
  }
  return [label, texts.filter((text) => text.trim()).slice(0, maxTexts)];
}
