// The components without their hosts. Siblings of the same shape are counted here, so that a long list
// crosses to the pack as one row.

import { appJudge } from './authorship.js';
import {
  Tag,
  contextOf,
  elementFiber,
  isComponent,
  isDevelopment,
  nameOf,
  plainName,
  serverComponentsOf,
} from './fibers.js';
import { startsFor } from './tree.js';
import { uidOf } from './uids.js';

/** @import { Fiber, Owner } from './types' */
/** @typedef {{name: string, mark: string, fiber: Fiber | null, source: unknown, children: Branch[], count: number, size: number}} Branch */

const MOST_BRANCHES = 2_000;
/** These are shown whoever wrote them. */
const WAITING = ['suspended', 'dehydrated', 'hidden'];

/** What the outline says after a fiber's name. Null leaves the fiber out. @param {Fiber} fiber */
function markOf(fiber) {
  const { tag, memoizedState: state } = fiber;
  if (isComponent(fiber)) {
    return tag === Tag.memo || elementFiber(fiber) !== fiber ? 'memo' : '';
  }
  if (tag === Tag.suspense) return state ? (state.dehydrated ? 'dehydrated' : 'suspended') : 'resolved';
  if (tag === Tag.offscreen) return state && fiber.child ? 'hidden' : null;
  if (tag === Tag.provider) return contextOf(fiber).displayName ? '' : null;
  if (tag === Tag.root) return '';
  return tag === Tag.portal ? 'portal' : null;
}

/** @param {Fiber} fiber */
function labelOf(fiber) {
  const container = fiber.tag === Tag.root || fiber.tag === Tag.portal ? fiber.stateNode.containerInfo : null;
  if (!container) return plainName(fiber);
  const place = container.id ? `#${container.id}` : (container.localName ?? container.nodeName ?? '');
  return fiber.tag === Tag.root ? `${nameOf(fiber)} ${place}` : place;
}

/** @param {Branch} parent @param {string} name @param {string} mark @param {Fiber | null} fiber @param {unknown} source */
function addBranch(parent, name, mark, fiber, source) {
  const branch = { name, mark, fiber, source, children: [], count: 1, size: 0 };
  parent.children.push(branch);
  return branch;
}

/** @param {Fiber[]} starts @param {ReturnType<typeof appJudge> | null} isApps Without it, libraries' components are kept. */
function growTree(starts, isApps) {
  /** @type {Branch} */
  const top = { name: '', mark: '', fiber: null, source: null, children: [], count: 1, size: 0 };
  const tally = { shown: 0, hidden: 0 };

  /** @param {Owner} component @param {Fiber | null} output */
  function keeps(component, output) {
    const kept = !isApps || isApps(component, output);
    tally[kept ? 'shown' : 'hidden']++;
    return kept;
  }

  /** @param {Branch} parent @param {Fiber} fiber @param {boolean} isStart */
  function grow(parent, fiber, isStart) {
    if (fiber._debugInfo && !isStart) {
      for (const server of serverComponentsOf(fiber)) {
        const last = parent.children.at(-1);
        if (last?.source === server) parent = last;
        else if (keeps(server, fiber)) parent = addBranch(parent, server.name, 'server', null, server);
      }
    }
    const mark = markOf(fiber);
    // A portal has no JSX of its own, and goes with what is in it.
    const written = fiber.tag === Tag.portal ? (fiber.child ?? fiber) : elementFiber(fiber);
    if (isStart || (mark !== null && (WAITING.includes(mark) || keeps(written, fiber.child)))) {
      parent = addBranch(parent, labelOf(fiber), mark ?? '', fiber, fiber);
    }
    for (let child = fiber.child; child; child = child.sibling) grow(parent, child, false);
  }

  for (const start of starts) grow(top, start, true);
  return { top, ...tally };
}

/** Merges children of the same shape, and gives this branch's shape. @param {Branch} branch @param {Map<string, number>} shapes */
function fold(branch, shapes) {
  let description = branch.mark ? `${branch.name}\n${branch.mark}` : branch.name;
  if (branch.children.length > 0) {
    /** @type {Map<number, Branch>} */
    const distinct = new Map();
    for (const child of branch.children) {
      const shape = fold(child, shapes);
      const first = distinct.get(shape);
      if (first) first.count++;
      else distinct.set(shape, child);
      branch.size += 1 + child.size;
    }
    branch.children = [...distinct.values()];
    for (const [shape, { count }] of distinct) description += `\n${shape}×${count}`;
  }
  if (!shapes.has(description)) shapes.set(description, shapes.size);
  return /** @type {number} */ (shapes.get(description));
}

/** The branches level by level, each with its parent's index. @param {{rootUid: string | null, libraries: boolean}} details */
export function outline({ rootUid, libraries }) {
  const starts = startsFor(rootUid);
  if (starts.length === 0) return null;
  const apps = libraries || !starts.some(isDevelopment) ? null : growTree(starts, appJudge());
  // Where no JSX tells its source, nothing looks like the app's.
  const { top, hidden } = apps?.shown ? apps : growTree(starts, null);
  fold(top, new Map());

  const listed = [{ branch: top, parent: 0 }];
  for (const [parent, { branch }] of listed.entries()) {
    for (const child of branch.children) if (listed.length < MOST_BRANCHES) listed.push({ branch: child, parent });
  }
  const branches = listed.map(({ branch: { name, mark, fiber, count, size }, parent }) => {
    return [parent, name, mark, fiber && uidOf(fiber), count, size];
  });
  return { branches, hidden, production: !starts.some(isDevelopment) };
}
