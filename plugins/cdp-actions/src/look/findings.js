/**
 * Turns the element of each finding into a selector that finds it, and its text.
 * @this {{element?: Node | null}[]}
 */
function findings() {
  /** @param {Element} element */
  const selectorOf = (element) => {
    const root = /** @type {Document} */ (element.getRootNode());
    const steps = [];
    for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
      const classes = [...at.classList].slice(0, 2).map((name) => `.${CSS.escape(name)}`);
      let step = CSS.escape(at.localName) + (at.id ? `#${CSS.escape(at.id)}` : classes.join(''));
      const siblings = [...(at.parentNode?.children ?? [])];
      if (siblings.some((sibling) => sibling !== at && sibling.matches(step))) step += `:nth-child(${siblings.indexOf(at) + 1})`;
      steps.unshift(step);
      if (root.querySelectorAll(steps.join(' > ')).length <= 1) break;
    }
    return steps.join(' > ');
  };
  return this.map(({ element: node, ...facts }) => {
    const element = node instanceof Element ? node : node?.parentElement;
    if (!element) return { facts };
    const isWhole = element === document.body || element === document.documentElement;
    const shown = element instanceof HTMLElement && !isWhole ? element.innerText : '';
    return { facts, selector: selectorOf(element), text: element.ariaLabel || element.getAttribute('alt') || shown };
  });
}
