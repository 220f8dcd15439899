/**
 * What the action scripts share.
 * @returns {Dom}
 */
function dom() {
  const roles = 'button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio switch tab treeitem';
  const controls = `a[href], button, input, select, summary, textarea, ${roles.replace(/\w+/g, '[role=$&]').replaceAll(' ', ', ')}`;

  /** @type {Dom['lineage']} */
  const lineage = (start) => {
    const elements = [];
    for (let node = /** @type {any} */ (start); node; node = node.assignedSlot ?? node.parentNode ?? node.host) {
      if (node.nodeType === Node.ELEMENT_NODE) elements.push(node);
    }
    return elements;
  };

  /** @type {Dom['controlOf']} */
  const controlOf = (element) => (element instanceof HTMLLabelElement && element.control) || element;

  /** @type {Dom['textOf']} */
  const textOf = (node) => {
    const texts = node.nodeType === Node.TEXT_NODE ? [node.nodeValue] : [];
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    while (texts.length < 40 && walker.nextNode()) {
      const { nodeValue, parentElement } = walker.currentNode;
      if (nodeValue?.trim() && !parentElement?.matches('script, style, textarea')) texts.push(nodeValue);
    }
    // Far more than is shown, so that a secret is still whole when the host looks for it.
    return texts.join(' ').replace(/\s+/g, ' ').trim().slice(0, 8000);
  };

  /** @type {Dom['nextFrame']} */
  const nextFrame = () =>
    new Promise((resolve) => {
      requestAnimationFrame(() => resolve());
      // A frame that is out of sight is given no animation frames.
      setTimeout(resolve, 100);
    });

  return {
    lineage,
    controlOf,
    textOf,
    roots() {
      /** @type {(Document | ShadowRoot)[]} */
      const roots = [document];
      for (const root of roots) {
        for (const element of root.querySelectorAll('*')) {
          const inner = element.shadowRoot ?? /** @type {HTMLIFrameElement} */ (element).contentDocument;
          if (inner) roots.push(inner);
        }
      }
      return roots;
    },
    focused() {
      let element = document.activeElement;
      while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
      return element;
    },
    describe(element) {
      const [id, firstClass] = [element.getAttribute('id'), element.classList[0]];
      const { labels } = /** @type {HTMLInputElement} */ (element);
      const label = element.getAttribute('aria-label') ?? textOf(labels?.[0] ?? element);
      return [element.localName + (id ? `#${id}` : firstClass ? `.${firstClass}` : ''), label];
    },
    isControl: (element) => element.matches(controls),
    isDisabled: (element) =>
      lineage(controlOf(element)).some((each) => each.matches(':disabled:not(fieldset), [aria-disabled=true]')),
    sortOf(element) {
      const { isContentEditable, type } = /** @type {HTMLInputElement} */ (element);
      if (isContentEditable || element.matches('textarea')) return 'text';
      if (element.matches('select')) return 'select';
      if (!element.matches('input') || /^(button|checkbox|hidden|image|radio|reset|submit)$/.test(type)) return '';
      return type === 'file' ? 'file' : 'text';
    },
    hitAt(element, x, y) {
      // Asking the element's own root lets this see into a closed one.
      let hit = /** @type {Document} */ (element.isConnected ? element.getRootNode() : document).elementFromPoint(x, y);
      for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && hit?.shadowRoot?.contains(inner); ) hit = inner;
      return hit;
    },
    belongsTo(node, element) {
      const above = lineage(node);
      const slotted = [...element.querySelectorAll('slot')].flatMap((slot) => slot.assignedNodes({ flatten: true }));
      // Text that is slotted into an element is hit as the host that holds the text.
      const holdsText = slotted.some((text) => text instanceof Text && text.parentNode === node);
      return holdsText || above.some((each) => controlOf(each) === element || each === element || slotted.includes(each));
    },
    nextFrame,
    async settle() {
      const firstTimer = setTimeout(() => {});
      await nextFrame();
      let lastTimer = 0;
      await new Promise((resolve) => (lastTimer = setTimeout(resolve)));
      // Timer ids count up, so a gap means that the page has set one, and may not have finished.
      if (lastTimer - firstTimer > 2) await new Promise((resolve) => setTimeout(resolve, 150));
    },
  };
}
