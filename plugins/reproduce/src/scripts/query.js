/**
 * The elements of this document that a selector's parts lead to. Null if the page has changed since its roles were read.
 * @param {Reading} page
 * @param {(page: Reading, selectors: CssCompound[][], scope: SearchRoot) => Element[]} css
 * @param {SelectorPart[]} selector
 * @param {{first: number, names: string[], pattern: WantedText | null}[]} roles each one's share of `candidates`
 * @param {...Element} candidates
 */
function query(page, css, selector, roles, ...candidates) {
  if (!candidates.every((candidate) => candidate.isConnected)) return null;
  const byRole = roles.map(({ first, names, pattern }) => {
    return new Set(names.flatMap((name, index) => (!pattern || page.fits(name, pattern) ? [candidates[first + index]] : [])));
  });

  /** @param {Element} element */
  const labelsOf = (element) => {
    const root = /** @type {Document} */ (element.getRootNode());
    const named = element.getAttribute('aria-labelledby')?.split(' ').flatMap((id) => root.getElementById(id) ?? []);
    if (named?.length) return named.map(page.textIn);
    const stated = element.getAttribute('aria-label');
    return stated?.trim() ? [stated] : [.../** @type {HTMLInputElement} */ (element).labels ?? []].map(page.textIn);
  };

  /**
   * Unlike a text, an attribute keeps its white space.
   * @type {(value: string | null, wanted: WantedText) => boolean}
   */
  const attributeFits = (value, wanted) => {
    if (value === null) return false;
    if (wanted.kind === 'pattern') return page.fits(value, wanted);
    return wanted.kind === 'part' ? value.toLowerCase().includes(wanted.of.toLowerCase()) : value === wanted.of;
  };

  /** @type {(path: string, scope: SearchRoot) => Element[]} */
  const xpath = (path, scope) => {
    const relative = scope !== document && path.startsWith('/') ? `.${path}` : path;
    const found = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index)).filter((node) => node instanceof Element);
  };

  /** @type {(part: SelectorPart, scopes: SearchRoot[], root: SearchRoot) => Element[]} */
  const apply = ({ kind, of }, scopes, root) => {
    const elements = scopes.filter((scope) => scope instanceof Element);
    const below = () => [...new Set(scopes.flatMap(page.below))];
    switch (kind) {
      case 'css':
        return scopes.flatMap((scope) => css(page, of, scope));
      case 'xpath':
        return scopes.flatMap((scope) => xpath(of, scope));
      case 'text':
        return scopes.flatMap((scope) => [...(scope instanceof Element ? [scope] : []), ...page.below(scope)]).filter((each) => page.isInnermostWith(each, of));
      case 'label':
        return below().filter((each) => labelsOf(each).some((label) => page.fits(label, of)));
      case 'attribute':
        return below().filter((each) => of[0].some((name) => attributeFits(each.getAttribute(name), of[1])));
      case 'role':
        return below().filter((each) => byRole[of].has(each));
      case 'nth':
        return elements.slice(of, of + 1 || undefined);
      case 'visible':
        return elements.filter((each) => page.isVisible(each) === of);
      case 'hasText':
        return elements.filter((each) => page.fits(page.textIn(each), of[0]) === of[1]);
      case 'has':
        return elements.filter((each) => follow(of[0], each).length > 0 === of[1]);
      case 'and': {
        const kept = new Set(elements);
        return follow(of, root).filter((each) => kept.has(each));
      }
      case 'or':
        return page.inOrder([...elements, ...follow(of, root)]);
      case 'chain':
        return scopes.flatMap((scope) => follow(of, scope));
    }
  };

  /** @type {(parts: SelectorPart[], root: SearchRoot) => Element[]} */
  const follow = (parts, root) => {
    /** @type {Element[] | undefined} */
    let found;
    for (const part of parts) found = [...new Set(apply(part, found ?? [root], root))];
    return found ?? [];
  };

  return follow(selector, document);
}
