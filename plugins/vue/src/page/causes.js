/** @import { Cause, Causes, Dep, Instance, Kit, Subscriber, Trigger } from './types' */

/**
 * Tells why components update. A dependency's version tells that it changed, in any build and through computed refs;
 * a development build's `onTrigger` adds the object and the values.
 * @param {Kit} kit
 * @returns {Causes}
 */
function causes({ rawOf }) {
  const [MOST_TRIGGERS, MOST_SEARCHED] = [20, 20_000];

  /** @typedef {Trigger & {serial: number}} Heard */
  /** @type {Map<Subscriber, {former: Subscriber['onTrigger'], triggers: Heard[], inner?: Subscriber[]}>} */
  const heard = new Map();
  /** How things stood after each component's last update. @type {WeakMap<Instance, {serial: number, versions: Map<Dep, number>}>} */
  const baselines = new WeakMap();
  let serial = 0;

  /** @param {Subscriber} subscriber */
  function depsOf(subscriber) {
    const deps = [];
    for (let link = subscriber.deps; link?.dep; link = link.nextDep) deps.push(link.dep);
    return deps;
  }

  /** Listens to it and to the computed refs that it reads. @param {Subscriber} subscriber */
  function listen(subscriber) {
    const record = heard.get(subscriber) ?? { former: subscriber.onTrigger, triggers: [] };
    // Thousands of components may read one computed ref, so it is looked into once for each change.
    if (record.inner) return;
    heard.set(subscriber, record);
    subscriber.onTrigger = (event) => {
      record.inner = undefined;
      if (event.target) record.triggers = [...record.triggers.slice(1 - MOST_TRIGGERS), { ...event, serial: ++serial }];
      record.former?.(event);
    };
    record.inner = depsOf(subscriber).flatMap(({ computed }) => computed ?? []);
    record.inner.forEach(listen);
  }

  /** @type {Causes['watch']} */
  function watch(instance) {
    const { effect } = instance;
    if (!effect) return;
    delete heard.get(effect)?.inner;
    listen(effect);
    baselines.set(instance, { serial, versions: new Map(depsOf(effect).map((dep) => [dep, dep.version])) });
  }

  /** @param {Instance} instance @param {Trigger} trigger @returns {Cause} */
  function causeOf({ props }, { target, key, type, oldValue, newValue }) {
    const isRef = target.__v_isRef === true;
    const isSet = type === 'set' && oldValue !== newValue;
    const kind =
      { add: 'added', delete: 'deleted', clear: 'cleared' }[String(type)] ??
      (target === rawOf(props) ? 'prop' : 'state');
    return { kind, holder: target, key: isRef ? undefined : key, values: isSet ? [oldValue, newValue] : undefined };
  }

  /** @param {Subscriber} subscriber @param {number} since */
  const triggersOf = (subscriber, since) => heard.get(subscriber)?.triggers.filter((each) => each.serial > since) ?? [];

  /** What set a computed ref off, however many others lie between. @param {Subscriber} computed @param {number} since */
  function triggersBehind(computed, since) {
    listen(computed);
    const chain = new Set([computed]);
    for (const each of chain) heard.get(each)?.inner?.forEach((inner) => chain.add(inner));
    return [...chain].flatMap((each) => triggersOf(each, since));
  }

  /** @param {Instance} instance @returns {Cause[]} */
  function fromParent({ vnode, next, emitsOptions }) {
    if (!next) return [];
    const [before, after] = [vnode.props ?? {}, next.props ?? {}];
    /** Vue ignores a new listener for a declared event. @param {string} key */
    const isIgnored = (key) => {
      const event = key
        .match(/^on([^a-z].*?)(?:Once)?$/)?.[1]
        .replace(/-/g, '')
        .toLowerCase();
      const isDeclared =
        event && Object.keys(emitsOptions ?? {}).some((each) => each.replace(/-/g, '').toLowerCase() === event);
      return isDeclared || /^(key|ref|ref_for|ref_key)$/.test(key);
    };
    const changed = Object.keys({ ...before, ...after }).filter(
      (key) => !Object.is(before[key], after[key]) && !isIgnored(key),
    );
    if (changed.length === 0)
      return [{ kind: next.children ? "the parent's slot content" : 'a directive or transition on it' }];
    return changed.map((key) => ({ kind: 'prop', key, values: [before[key], after[key]] }));
  }

  /** @type {Causes['around']} */
  function around(instance) {
    const { serial: since = 0, versions = [] } = baselines.get(instance) ?? {};
    const told = instance.effect ? triggersOf(instance.effect, since).map((each) => causeOf(instance, each)) : [];
    // Its props are set during the update, so whatever has changed by now is state.
    const untold =
      told.length > 0 ? [] : [...versions].filter(([dep, version]) => !dep.computed && dep.version !== version);
    const found = [...fromParent(instance), ...told, ...untold.map(([{ key }]) => ({ kind: 'state', key }))];
    // Only afterwards is it known whether each computed ref's value changed.
    return () => {
      for (const [{ computed, version: now }, version] of versions) {
        if (!computed || now === version) continue;
        const behind = triggersBehind(computed, since).map((trigger) => ({
          ...causeOf(instance, trigger),
          through: computed,
        }));
        found.push(...(behind.length > 0 ? behind : [{ kind: 'computed', holder: computed }]));
      }
      watch(instance);
      return found.length > 0 ? found : [{ kind: 'a forced update' }];
    };
  }

  /** @type {Causes['pathOf']} */
  function pathOf(instance, target) {
    /** @type {Map<any, string[]>} */
    const paths = new Map();
    for (let /** @type {Instance | null} */ each = instance; each; each = each.parent) {
      for (const part of [each.setupState, each.data, each.props, each.provides]) paths.set(rawOf(part), []);
    }
    for (const [holder, path] of paths) {
      if (holder === target) return path;
      if (paths.size > MOST_SEARCHED) continue;
      const members = holder.__v_isRef ? [] : Object.entries(Object.getOwnPropertyDescriptors(holder));
      const inner = holder.__v_isRef
        ? [[holder._value, path]]
        : members.map(([key, { value }]) => [value, [...path, key]]);
      for (const [value, longer] of inner) {
        const isOpen =
          typeof value === 'object' && value !== null && !Object.hasOwn(value, 'window') && !(value instanceof Node);
        if (isOpen && !value.$?.vnode && !paths.has(rawOf(value))) paths.set(rawOf(value), longer);
      }
    }
    return undefined;
  }

  return {
    watch,
    around,
    pathOf,
    release: () => heard.forEach(({ former }, subscriber) => (subscriber.onTrigger = former)),
  };
}
