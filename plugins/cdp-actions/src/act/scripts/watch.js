/**
 * Watches one gesture and signals what it reached and what followed. A pointer that would land on
 * another element than this one is stopped.
 * @this {Element | typeof globalThis} the element aimed at, or the window for keys
 * @param {Dom} dom
 * @param {(dom: Dom, element: Element | null, report: (change: object) => void) => {begin(): void, finish(): object, stop(): void, during(event: Event): void}} observe
 * @param {{id: number, begins: string[], ends: string[], count: number, guarded: boolean}} gesture
 */
function watch(dom, observe, gesture) {
  const { id, begins, ends, guarded } = gesture;
  globalThis.watching?.stop();
  const element = this instanceof Element ? this : null;
  /** @type {(type: string, facts?: object) => void} */
  const signal = (type, facts) => globalThis.tabscopeSignal(JSON.stringify({ id, type, ...facts }));
  const changes = observe(dom, element, (change) => signal('change', change));
  const place = () => JSON.stringify(element?.getBoundingClientRect());
  // Ids count up, so a gap between two of ours means that the page has asked to be called back.
  const callbacks = () => setTimeout(() => {}) + requestAnimationFrame(() => {}) + requestIdleCallback(() => {});
  /** @type {'waiting' | 'begun' | 'stopped' | 'ended'} */
  let phase = 'waiting';
  let [callbacksBefore, placeBefore] = [0, ''];
  /** @type {Element | null} */
  let stray = null;

  const listeners = new AbortController();
  let expiry = setTimeout(() => stop(), 10000);
  const stop = () => {
    listeners.abort();
    changes.stop();
    clearTimeout(expiry);
  };
  const end = () => {
    if (phase !== 'begun') return;
    phase = 'ended';
    const scheduled = callbacks() - callbacksBefore > 3;
    signal('end', { ...changes.finish(), scheduled, stray: stray && dom.describe(stray) });
    clearTimeout(expiry);
    expiry = setTimeout(stop, 5000);
  };
  globalThis.watching = { end, stop };

  /** @param {Event} event */
  const otherHit = (event) => {
    if (!guarded || !element || !event.isTrusted || !(event instanceof MouseEvent)) return null;
    const hit = dom.hitAt(element, event.clientX, event.clientY) ?? document.documentElement;
    return dom.belongsTo(hit, element) ? null : hit;
  };
  /** @param {Event} event */
  const onEvent = (event) => {
    if (phase === 'waiting' && begins.includes(event.type) && (event.isTrusted || begins[0] === 'click')) {
      const cover = otherHit(event);
      phase = cover ? 'stopped' : 'begun';
      const receiver = element ?? dom.focused() ?? document.documentElement;
      signal(cover ? 'miss' : 'begin', { element: dom.describe(cover ?? receiver) });
      changes.begin();
      [callbacksBefore, placeBefore] = [callbacks(), place()];
    } else if (phase === 'begun' && event.type === 'pointerup' && element) {
      // The press has moved the element away, or had it rendered anew, and then no click reaches it.
      const other = otherHit(event);
      /** @param {Element} each */
      const isTwin = (each) => String(dom.describe(each)) === String(dom.describe(element));
      const isLost = element.isConnected ? element.checkVisibility() && place() !== placeBefore : other && dom.lineage(other).some(isTwin);
      if (isLost) stray ??= other;
    }
    if (phase === 'stopped' || (phase === 'begun' && stray && event.type.endsWith('click'))) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (phase === 'begun') {
      changes.during(event);
      if (ends.includes(event.type) && --gesture.count === 0) scheduler.postTask(end, { priority: 'user-blocking' });
    }
  };
  const types = 'pointerdown mousedown pointermove mousemove pointerup mouseup click auxclick dblclick contextmenu keydown keypress keyup beforeinput input change submit reset invalid copy cut beforetoggle blur focus focusin focusout dragstart drop dragend';
  for (const type of types.split(' ')) addEventListener(type, onEvent, { capture: true, signal: listeners.signal });
}
