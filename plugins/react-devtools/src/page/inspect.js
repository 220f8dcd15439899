// One component's props, state and hooks.

/* global preview */
import { knowsDispatcher } from './dispatcher.js';
import { Tag, hasHooks, isDevelopment, rootOf } from './fibers.js';
import { replayHooks, storedHooks } from './hooks.js';
import { fiberOf, homeOf } from './roots.js';
import { entryOf } from './tree.js';
import { lookUp, uidOf } from './uids.js';

/** @import { Fiber } from './types' */

/** @param {any} value */
function reactLabel(value) {
  if (typeof value.$$typeof === 'symbol') return '[React element]';
  return 'memoizedProps' in value && 'stateNode' in value ? '[React fiber]' : undefined;
}

/** @param {Fiber} fiber */
function propsOf({ memoizedProps: given }) {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return null;
  const { children: _children, ...props } = Object.getOwnPropertyDescriptors(given);
  const shown = Object.defineProperties({}, props);
  return Object.keys(shown).length > 0 ? shown : null;
}

/** @param {Fiber[]} lineage */
function hooksOf(lineage) {
  // A memo with its own comparison keeps its hooks in the fiber below it.
  while (lineage[0].tag === Tag.memoWrapper && lineage[0].child) lineage = [lineage[0].child, ...lineage];
  const [fiber] = lineage;
  if (!hasHooks(fiber)) return {};
  if (!fiber.memoizedState && !fiber.dependencies && !fiber._debugHookTypes) return { calls: [] };
  const known = knowsDispatcher(lineage[lineage.length - 1].stateNode);
  if (known === undefined) return { needsDispatcher: true };
  try {
    return known ? { calls: replayHooks(lineage) } : { calls: storedHooks(fiber), flat: true };
  } catch (error) {
    return { failure: error instanceof Error ? error.message : 'the component threw' };
  }
}

/** @param {{uid: string, hooks: boolean, path: string[], offset: number}} details */
export function inspect({ uid, hooks, path, offset }) {
  const lineage = lookUp(uid);
  if (!lineage) return null;
  const [fiber] = lineage;
  const { calls, ...hookFacts } = { calls: undefined, ...(hooks ? hooksOf(lineage) : {}) };
  const parts = {
    props: propsOf(fiber),
    state: fiber.tag === Tag.class ? fiber.memoizedState : null,
    // A path names a hook by its id.
    hooks: calls?.filter(({ counted }) => counted || path.length === 0).map(({ value }) => value),
  };
  return {
    entry: entryOf(fiber),
    key: fiber.key === null ? null : String(fiber.key),
    production: !isDevelopment(fiber),
    calls: calls?.map(({ name, counted, callers }) => ({ name, counted, callers })),
    ...hookFacts,
    values: preview(parts, { wholeLevels: path.length > 0 ? 0 : 2, path, offset, label: reactLabel }),
  };
}

/**
 * The uid of an element's fiber, or with `nearest` of the closest ancestor's that has one.
 * @param {{key: string, nearest: boolean}} details
 * @param {Node} element
 * @returns {{uid: string, exact: boolean} | null}
 */
export function locate(details, element) {
  /** @type {Node | null} */
  let node = element;
  while (details.nearest && node && !fiberOf(node)) node = node.parentNode ?? Reflect.get(node, 'host') ?? null;
  const fiber = node && fiberOf(node);
  const root = fiber && rootOf(fiber);
  if (!root) return null;
  if (homeOf(root) === document) return { uid: uidOf(fiber), exact: node === element };
  // A portal from another frame.
  return homeOf(root).defaultView?.[Symbol.for(details.key)]?.locate(details, element) ?? null;
}
