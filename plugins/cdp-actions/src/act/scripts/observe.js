/**
 * Collects what changes in a document. A change made while the page handles one of the gesture's own
 * events is certainly its reaction. Any other is reported with a key, so that the pack can tell a
 * late reaction from something that keeps changing anyway.
 * @param {Dom} dom
 * @param {Element | null} element
 * @param {(change: object) => void} report
 */
function observe(dom, element, report) {
  const control = /** @type {HTMLInputElement | null} */ (element && (dom.lineage(dom.controlOf(element)).find(dom.isControl) ?? dom.controlOf(element)));
  const roots = [...new Set([...dom.roots(), /** @type {Document} */ (element?.getRootNode() ?? document)])];
  const fields = roots.flatMap((root) => [...root.querySelectorAll('input, select, textarea')]);
  /** @param {Element} field */
  const valueOf = (field) => `${/** @type {HTMLInputElement} */ (field).checked} ${/** @type {HTMLInputElement} */ (field).value}`;
  const states = () => ({
    checked: control?.matches('[type=checkbox], [type=radio]') ? String(control.checked) : null,
    open: control?.matches('summary') ? String(control.parentElement?.hasAttribute('open')) : null,
    ...Object.fromEntries(['pressed', 'expanded', 'checked', 'selected'].map((name) => [`aria-${name}`, control?.getAttribute(`aria-${name}`)])),
  });

  /** @type {Event[]} */
  const events = [];
  /** @type {object[]} */
  const certain = [];
  /** @type {Map<unknown, {key: number, count: number, time: number}>} */
  const seen = new Map();
  let [isRunning, hasEnded, hasRippled] = [false, false, false];
  const look = () => ({ states: states(), values: fields.map(valueOf), focused: dom.focused() });
  /** @type {ReturnType<typeof look>} */
  let before;

  /** @type {(subject: unknown, isCertain: boolean, describe: () => object) => void} */
  const note = (subject, isCertain, describe) => {
    const known = seen.get(subject) ?? { key: seen.size, count: 0, time: -Infinity };
    if (isCertain && !hasEnded) {
      if (certain.length < 20) certain.push(describe());
    } else if (isCertain || (seen.size < 200 && known.count < 3 && performance.now() - known.time > 150)) {
      seen.set(subject, { key: known.key, count: known.count + 1, time: performance.now() });
      report({ ...describe(), key: known.key, certain: isCertain });
    }
  };

  /** @param {MutationRecord} record */
  const describe = ({ type, target, attributeName, addedNodes, removedNodes }) => {
    /** @param {NodeList} nodes */
    const textIn = (nodes) => [...nodes].slice(0, 10).map(dom.textOf).join(' ').trim();
    const element = dom.lineage(target)[0] ?? document.documentElement;
    const text = type === 'characterData' ? dom.textOf(target) : textIn(addedNodes);
    const lost = textIn(removedNodes);
    if (text && globalThis.acted && globalThis.acted.shown.length < 20) globalThis.acted.shown.push(addedNodes[0] ?? target);
    if (text || lost) return { what: text ? 'shows' : 'removed', text: text || lost };
    return { what: 'changed', text: attributeName ?? 'content', tag: dom.describe(element)[0] };
  };

  /** @param {MutationRecord[]} records */
  const onMutations = (records) => {
    const current = events.findLast((event) => event.eventPhase !== Event.NONE || (!hasEnded && !event.isTrusted && event === events[0]));
    // Focus leaving the last field is not what the gesture was for.
    const isAside = current && element && /^(blur|focus|change)/.test(current.type) && !current.composedPath().includes(/** @type {Element} */ (control)) && !events.some((event) => /^(pointerup|click)/.test(event.type));
    if (!isRunning || isAside) return;
    const isActivation = current && !/^(pointer|mouse|focus|blur)/.test(current.type);
    const noted = new Set();
    for (const record of records) {
      const { type, target, attributeName, oldValue, addedNodes, removedNodes } = record;
      const subject = dom.lineage(target)[0] ?? target;
      const now = attributeName ? /** @type {Element} */ (target).getAttribute(attributeName) : target.nodeValue;
      const isSameText = [addedNodes, removedNodes].every((nodes) => nodes.length === 1 && nodes[0].nodeValue !== null) && addedNodes[0].nodeValue === removedNodes[0].nodeValue;
      if (noted.has(subject) || noted.size > 200 || (type === 'childList' ? isSameText : now === oldValue)) continue;
      // Ripples and focus rings show that a control was touched, not that it did anything.
      const isOwn = control && dom.belongsTo(target, control);
      const isLook = attributeName ? /^(class|style|data-)/.test(attributeName) : ![...addedNodes, ...removedNodes].some((node) => node.textContent);
      if (isOwn && isLook && !isActivation && (hasRippled ||= Boolean(current))) continue;
      noted.add(subject);
      note(subject, Boolean(current) || (element !== null && !element.isConnected), () => ({ ...describe(record), own: Boolean(isOwn) }));
    }
    if (hasEnded) compare();
  };

  /** What no mutation shows. */
  const compare = () => {
    const after = look();
    for (const [name, value] of Object.entries(after.states)) {
      const was = /** @type {Record<string, unknown>} */ (before.states)[name] ?? null;
      if (was !== (value ?? null)) note(name, true, () => ({ what: 'state', text: `${name} ${was ?? 'unset'} → ${value ?? 'unset'}` }));
    }
    const edited = fields.find((field, index) => field !== control && after.values[index] !== before.values[index]);
    if (edited && !control?.matches('[type=radio]')) note(edited, !hasEnded, () => ({ what: 'changed', text: 'value', tag: dom.describe(edited)[0] }));
    const { focused } = after;
    const isElsewhere = focused && focused !== document.body && !(element && (dom.belongsTo(focused, element) || dom.belongsTo(element, focused) || focused === control));
    if (focused !== before.focused && isElsewhere) note(dom, !hasEnded, () => ({ what: 'focus', text: dom.describe(focused)[1], tag: dom.describe(focused)[0] }));
    before = after;
  };

  const observer = new MutationObserver(onMutations);
  const everything = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };
  for (const root of roots) observer.observe(root, everything);
  const listeners = new AbortController();
  const offsets = () => dom.lineage(element ?? document.documentElement).map((each) => `${each.scrollLeft} ${each.scrollTop}`).join();
  let offsetsBefore = '';
  for (const [type, text] of Object.entries({ scroll: 'scrolled', play: 'began to play', pause: 'paused playing', volumechange: 'changed the volume', fullscreenchange: 'changed full screen' })) {
    /** @param {Event} event */
    const onEvent = ({ target }) => {
      // The scroll that brought the element into view is announced a frame late.
      const isOurs = type === 'scroll' && offsets() === offsetsBefore && (!element || /** @type {Node} */ (target).contains(element));
      if (isRunning && !isOurs && !seen.has(type)) note(type, false, () => ({ what: 'did', text }));
    };
    addEventListener(type, onEvent, { capture: true, signal: listeners.signal });
  }
  let ticker = 0;

  return {
    begin() {
      observer.takeRecords();
      before = look();
      [isRunning, offsetsBefore] = [true, offsets()];
    },
    /** @param {Event} event */
    during(event) {
      onMutations(observer.takeRecords());
      events.push(event);
      const target = /** @type {Element} */ (event.composedPath()[0]);
      const text = { copy: 'copied', cut: 'cut', beforetoggle: 'toggled a popover', drop: 'took the drop' }[event.type] ??
        (event.type === 'click' && target.matches('input[type=file]') ? 'opened a file chooser (use upload)' : '');
      if (text) note(event.type, true, () => ({ what: 'did', text }));
    },
    finish() {
      onMutations(observer.takeRecords());
      compare();
      hasEnded = true;
      ticker = setInterval(compare, 50);
      /** @param {string} type */
      const first = (type) => events.find((event) => event.type === type);
      const [submit, click] = [first('submit'), first('click')];
      const link = click && dom.lineage(element ?? /** @type {Node} */ (click.target)).find((each) => each.matches('a[href]:not([href^="javascript:" i])'));
      const invalid = /** @type {HTMLInputElement | undefined} */ (submit ? undefined : first('invalid')?.target);
      const wouldSubmit = !click?.defaultPrevented && (!control || (control.form && /^(submit|image)$/.test(control.type)));
      return {
        changes: certain,
        mayNavigate: Boolean((submit && !submit.defaultPrevented && /** @type {Element} */ (submit.target).getAttribute('method') !== 'dialog') || (link && !click.defaultPrevented)),
        invalid: invalid && wouldSubmit ? [dom.describe(invalid), invalid.validationMessage] : null,
        standing: control && standing(control),
      };
    },
    stop() {
      observer.disconnect();
      listeners.abort();
      clearInterval(ticker);
    },
  };

  /**
   * What a click that changes nothing would mean for this control.
   * @param {Element} control
   */
  function standing(control) {
    if (dom.sortOf(control) && control.matches(':focus-within')) return 'focused';
    const isChosen = control.matches('[type=radio]:checked, [role=radio][aria-checked=true], [role=tab][aria-selected=true]');
    if (isChosen) return 'chosen';
    return dom.isControl(control) || control.hasAttribute('onclick') || getComputedStyle(control).cursor === 'pointer' ? 'control' : 'plain';
  }
}
