// What one commit rendered, read from each fiber and its twin. This only keeps references; digest.js compares them.

import { Tag } from './fibers.js';

/** @import { Displaced, Fiber, Provider, Render } from './types' */

const PERFORMED_WORK = 1;
const CHILD_DELETION = 16;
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

/**
 * For each new fiber, what stood in its place. This must run during the commit, which ends by clearing deleted fibers.
 * @param {Fiber} fiber
 * @param {Map<Fiber, Displaced>} found
 */
export function collectDisplaced(fiber, found = new Map()) {
  // React 17 has no flags for subtrees.
  const hasDeletions = (fiber.flags | (fiber.subtreeFlags ?? CHILD_DELETION)) & CHILD_DELETION;
  let old = hasDeletions && fiber.alternate?.child !== fiber.child ? fiber.alternate?.child : null;
  for (let child = old && fiber.child; child; child = child.sibling, old = old?.sibling) {
    if (child.alternate) collectDisplaced(child, found);
    else if (old) found.set(child, { type: old.type, key: old.key, props: old.memoizedProps });
  }
  return found;
}

/**
 * The fibers that rendered, parents first. This must run before the next render, which reuses their twins.
 * @param {Fiber} top The root's new fiber.
 * @param {Map<Fiber, Displaced>} displaced
 */
export function collectRenders(top, displaced) {
  /** @type {Render[]} */
  const renders = [];

  /** @param {Fiber} fiber @param {Render | null} above @param {Provider | null} providers */
  function visit(fiber, above, providers) {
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
        displaced: old ? undefined : displaced.get(fiber),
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
    for (let child = fiber.child; child; child = child.sibling) {
      // A legacy root that suspends again keeps the very fiber that it hides.
      if (child === old?.child) continue;
      if (render) render.self -= child.actualDuration ?? 0;
      visit(child, render ?? above, providers);
    }
  }

  visit(top, null, null);
  return renders;
}
