/** @import { Kit } from './types' */

/**
 * Starts adding up what Angular's profiler reports, by class. The answer's `stop` gives `Recording` in profile.rs.
 * @param {Kit} kit
 */
function recorder({ ng, nameOf, classFacts }) {
  // Angular's numbers for the start of each kind of work. The next number is its end.
  const [CREATE, UPDATE, HOOK, LISTENER, CYCLE, PASS, HOST_BINDINGS] = [0, 2, 4, 6, 12, 14, 24];
  const [QUIET_MS, SETTLE_MS, ABANDONED_MS] = [50, 2000, 600_000];
  /** As in `Row_Template_button_click_1_listener`. */
  const LISTENER_NAME = /^([^_]+).*?_(?:Template|HostBindings)_(.+?)_(?:\d+_listener|HostBindingHandler)\d*$/;

  /** @typedef {{name: string, count: number, time: number}} Cost */
  /** @typedef {{checks: number, created: number, markup: number, time: number}} Sums */
  /** @typedef {Sums & {type: any, seen: Set<object>, hooks: Map<string, Cost>}} Group */
  /** @type {Map<unknown, Group>} */
  const groups = new Map();
  /** @type {Map<string, Group | undefined>} */
  const byName = new Map();
  /** @type {Map<string, Cost>} */
  const listeners = new Map();
  /** @type {{group?: Group, cost?: Cost}[]} */
  const running = [];
  const totals = { cycles: 0, time: 0, verifying: 0 };
  let [lastEvent, inCycle, inPass] = [performance.now(), false, false];

  const markup = new MutationObserver(() => {});
  const shadows = [...document.querySelectorAll('*')].flatMap(({ shadowRoot }) => shadowRoot ?? []);
  for (const root of [document, ...shadows]) {
    markup.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }

  /** @param {any} subject An instance, or the context of a block such as a loop's. @param {Function} [template] */
  function groupOf(subject, template) {
    const type = subject?.constructor;
    // A block's template is named after the component that declares it: `List_For_2_Template`.
    if (!type?.ɵcmp && !type?.ɵdir) return byName.get(template?.name.split('_')[0] ?? '');
    if (!groups.has(type)) {
      groups.set(type, { type, checks: 0, created: 0, markup: 0, time: 0, seen: new Set(), hooks: new Map() });
    }
    byName.set(nameOf(type), groups.get(type));
    return groups.get(type);
  }

  /** @param {Map<string, Cost>} costs @param {string} name */
  function tally(costs, name) {
    const cost = costs.get(name) ?? { name, count: 0, time: 0 };
    costs.set(name, cost);
    cost.count++;
    return cost;
  }

  /** @param {number} work @param {any} subject @param {Function} code */
  function begin(work, subject, code) {
    if (work === LISTENER) {
      const [, owner, event] = code.name.match(LISTENER_NAME) ?? [];
      return {
        cost: tally(listeners, owner ? `${owner} ${event.replaceAll('_', ' ')}` : nameOf(subject?.constructor)),
      };
    }
    const group = groupOf(subject, code);
    if (group && work === HOOK) {
      return { group, cost: tally(group.hooks, code.name.startsWith('ng') ? code.name : 'ngOnChanges') };
    }
    if (group && work !== HOST_BINDINGS && code === group.type.ɵcmp?.template) {
      group[work === CREATE ? 'created' : 'checks']++;
      group.seen.add(subject);
    }
    return { group };
  }

  /** Whatever happened since the last event is the doing of the innermost work. */
  function settleUp() {
    const [elapsed, changes] = [performance.now() - lastEvent, markup.takeRecords().length];
    lastEvent += elapsed;
    if (inCycle) totals[inPass ? 'time' : 'verifying'] += elapsed;
    const { group, cost } = running.at(-1) ?? {};
    if (cost) cost.time += elapsed;
    if (!group) return;
    group.time += elapsed;
    group.markup += changes;
  }

  const remove = ng.ɵsetProfiler((event, subject, code) => {
    const [work, starts] = [event & ~1, event % 2 === 0];
    settleUp();
    if (work === CYCLE) [inCycle, totals.cycles] = [starts, totals.cycles + Number(starts)];
    else if (work === PASS) inPass = starts;
    else if (![CREATE, UPDATE, HOOK, LISTENER, HOST_BINDINGS].includes(work)) return;
    else if (!starts) running.pop();
    // After a cycle's passes, a development build runs the templates again to verify that nothing changed.
    else running.push(inCycle && !inPass ? {} : begin(work, subject, code));
  });

  function detach() {
    if (remove) remove();
    else ng.ɵsetProfiler(null);
    markup.disconnect();
  }
  // A call that is killed never stops its recorder.
  const abandonment = setTimeout(detach, ABANDONED_MS);

  /** @param {number} most How many classes to report. */
  async function stop(most) {
    const deadline = performance.now() + SETTLE_MS;
    const isQuiet = () => performance.now() - lastEvent >= QUIET_MS;
    do await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    while (!isQuiet() && performance.now() < deadline);
    const settled = isQuiet();
    clearTimeout(abandonment);
    detach();

    const ranked = [...groups.values()].sort((one, other) => other.time - one.time || other.checks - one.checks);
    const components = ranked.slice(0, most).map(({ type, checks, created, markup, time, seen, hooks }) => ({
      class: classFacts(type),
      on_push: type.ɵcmp?.onPush,
      checks,
      instances: seen.size,
      created,
      markup_changes: markup,
      time,
      hooks: [...hooks.values()],
    }));
    const facts = {
      ...totals,
      settled,
      listeners: [...listeners.values()].sort((one, other) => other.time - one.time),
      components,
      classes: ranked.length,
      checks: ranked.reduce((sum, { checks }) => sum + checks, 0),
    };
    return { facts, types: ranked.slice(0, most).map(({ type }) => type) };
  }

  return { stop };
}
