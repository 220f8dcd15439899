/**
 * Locators for the element of an action that is about to happen, and what has lasted of the one before.
 * An effect that has passed by now, such as "Saving…", is nothing for a test to expect.
 * @this {Element | typeof globalThis}
 * @param {Dom} dom
 * @param {(this: Element, dom: Dom, kind?: string) => LocatorStep[]} locator
 * @param {number} mark
 * @param {boolean} isAction
 */
function sighting(dom, locator, mark, isAction) {
  const element = this instanceof Element ? this : null;
  /** @param {Element} subject */
  const stateOf = (subject) => {
    const field = /** @type {HTMLInputElement} */ (dom.controlOf(subject));
    const isToggle = field.matches('[type=checkbox], [type=radio]');
    const aria = ['aria-checked', 'aria-expanded', 'aria-pressed', 'aria-selected'].map((name) => [name, subject.getAttribute(name)]);
    const value = isToggle || !field.matches('input:not([type=file], [type=password]), select:not([multiple]), textarea') ? null : field.value;
    return { checked: isToggle ? field.checked : null, value, ...Object.fromEntries(aria) };
  };

  /**
   * The first element in or around a node that has a text of its own.
   * @param {Node} node
   */
  const firstLine = (node) => {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    for (let at = /** @type {Node | null} */ (node); at; at = walker.nextNode()) {
      const holder = at instanceof Text && at.data.trim() ? at.parentElement : null;
      if (holder?.checkVisibility({ visibilityProperty: true }) && !holder.matches('textarea')) return [holder];
    }
    return [];
  };

  /** @param {NonNullable<typeof acted>} last */
  const lasting = (last) => {
    const lines = [...new Set(last.shown.filter((node) => node.isConnected).flatMap(firstLine))];
    const brief = lines.map((line) => ({ line, text: (line.textContent ?? '').replace(/\s+/g, ' ').trim() })).filter(({ text }) => text.length <= 120);
    const texts = brief.slice(0, 2).map(({ line, text }) => ({ text, locator: locator.call(line, dom, 'shown') }));
    const now = last.element?.isConnected ? Object.entries(stateOf(last.element)) : [];
    const changed = now.filter(([name, value]) => value !== null && value !== last.state[name]);
    // Its own name may have changed with its state.
    const isRenamed = last.element && changed.length > 0 && last.element.textContent !== last.text;
    return { mark: last.mark, texts, states: isRenamed ? [] : changed };
  };

  const before = globalThis.acted;
  if (isAction) globalThis.acted = { mark, element, state: element ? stateOf(element) : {}, text: element?.textContent, shown: [] };
  return {
    locator: element && locator.call(element, dom),
    spare: element && locator.call(element, dom, 'path'),
    lasting: before ? lasting(before) : null,
  };
}
