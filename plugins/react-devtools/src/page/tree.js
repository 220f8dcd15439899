// The tree as a flat list of linked nodes, and searching it.

import { isDevelopment, nameOf, typeOf, walk } from './fibers.js';
import { findRoots } from './roots.js';
import { lookUp, uidOf } from './uids.js';

/** @import { Fiber } from './types' */

/** @param {Fiber} fiber */
export const entryOf = (fiber) => ({ uid: uidOf(fiber), type: typeOf(fiber), name: nameOf(fiber) });

/** @param {Fiber} fiber @param {Fiber | null} child @param {Fiber | null} sibling */
const nodeOf = (fiber, child, sibling) => [
  uidOf(fiber),
  typeOf(fiber),
  nameOf(fiber),
  fiber.key === null ? null : String(fiber.key),
  child && uidOf(child),
  sibling && uidOf(sibling),
];

/** The component with that uid, or else every root. @param {string | null} rootUid */
export function startsFor(rootUid) {
  return rootUid === null ? findRoots().map((root) => root.current) : (lookUp(rootUid)?.slice(0, 1) ?? []);
}

/**
 * Counts the fibers that `visit` offers, and makes nodes of those in the range.
 * @param {{rootUid: string | null, skip: number, take: number}} range
 * @param {(fiber: Fiber, depth: number, offer: (child: Fiber | null, sibling: Fiber | null) => void) => boolean | void} visit
 */
function listNodes({ rootUid, skip, take }, visit) {
  const starts = startsFor(rootUid);
  if (starts.length === 0) return null;
  const found = { nodes: /** @type {unknown[]} */ ([]), count: 0, production: !starts.some(isDevelopment) };
  let visited = starts[0];
  /** @param {Fiber | null} child @param {Fiber | null} sibling */
  const offer = (child, sibling) => {
    if (found.count++ >= skip && found.nodes.length < take) found.nodes.push(nodeOf(visited, child, sibling));
  };
  for (const start of starts) walk(start, (fiber, depth) => visit((visited = fiber), depth, offer));
  return found;
}

/** @param {{rootUid: string | null, skip: number, take: number, depth: number}} details */
export function tree(details) {
  let cut = 0;
  const found = listNodes(details, (fiber, depth, offer) => {
    const descend = depth < details.depth;
    if (!descend && fiber.child) cut++;
    offer(descend ? fiber.child : null, depth > 0 ? fiber.sibling : null);
    return descend;
  });
  return found && { ...found, cut };
}

/** @param {{rootUid: string | null, skip: number, take: number, name: string}} details */
export function search(details) {
  const wanted = details.name.toLowerCase();
  /** @type {Map<string, boolean>} */
  const matches = new Map([['Unknown', false]]);
  return listNodes(details, (fiber, _depth, offer) => {
    const name = nameOf(fiber);
    let match = matches.get(name);
    if (match === undefined) matches.set(name, (match = name.toLowerCase().includes(wanted)));
    if (match) offer(fiber.child, null);
  });
}

/** @param {string} uid */
export const parents = (uid) => lookUp(uid)?.slice(1).map(entryOf);
