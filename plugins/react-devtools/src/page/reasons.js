// Why a fiber rendered.

import { codeOf, sameContent } from './equality.js';
import { Tag, contextName, contextOf, hasHooks, isComponent, unwrap } from './fibers.js';
import { hookSlots } from './slots.js';

/** @import { Provider, Reason, Render } from './types' */

/** Hooks that development builds list by name, but that have no id. */
const UNCOUNTED_HOOKS = ['useContext', 'useDebugValue'];

/** Whether a `useMemo` or `useCallback` above this render gave the value. @param {Render} render @param {unknown} value */
function wasMemoized({ above }, value) {
  for (; above; above = above.above) {
    for (let slot = hasHooks(above.fiber) ? above.state : null; slot; slot = slot.next) {
      if (!slot.queue && Array.isArray(slot.memoizedState) && slot.memoizedState[0] === value) return true;
    }
  }
  return false;
}

/** How a value changed, if only in identity. @param {Render} render @param {any} before @param {any} after */
function changeOf(render, before, after) {
  if (!sameContent(before, after)) return undefined;
  if (wasMemoized(render, after)) return 'recomputed';
  if (typeof after === 'function') return 'function';
  const isJsx = Array.isArray(after) ? after.some((item) => item?.$$typeof) : after.$$typeof;
  return isJsx ? 'element' : 'object';
}

/** @param {any} before @param {any} after */
function changedKeys(before, after) {
  if (before === after || Object(before) !== before || Object(after) !== after) return [];
  const keys = Object.keys(after).filter((key) => !Object.is(before[key], after[key]));
  for (const key in before) if (!(key in after) && before[key] !== undefined) keys.push(key);
  return keys;
}

/** The providers that this render reads and whose value changed. React 17 keeps no value on the consumer. @param {Render} render */
export function changedProviders({ contexts, providers }) {
  /** @type {Provider[]} */
  const changed = [];
  for (let use = contexts; use; use = use.next) {
    let provider = providers;
    while (provider && contextOf(provider.fiber) !== use.context) provider = provider.outer;
    if (provider && !Object.is(provider.before, provider.after) && !changed.includes(provider)) changed.push(provider);
  }
  return changed;
}

/** @param {Render} render @param {boolean} deferred @returns {[name: string, before: unknown, after: unknown][]} */
function changedState({ fiber, state, oldState }, deferred) {
  if (fiber.tag === Tag.class)
    return changedKeys(oldState ?? {}, state).map((key) => [key, oldState?.[key], state[key]]);
  if (!hasHooks(fiber) || !state) return [];
  const before = hookSlots(oldState);
  const types = deferred ? fiber._debugHookTypes?.filter((type) => !UNCOUNTED_HOOKS.includes(type)) : undefined;
  return hookSlots(state).flatMap(({ name, slot }, id) => {
    const old = before[id]?.slot;
    // Memos and effects change too, but cause nothing.
    const causes = deferred ? (types ? types[id] === 'useDeferredValue' : name === 'Unknown') : slot.queue;
    if (!old || !causes) return [];
    const pendingChanged = name === 'ActionState' && old.next?.memoizedState !== slot.next?.memoizedState;
    if (pendingChanged) return [[`hook ${id}`, false, true]];
    return Object.is(old.memoizedState, slot.memoizedState)
      ? []
      : [[`hook ${id}`, old.memoizedState, slot.memoizedState]];
  });
}

/** Why a component mounted where its like already stood. @param {Render} render */
function remountOf({ fiber, type, props, displaced }) {
  if (!displaced || !isComponent(fiber)) return undefined;
  if (displaced.type === type)
    return displaced.key !== fiber.key && isRekeyed(displaced.props, props) ? 'key' : undefined;
  const [before, after] = [unwrap(displaced.type), unwrap(type)];
  const redefined = displaced.key === fiber.key && before?.name === after.name && codeOf(before) === codeOf(after);
  return redefined ? 'type' : undefined;
}

/** Components without data cannot be told apart, so a new key on one proves nothing. @param {any} before @param {any} after */
const isRekeyed = (before, after) =>
  Object.values(after).some((value) => typeof value !== 'function') && sameContent(before, after);

/** @param {Render} render @returns {Reason[]} */
export function reasonsFor(render) {
  const { fiber, props, oldProps } = render;
  if (render.mounted) return [{ kind: 'mount', change: remountOf(render) }];
  /** @type {(kind: Reason['kind'], name: string, before: unknown, after: unknown) => Reason} */
  const reason = (kind, name, before, after) => {
    return { kind, name, change: isComponent(fiber) ? changeOf(render, before, after) : undefined };
  };
  const reasons = changedKeys(oldProps, props).map((key) => reason('props', key, oldProps[key], props[key]));
  for (const { fiber: provider, before, after } of changedProviders(render)) {
    reasons.push(reason('context', contextName(contextOf(provider)), before, after));
  }
  for (const change of changedState(render, false)) reasons.push(reason('state', ...change));
  if (reasons.length > 0) return reasons;
  if (props !== oldProps) return [{ kind: 'parent' }];
  const deferred = changedState(render, true).map((change) => reason('state', ...change));
  return deferred.length > 0 ? deferred : [{ kind: 'forced' }];
}
