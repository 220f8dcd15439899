// Seeing a root's commits, with or without a DevTools hook, and leaving it as it was.

import { typeOf, walk } from './fibers.js';
import { devtoolsHook } from './roots.js';

/** @import { Root } from './types' */

/**
 * Reports each assignment to a property, until the returned function is called.
 * @param {any} object
 * @param {string} key
 * @param {(value: any, old: any) => void} assigned
 */
function observe(object, key, assigned) {
  let value = object[key];
  /** @param {unknown} next */
  const set = (next) => {
    const old = value;
    assigned((value = next), old);
  };
  Object.defineProperty(object, key, { configurable: true, enumerable: true, get: () => value, set });
  return () => void Object.defineProperty(object, key, { configurable: true, enumerable: true, writable: true, value });
}

/** Up to 19.1, React times only roots that were made while a hook was present. @param {Root} root */
function enableTimings(root) {
  // React 17's fibers have no `subtreeFlags`.
  const profileMode = 'subtreeFlags' in root.current ? 2 : 8;
  if (root.current.actualDuration === undefined || root.current.mode & profileMode) return () => {};
  /** @param {number} bit */
  const setBit = (bit) =>
    walk(root.current, (fiber) => {
      // The app's own <Profiler>s have the bit already, and keep it.
      if (typeOf(fiber) === 'profiler') return false;
      for (const twin of [fiber, fiber.alternate]) if (twin) twin.mode = (twin.mode & ~profileMode) | bit;
      return true;
    });
  setBit(profileMode);
  return () => setBit(0);
}

/**
 * Gives the function that ends the watch.
 * @param {Root} root
 * @param {{committed: () => void, updated: () => void, spent: (phase: 'layout' | 'passive', time: number) => void}} report
 */
export function watchRoot(root, { committed, updated, spent }) {
  const undo = [enableTimings(root), observe(root, 'current', committed)];
  undo.push(observe(root, 'pendingLanes', (lanes) => lanes !== 0 && updated()));
  if (root.effectDuration !== undefined) {
    undo.push(observe(root, 'effectDuration', (total, old) => total > old && spent('layout', total - old)));
    undo.push(observe(root, 'passiveEffectDuration', (total, old) => total > old && spent('passive', total - old)));
  }
  return () => undo.forEach((step) => step());
}

/**
 * Listens in on the DevTools hook, which alone is told a commit's priority, and of new roots.
 * @param {(root: Root, priority: number | undefined) => void} told
 */
export function watchHook(told) {
  const hook = devtoolsHook();
  const original = hook?.onCommitFiberRoot;
  if (typeof original !== 'function') return () => {};
  let listening = true;
  /** @this {unknown} @param {[number, Root, number | undefined]} given */
  function onCommitFiberRoot(...given) {
    if (listening) told(given[1], given[2]);
    return original.apply(this, given);
  }
  Reflect.set(hook, 'onCommitFiberRoot', onCommitFiberRoot);
  return () => {
    listening = false;
    // If another tool has wrapped it since, this wrapper stays in the chain, silent.
    if (hook.onCommitFiberRoot === onCommitFiberRoot) hook.onCommitFiberRoot = original;
  };
}
