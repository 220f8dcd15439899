// Finding and replacing the dispatcher, through which React's hook functions reach the renderer.

import { Tag, walk } from './fibers.js';
import { devtoolsHook } from './roots.js';
import { lookUp } from './uids.js';

/** @import { Root } from './types' */

/** The objects through which each copy of React finds its dispatcher. @type {Set<any>} */
const dispatcherHolders = new Set();
/** The roots whose renderer has been searched, and whether that found its dispatcher. @type {WeakMap<Root, boolean>} */
const searchedRoots = new WeakMap();

/** @param {any} holder */
const dispatcherKey = (holder) => ('H' in holder ? 'H' : 'current');

/** Whether a root's dispatcher is known. Undefined means that a search may still find it. @param {Root} root */
export function knowsDispatcher(root) {
  const announced = [...(devtoolsHook()?.renderers?.values?.() ?? [])].map((renderer) => renderer.currentDispatcherRef);
  for (const holder of announced) if (holder) dispatcherHolders.add(holder);
  return announced.some(Boolean) || searchedRoots.get(root);
}

/**
 * Begins a search. Gives a function of the renderer, whose closure only the debugger can open, or else
 * the container, on which the renderer listens.
 * @param {string} uid
 */
export function dispatcherLead(uid) {
  const top = lookUp(uid)?.at(-1);
  if (!top) return null;
  searchedRoots.set(top.stateNode, false);
  /** @type {unknown} */
  let lead;
  walk(top, ({ tag, stateNode, memoizedState }) => {
    lead ??= tag === Tag.class ? stateNode?.updater?.enqueueSetState : memoizedState?.queue?.dispatch;
    return !lead;
  });
  return lead ?? top.stateNode.containerInfo;
}

/** Ends a search, among the variables that the renderer's function sees. @param {string} uid @param {{object: object}[]} scopes */
export function adoptDispatcher(uid, scopes) {
  /** @param {unknown} object @param {string} key */
  const own = (object, key) => (Object(object) === object ? Object.getOwnPropertyDescriptor(object, key)?.value : null);
  const variables = Array.from(scopes).flatMap(({ object }) => (object === window ? [] : Object.values(object)));
  const holders = variables.filter((value) => {
    try {
      return own(own(value, 'H') ?? own(value, 'current'), 'readContext');
    } catch {
      return false; // Another origin's window.
    }
  });
  for (const holder of holders) dispatcherHolders.add(holder);
  const root = lookUp(uid)?.at(-1)?.stateNode;
  if (root) searchedRoots.set(root, holders.length > 0);
}

/** Puts a dispatcher in place, and gives the function that puts the real ones back. @param {object} dispatcher */
export function swapDispatcher(dispatcher) {
  const originals = [...dispatcherHolders].map((holder) => [holder, holder[dispatcherKey(holder)]]);
  for (const [holder] of originals) holder[dispatcherKey(holder)] = dispatcher;
  return () => originals.forEach(([holder, real]) => (holder[dispatcherKey(holder)] = real));
}
