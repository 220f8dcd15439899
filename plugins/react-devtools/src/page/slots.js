// A function component's hook states. Some hooks fill several slots of React's list, and a hook's id
// counts hooks, not slots.

/** @import { Slot } from './types' */

/** Tells a hook from the shape of its slots, which works in production too. @param {Slot} slot @returns {[string, number]} */
function recognise({ memoizedState: state, queue, next }) {
  if (queue?.getSnapshot) return ['SyncExternalStore', 2];
  if (queue) {
    const third = next?.next?.queue;
    if (third && 'action' in third) return ['ActionState', 3];
    if (next && !next.queue && typeof next.memoizedState === 'function') return ['Transition', 2];
    return ['State', 1];
  }
  if (Array.isArray(state) && state.length === 2 && (state[1] === null || Array.isArray(state[1]))) return ['Memo', 1];
  if (typeof state !== 'object' || state === null) return ['Unknown', 1];
  if ('create' in state && 'deps' in state) return ['Effect', 1];
  return ['current' in state ? 'Ref' : 'Unknown', 1];
}

/** Each hook's first slot, by id. @param {Slot | null} first */
export function hookSlots(first) {
  const hooks = [];
  for (let slot = first; slot;) {
    const [name, size] = recognise(slot);
    hooks.push({ name, slot });
    for (let skipped = 0; skipped < size && slot; skipped++) slot = slot.next;
  }
  return hooks;
}
