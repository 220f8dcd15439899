/**
 * The elements that a list of Playwright's CSS selectors matches within a scope.
 * @param {Reading} page
 * @param {CssCompound[][]} selectors
 * @param {SearchRoot} start
 * @returns {Element[]}
 */
function css(page, selectors, start) {
  /** @typedef {{scope: SearchRoot, bound: SearchRoot, pierces: boolean}} Search only what is inside `bound` can match */

  /** @type {Map<CssTest, Element | undefined>} */
  const nthMatches = new Map();

  /** @type {(element: Element, test: CssTest, search: Search) => boolean} */
  const passes = (element, test, search) => {
    switch (test.kind) {
      case 'is':
      case 'not':
        return test.of.some((each) => matches(element, each, each.length - 1, widened(search, each))) === (test.kind === 'is');
      case 'light':
        return element.getRootNode() === search.scope.getRootNode() && passes(element, { kind: 'is', of: test.of }, { ...search, pierces: false });
      case 'has':
        return select(test.of, { ...search, scope: element, bound: element }).length > 0;
      case 'nthMatch':
        if (!nthMatches.has(test)) nthMatches.set(test, select(test.of[0], search)[test.of[1] - 1]);
        return nthMatches.get(test) === element;
      case 'text':
        return page.isInnermostWith(element, test.of);
      case 'hasText':
        return page.fits(page.textIn(element), test.of);
      case 'visible':
        return page.isVisible(element);
      case 'scope':
        return element === (search.scope === document ? document.documentElement : search.scope);
    }
  };

  /**
   * Whether an element is the one that a selector's compound of that index stands for.
   * @type {(element: Element, selector: CssCompound[], index: number, search: Search) => boolean}
   */
  const matches = (element, selector, index, search) => {
    const { combinator, css, tests } = selector[index];
    if (element === search.bound || (css && !element.matches(css)) || !tests.every((test) => passes(element, test, search))) return false;
    if (index === 0) return true;
    /** @param {Element} from */
    const step = (from) => {
      if (from === search.bound) return null;
      if ('+~'.includes(combinator)) return from.previousElementSibling;
      return search.pierces ? page.parentOf(from) : from.parentElement;
    };
    for (let other = step(element); other; other = ' ~'.includes(combinator) ? step(other) : null) {
      if (matches(other, selector, index - 1, search)) return true;
    }
    return false;
  };

  /**
   * A selector that names the scope can also lead to the scope itself, and to its siblings.
   * @type {(search: Search, selector: CssCompound[]) => Search}
   */
  const widened = (search, selector) => {
    const namesScope = selector.some(({ tests }) => tests.some(({ kind }) => kind === 'scope'));
    return namesScope ? { ...search, bound: page.parentOf(search.scope) ?? document } : search;
  };

  /** @type {(list: CssCompound[][], search: Search) => Element[]} */
  const select = (list, search) => {
    const found = list.flatMap((selector) => {
      const own = widened(search, selector);
      return page.below(own.bound).filter((element) => matches(element, selector, selector.length - 1, own));
    });
    return list.length > 1 ? page.inOrder(found) : found;
  };

  return select(selectors, { scope: start, bound: start, pierces: true });
}
