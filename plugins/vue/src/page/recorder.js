/** @import { Cause, Causes, Instance, Kit, Recording, ReportedCause } from './types' */

/**
 * Starts adding up the updates of every component, by type. `stop` puts everything back as it was.
 * @param {Kit} kit
 * @param {Causes} causes
 */
function recorder({ roots, childrenOf, nameOf, idOf, show }, causes) {
  const [MOST_COMPONENTS, MOST_CAUSES] = [10, 5];
  const [QUIET_MS, SETTLE_MS, ABANDONED_MS] = [50, 2000, 600_000];

  /** @typedef {{last: Cause, instance: Instance, count: number}} Tally */
  /** @typedef {{instances: Set<Instance>, updates: number, time: number, tallies: Map<string, Tally>, moreCauses: boolean}} Group */
  /** @type {Map<unknown, Group>} */
  const groups = new Map();
  /** Each watched component, with what restores it. @type {Map<Instance, () => void>} */
  const watched = new Map();
  /** @type {Map<unknown, number>} */
  const numbers = new Map();
  let [lastUpdate, timeOfChildren] = [0, 0];

  /** Watches it and those below it, unless that is done. @param {Instance} instance */
  function watch(instance) {
    const { effect } = instance;
    if (!effect || watched.has(instance)) return;
    const update = effect.fn;
    let isOn = true;
    const timed = () => (isOn ? record(instance, update) : update());
    effect.fn = timed;
    watched.set(instance, () => {
      isOn = false;
      // Another recording may have wrapped this one.
      if (effect.fn === timed) effect.fn = update;
    });
    causes.watch(instance);
    childrenOf(instance).forEach(watch);
  }

  /** @param {Instance} instance @param {() => unknown} update */
  function record(instance, update) {
    const [entered, outer] = [performance.now(), timeOfChildren];
    const causesOfIt = causes.around(instance);
    const started = performance.now();
    timeOfChildren = 0;
    try {
      return update();
    } finally {
      const time = performance.now() - started - timeOfChildren;
      const group = groups.get(instance.type) ?? {
        instances: new Set(),
        updates: 0,
        time: 0,
        tallies: new Map(),
        moreCauses: false,
      };
      groups.set(instance.type, Object.assign(group, { updates: group.updates + 1, time: group.time + time }));
      group.instances.add(instance);
      for (const cause of causesOfIt()) tally(group, instance, cause);
      childrenOf(instance).forEach(watch);
      lastUpdate = performance.now();
      timeOfChildren = outer + lastUpdate - entered;
    }
  }

  /** @param {Group} group @param {Instance} instance @param {Cause} last */
  function tally(group, instance, last) {
    /** A ref of the component's own is the same cause in every instance. @param {unknown} holder */
    const labelOf = (holder) => {
      const bindings = holder ? Object.entries(Object.getOwnPropertyDescriptors(instance.setupState)) : [];
      const own = bindings.find(([, { value }]) => value === holder)?.[0];
      return own ?? numbers.get(holder) ?? numbers.set(holder, numbers.size).get(holder);
    };
    const subject = last.key === undefined ? labelOf(last.holder) : keyOf(last).replace(/^\d+$/, '#');
    const key = `${last.kind} ${subject} ${labelOf(last.through)}`;
    const count = (group.tallies.get(key)?.count ?? 0) + 1;
    if (count > 1 || group.tallies.size < MOST_CAUSES) group.tallies.set(key, { last, instance, count });
    else group.moreCauses = true;
  }

  /** A map's key may be anything, and Vue has symbols that stand for all of an object's keys. @param {Cause} cause */
  const keyOf = ({ key }) => (['string', 'number'].includes(typeof key) ? String(key).slice(0, 100) : '');

  /** @param {Tally} tally @returns {ReportedCause} */
  function report({ last, instance, count }) {
    const { kind, holder, through, values } = last;
    const path = [...((holder && causes.pathOf(instance, holder)) ?? []), keyOf(last)].filter(Boolean);
    const name = last.key === 'value' ? Object(holder ?? instance.props).name : null;
    const shown = values?.map((value) => show(value));
    const isLookAlike =
      shown && Object(values?.[0]) === values?.[0] && JSON.stringify(shown[0]) === JSON.stringify(shown[1]);
    return {
      kind,
      path,
      count,
      isLookAlike: Boolean(isLookAlike),
      pairName: typeof name === 'string' ? name.slice(0, 200) : null,
      through: through && (causes.pathOf(instance, through)?.join('.') ?? 'ref'),
      // Without a name, the masker cannot tell whether a value is secret.
      values: path.length > 0 ? shown : undefined,
    };
  }

  function detach() {
    watched.forEach((restore) => restore());
    causes.release();
  }

  /** @param {string} search @returns {Promise<Recording>} */
  async function stop(search) {
    const deadline = performance.now() + SETTLE_MS;
    const isQuiet = () => performance.now() - lastUpdate >= QUIET_MS;
    do await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    while (!isQuiet() && performance.now() < deadline);
    const settled = isQuiet();
    clearTimeout(abandonment);
    detach();

    const present = roots();
    for (const instance of present) for (const child of childrenOf(instance)) present.push(child);
    const all = [...groups.values()].map((group) => ({ ...group, first: [...group.instances][0] }));
    const ranked = all.filter(({ first }) => nameOf(first).toLowerCase().includes(search.toLowerCase()));
    ranked.sort((one, other) => other.time - one.time);
    return {
      components: ranked.slice(0, MOST_COMPONENTS).map(({ first, instances, updates, time, tallies, moreCauses }) => ({
        name: nameOf(first),
        id: idOf(first),
        file: first.type.__file,
        updates,
        instances: instances.size,
        time,
        causes: [...tallies.values()].map(report),
        moreCauses,
      })),
      unlisted: Math.max(ranked.length - MOST_COMPONENTS, 0),
      updates: all.reduce((sum, { updates }) => sum + updates, 0),
      time: all.reduce((sum, { time }) => sum + time, 0),
      mounts: watched.size - mountedAtStart,
      unwatched: present.filter((instance) => instance.effect && !watched.has(instance)).length,
      settled,
    };
  }

  roots().forEach(watch);
  const mountedAtStart = watched.size;
  // A call that is killed never stops its recorder.
  const abandonment = setTimeout(detach, ABANDONED_MS);
  return { stop };
}
