// What one commit rendered. This runs inside the commit, so it only keeps references; digest.js compares them later.

import { Tag } from './fibers.js';

/** @import { Fiber, Provider, Render } from './types' */

const PERFORMED_WORK = 1;
/** A bit for each tag whose fiber says by that flag whether it rendered: classes, functions, memos and consumers. */
const FLAGGED_TAGS = [0, 1, 9, 11, 14, 15].reduce((bits, tag) => bits | (1 << tag), 0);
/** Likewise for fibers that have no name of their own: portals, text, fragments, modes and offscreen. */
const UNLISTED_TAGS = [4, 6, 7, 8, 18, 22, 23].reduce((bits, tag) => bits | (1 << tag), 0);

/** @param {Fiber} fiber @param {Fiber} old */
function didRender(fiber, old) {
  if (FLAGGED_TAGS & (1 << fiber.tag)) return (fiber.flags & PERFORMED_WORK) !== 0;
  if (fiber.tag === Tag.root) return fiber.memoizedState?.element !== old.memoizedState?.element;
  if (fiber.tag === Tag.suspense && !fiber.memoizedState !== !old.memoizedState) return true;
  return fiber.memoizedProps !== old.memoizedProps;
}

/** The fibers that rendered, parents first. @param {Fiber} top The root's new fiber. */
export function collectRenders(top) {
  /** @type {Render[]} */
  const renders = [];

  /** @param {Fiber} fiber @param {Fiber | null} displaced @param {Render | null} above @param {Provider | null} providers */
  function visit(fiber, displaced, above, providers) {
    const old = fiber.alternate;
    const actual = fiber.actualDuration ?? 0;
    /** @type {Render | null} */
    let render = null;
    if (!(UNLISTED_TAGS & (1 << fiber.tag)) && (!old || didRender(fiber, old))) {
      render = {
        fiber,
        type: fiber.type,
        props: fiber.memoizedProps,
        state: fiber.memoizedState,
        contexts: fiber.dependencies && fiber.dependencies.firstContext,
        mounted: !old || (fiber.tag === Tag.root && !old.child),
        oldProps: old && old.memoizedProps,
        oldState: old && old.memoizedState,
        displaced: old || !displaced ? null : { type: displaced.type, key: displaced.key, props: displaced.memoizedProps },
        above,
        providers,
        actual,
        self: actual,
        group: null,
      };
      renders.push(render);
    }
    // Where React skipped a subtree, the flags and times in it are those of an earlier commit.
    if (old && fiber.child === old.child) return;
    if (fiber.tag === Tag.provider) {
      const after = fiber.memoizedProps.value;
      providers = { fiber, before: old ? old.memoizedProps?.value : after, after, outer: providers };
    }
    let oldChild = old && old.child;
    for (let child = fiber.child; child; child = child.sibling) {
      if (render) render.self -= child.actualDuration ?? 0;
      visit(child, oldChild, render ?? above, providers);
      oldChild = oldChild && oldChild.sibling;
    }
  }

  visit(top, null, null, null);
  return renders;
}
