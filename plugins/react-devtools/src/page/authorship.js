// Telling the app's components from those that only a library deals with, such as a router's wrappers.

import { isFiber, ownerOf } from './fibers.js';

/** @import { Fiber, Owner } from './types' */

const LIBRARY_SCRIPT = /node_modules|next_dist/;

/** Whether the app wrote this JSX. Libraries are compiled without React 17 and 18's `_debugSource`. @param {Owner} made */
function isAppsJsx(made) {
  if (isFiber(made) && made._debugSource) return true;
  const stack = (isFiber(made) ? made._debugStack : made.debugStack)?.stack;
  if (typeof stack !== 'string') return false;
  // After the message and React's element factory comes the code that called it.
  const caller =
    stack
      .split('\n', 4)
      .slice(2)
      .find((frame) => frame.includes(':')) ?? '';
  return stack.includes('UnknownOwner') || (caller !== '' && !LIBRARY_SCRIPT.test(caller));
}

/** Gives a test of whether the app uses or defines a component. Reading a stack is slow, so it remembers. */
export function appJudge() {
  /** By owner's type, then by type. @type {Map<unknown, Map<unknown, boolean>>} */
  const verdicts = new Map();
  /** @param {Owner | null} made */
  const kindOf = (made) => made && (isFiber(made) ? made.type : made.name);

  /** @param {Owner} component @param {Fiber | null} output The first fiber that it rendered. */
  return (component, output) => {
    const ownerKind = kindOf(ownerOf(component));
    if (!verdicts.has(ownerKind)) verdicts.set(ownerKind, new Map());
    const known = /** @type {Map<unknown, boolean>} */ (verdicts.get(ownerKind));
    let verdict = known.get(kindOf(component));
    if (verdict === undefined) {
      verdict = isAppsJsx(component);
      // A page that a router renders is the app's by the JSX in it.
      /** @type {Owner | null} */
      let made = output;
      while (!verdict && made) {
        verdict = kindOf(ownerOf(made)) === kindOf(component) && isAppsJsx(made);
        made = isFiber(component) ? null : ownerOf(made);
      }
      known.set(kindOf(component), verdict);
    }
    return verdict;
  };
}
