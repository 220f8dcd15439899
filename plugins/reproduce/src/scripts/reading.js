/**
 * Text, visibility and order, as Playwright means them. What it remembers holds for one script.
 * @returns {Reading}
 */
function reading() {
  /** @type {Map<Node, string>} */
  const texts = new Map();
  /** @type {Map<Node, Element[]>} */
  const descendants = new Map();
  /** @param {string} text */
  const tidy = (text) => text.replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').trim();
  /** @param {Node} node */
  const isUnread = (node) => /^(SCRIPT|NOSCRIPT|STYLE)$/.test(node.nodeName) || document.head?.contains(node);
  /** @param {Node} node */
  const caption = (node) => (node instanceof HTMLInputElement && /^(button|reset|submit)$/.test(node.type) ? node.value : null);
  /** @type {(node: Node) => Node[]} */
  const inside = (node) => [...node.childNodes, ...(node instanceof Element && node.shadowRoot ? [node.shadowRoot] : [])];

  /** @type {Reading['textIn']} */
  const textIn = (node) => {
    if (node instanceof Text) return node.data;
    const text = texts.get(node) ?? (isUnread(node) ? '' : (caption(node) ?? inside(node).map(textIn).join('')));
    texts.set(node, text);
    return text;
  };

  /** @type {Reading['fits']} */
  const fits = (text, { kind, of }) => {
    if (kind === 'pattern') return new RegExp(...of).test(text);
    return kind === 'part' ? tidy(text).toLowerCase().includes(tidy(of).toLowerCase()) : tidy(text) === tidy(of);
  };

  /** @param {Element} element */
  const ownRuns = (element) => {
    const runs = [''];
    for (const child of element.childNodes) {
      if (child instanceof Text) runs[runs.length - 1] += child.data;
      else if (child instanceof Element) runs.push('');
    }
    const filled = runs.filter(Boolean);
    return filled.length ? filled : [caption(element) ?? ''];
  };

  /** @type {(node: Node) => boolean} */
  const hasBox = (node) => {
    if (node instanceof Element) return isVisible(node);
    const range = new Range();
    range.selectNode(node);
    return range.getBoundingClientRect().width > 0;
  };

  /** @type {Reading['isVisible']} */
  const isVisible = (element) => {
    if (getComputedStyle(element).display === 'contents') return [...element.childNodes].some(hasBox);
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
  };

  /** @type {Reading['below']} */
  const below = (root) => {
    let all = descendants.get(root);
    if (!all) {
      const own = [...root.querySelectorAll('*')];
      const shadows = [root, ...own].flatMap((each) => (each instanceof Element && each.shadowRoot) || []);
      descendants.set(root, (all = own.concat(shadows.flatMap(below))));
    }
    return all;
  };

  /** @type {Map<Node, number> | undefined} */
  let places;
  /** @type {(node: Node) => void} */
  const number = (node) => {
    places?.set(node, places.size);
    inside(node).forEach(number);
  };

  return {
    tidy,
    textIn,
    fits,
    isVisible,
    below,
    parentOf: (node) => (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement),
    isInnermostWith(element, wanted) {
      if (isUnread(element)) return false;
      if (wanted.kind === 'own') return ownRuns(element).some((run) => fits(run, wanted));
      /** @param {Node} node */
      const hasIt = (node) => !(node instanceof CharacterData) && fits(textIn(node), wanted);
      return hasIt(element) && !inside(element).some(hasIt);
    },
    inOrder(elements) {
      if (!places) {
        places = new Map();
        number(document);
      }
      return [...new Set(elements)].sort((one, other) => (places?.get(one) ?? 0) - (places?.get(other) ?? 0));
    },
    controlFor(element) {
      const isField = element.matches('input, select, textarea, option') || /** @type {HTMLElement} */ (element).isContentEditable;
      const outer = isField ? element : element.closest('button, [role=button], [role=checkbox], [role=radio]');
      return /** @type {HTMLInputElement} */ (outer ?? element.closest('label')?.control ?? element);
    },
  };
}
