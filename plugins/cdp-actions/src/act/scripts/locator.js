/**
 * A Playwright locator that fits this element alone, by role, label or text where that is possible. Where it is
 * unsure whether another element fits too, it counts that one as a rival.
 * @this {Element}
 * @param {Dom} dom
 * @param {string} [kind] `path` for a locator without any of the page's text, `shown` for one to assert a text on
 * @returns {LocatorStep[]}
 */
function locator(dom, kind) {
  /** @type {Record<string, string>} the elements that have a role without stating it */
  const implied = {
    button: 'button, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
    link: 'a[href]',
    checkbox: 'input[type=checkbox]',
    radio: 'input[type=radio]',
    slider: 'input[type=range]',
    spinbutton: 'input[type=number]',
    searchbox: 'input[type=search]:not([list])',
    listbox: 'select:is([multiple], [size])',
    combobox: 'select, input[list]',
    textbox: 'input, textarea',
    heading: 'h1, h2, h3, h4, h5, h6',
    status: 'output',
    row: 'tr',
    listitem: 'li',
    article: 'article',
    dialog: 'dialog',
  };
  /** @type {(Document | ShadowRoot)[] | undefined} */
  let roots;
  /** @param {string} selector */
  const all = (selector) => (roots ??= dom.roots()).flatMap((root) => [...root.querySelectorAll(selector)]);
  /** @param {string | null | undefined} text */
  const tidy = (text) => (text ?? '').replace(/\s+/g, ' ').trim();
  /** @param {string} text */
  const anywhere = (text) => new RegExp(text.replace(/[^\w\s]/g, '\\$&').replaceAll(' ', '\\s*'), 'i');
  /** @param {Element} element */
  const roleOf = (element) => element.getAttribute('role') ?? Object.keys(implied).find((role) => element.matches(implied[role]));
  /** @param {string} role */
  const withRole = (role) => `:is(${implied[role] ?? ''}):not([role]), [role~="${CSS.escape(role)}"]`;
  /** @param {Element} element */
  const isSeen = (element) => element.checkVisibility({ visibilityProperty: true });

  /** @type {(element: Element) => string | undefined} */
  const byId = (element) => {
    const selector = `#${CSS.escape(element.id)}`;
    return /^[a-z][a-z_-]*\d?$/i.test(element.id) && all(selector).length === 1 ? selector : undefined;
  };

  /** @type {(element: Element, mayUseIds: boolean) => string} */
  const path = (element, mayUseIds) => {
    const parent = element.parentElement ?? /** @type {ShadowRoot} */ (element.parentNode).host;
    if (!parent || element === document.body) return element.localName;
    let place = 1;
    for (let other = element.previousElementSibling; other; other = other.previousElementSibling) place++;
    return (mayUseIds && byId(element)) || `${path(parent, mayUseIds)} > ${CSS.escape(element.localName)}:nth-child(${place})`;
  };

  /** @type {(element: Element) => LocatorStep[] | undefined} */
  const byAttribute = (element) => {
    for (const [name, call] of [['data-testid', 'getByTestId'], ['placeholder', 'getByPlaceholder'], ['alt', 'getByAltText'], ['title', 'getByTitle']]) {
      const text = element.getAttribute(name);
      if (text && all(`[${name}="${CSS.escape(text)}"]`).length === 1) return [{ call, text, exact: call !== 'getByTestId' }];
    }
  };

  /**
   * The texts that Playwright takes for an element's labels. `labels` holds each control's.
   * @type {(element: Element, labels: Map<Element | null, Element[]>) => Element[] | string}
   */
  const labelling = (element, labels) => {
    const root = /** @type {Document} */ (element.getRootNode());
    const named = element.getAttribute('aria-labelledby')?.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
    return named?.length ? named : tidy(element.getAttribute('aria-label')) || (labels.get(element) ?? []);
  };

  /**
   * A text that is certainly part of the name that a source gives, and whether it is all of it.
   * @type {(source: Element) => [string, boolean]}
   */
  const wordsOf = (source) => {
    const isBare = ['::before', '::after'].every((part) => getComputedStyle(source, part).content === 'none');
    const holdsOnlyField = source.childElementCount === 1 && source.matches('label:not([for]):has(> input)');
    if (holdsOnlyField || (!source.firstElementChild && !source.shadowRoot)) return [tidy(source.textContent), isBare];
    const walker = document.createTreeWalker(source, NodeFilter.SHOW_TEXT);
    let longest = '';
    for (let count = 0; count < 20 && walker.nextNode(); count++) {
      const [text, holder] = [tidy(walker.currentNode.nodeValue), /** @type {Element} */ (walker.currentNode.parentElement)];
      const replaced = holder.closest('[aria-hidden=true], [aria-label], [aria-labelledby], select, textarea');
      if (text.length > longest.length && isSeen(holder) && !(replaced && source.contains(replaced))) longest = text;
    }
    return [longest, false];
  };

  /** @type {(element: Element, role: string | undefined) => LocatorStep[] | undefined} */
  const byName = (element, role) => {
    /** @type {Map<Element | null, Element[]>} */
    const labels = new Map();
    for (const label of /** @type {HTMLLabelElement[]} */ (all('label'))) labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
    /** @type {(each: Element) => [string, boolean]} */
    const nameOf = (each) => {
      const given = labelling(each, labels);
      if (typeof given === 'string') return [given, true];
      if (given.length) return [wordsOf(given[0])[0], given.length === 1 && wordsOf(given[0])[1]];
      if (each.matches('input:is([type=button], [type=submit], [type=reset])')) return [tidy(each.getAttribute('value')), true];
      const isOwn = /^(button|checkbox|heading|link|menuitem.*|option|radio|switch|tab|treeitem)$/.test(role ?? '');
      return isOwn && kind !== 'shown' ? wordsOf(each) : ['', false];
    };
    const [name, isWhole] = nameOf(element);
    if (!name || name.length > 120) return;

    const byLabel = !role || element.matches('[type=password], [type=file], [type=date], [type=time], [type=color]');
    const pool = byLabel ? '[aria-label], [aria-labelledby], button, input, output, select, textarea' : withRole(role);
    const pattern = anywhere(name);
    const candidates = all(pool);
    const stating = new Set(candidates.filter((each) => each.getAttributeNames().some((attribute) => /^(alt|aria-label.*|placeholder|title|value)$/.test(attribute))));
    /** @param {Element} each */
    const allWords = (each) => {
      if (!each.firstElementChild && !each.shadowRoot && !stating.has(each) && !labels.has(each)) return each.textContent ?? '';
      const given = labelling(each, labels);
      const parts = [each, ...(each.firstElementChild ? each.querySelectorAll('[alt], [aria-label], [title]') : [])];
      const stated = parts.flatMap((part) => ['alt', 'aria-label', 'placeholder', 'title', 'value'].map((attribute) => part.getAttribute(attribute)));
      const slotted = each.querySelector('slot') && /** @type {ShadowRoot} */ (each.getRootNode()).host?.textContent;
      return [typeof given === 'string' ? given : given.map((label) => label.textContent), each.textContent, each.shadowRoot?.textContent, slotted, stated].flat().join(' ');
    };
    const rivals = candidates.filter((each) => each !== element && pattern.test(allWords(each)) && (byLabel || isSeen(each)));
    /** @type {LocatorStep} */
    const step = byLabel ? { call: 'getByLabel', text: name } : { call: 'getByRole', role, text: name };
    if (rivals.length === 0) return [step];
    /** @param {Element} rival */
    const isOtherName = (rival) => nameOf(rival)[0] !== name && (nameOf(rival)[1] || !name.includes(nameOf(rival)[0]));
    if (isWhole && rivals.every(isOtherName)) return [{ ...step, exact: true }];
    const scope = scopeWithout(element, rivals, pattern);
    return scope && [...scope, step];
  };

  /**
   * A row or the like that holds an element and none of its rivals, told from theirs by a text.
   * @type {(element: Element, rivals: Element[], name: RegExp) => LocatorStep[] | undefined}
   */
  const scopeWithout = (element, rivals, name) => {
    for (let outer = element.parentElement; outer && !rivals.some((rival) => outer?.contains(rival)); outer = outer.parentElement) {
      const role = roleOf(outer) ?? '';
      if (/^(article|dialog|listitem|row)$/.test(role) && !outer.closest('[role=none], [role=presentation]')) {
        const selector = withRole(role);
        const others = new Set(rivals.flatMap((rival) => dom.lineage(rival).filter((each) => each.matches(selector))));
        const theirs = [...others].map((other) => other.textContent).join('\n');
        const walker = document.createTreeWalker(outer, NodeFilter.SHOW_TEXT);
        for (let count = 0; count < 20 && walker.nextNode(); count++) {
          const text = tidy(walker.currentNode.nodeValue);
          if (text && text.length <= 80 && !name.test(text) && !anywhere(text).test(theirs)) return [{ call: 'getByRole', role }, { call: 'filter', text }];
        }
      }
      const marked = outer.hasAttribute('data-testid') && byAttribute(outer);
      if (marked) return marked;
    }
  };

  /** @type {(element: Element) => LocatorStep[] | undefined} */
  const byText = (element) => {
    const text = tidy(element.textContent);
    if (!text || text.length > 120 || (element.firstElementChild && kind !== 'shown') || element.shadowRoot) return;
    const pattern = anywhere(text);
    // Only the elements that hold the text need be looked into.
    /** @type {(holder: ParentNode) => number} */
    const count = (holder) => {
      const inner = [...holder.children].filter((child) => !child.matches('head, script, style') && pattern.test(child.textContent ?? ''));
      return inner.length ? inner.reduce((sum, child) => sum + count(child), 0) : Number(holder instanceof Element);
    };
    const total = (roots ??= dom.roots()).reduce((sum, root) => sum + count(root), all(`input[value="${CSS.escape(text)}"]`).length);
    return total === 1 ? [{ call: 'getByText', text, exact: true }] : undefined;
  };

  if (kind === 'path') return [{ call: 'locator', text: path(this, false) }];
  const role = isSeen(this) && !this.closest('[aria-hidden=true]') ? roleOf(this) : undefined;
  const isSole = () => role && !/^(generic|none|presentation)$/.test(role) && all(withRole(role)).length === 1;
  const told = byName(this, role) ?? byAttribute(this) ?? (isSole() ? [{ call: 'getByRole', role }] : byText(this));
  return told ?? [{ call: 'locator', text: path(this, true) }];
}
