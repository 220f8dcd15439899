// Who wrote a component's JSX, and where.

import {
  Tag,
  isComponent,
  isDevelopment,
  isFiber,
  lineageOf,
  ownerOf,
  plainName,
  rootOf,
  unwrap,
  walk,
} from './fibers.js';
import { entryOf } from './tree.js';
import { lookUp } from './uids.js';

/** @import { Fiber, Owner, Site } from './types' */

/** The top of the stack at which an element was made. @param {Error | null | undefined} error */
function topFrames(error) {
  const frames = typeof error?.stack === 'string' ? error.stack.split('\n', 6).slice(1).join('\n') : '';
  // Past 10,000 elements in a burst, React gives them all one stand-in.
  return frames && !frames.includes('UnknownOwner') ? frames : null;
}

/**
 * The element that a fiber last rendered from, where its parent holds it. A fiber keeps its first
 * element's stack, which a hot update leaves pointing into old code.
 * @param {Fiber} fiber
 */
function latestElement(fiber) {
  const props = fiber.return?.memoizedProps;
  const children = [Array.isArray(props) ? props : props?.children].flat(3);
  return children.find((child) => child?.props === fiber.memoizedProps);
}

/** The stack that other elements of this type and owner's type agree on. @param {Fiber} fiber */
function stackOfPeers(fiber) {
  const [root, owner] = [rootOf(fiber), fiber._debugOwner];
  if (!root || !owner || !isFiber(owner)) return null;
  const stacks = /** @type {string[]} */ ([]);
  walk(root.current, ({ type, _debugOwner: peerOwner, _debugStack: error }) => {
    const isPeer = type === fiber.type && peerOwner && isFiber(peerOwner) && peerOwner.type === owner.type;
    const stack = isPeer && error !== fiber._debugStack && topFrames(error);
    if (stack) stacks.push(stack);
    return stacks.length < 50;
  });
  return new Set(stacks).size === 1 ? stacks[0] : null;
}

/** Where the JSX for a fiber or Server Component was written. @param {Owner} made @returns {Site | null} */
export function siteOf(made) {
  if (isFiber(made) && made._debugSource) {
    const { fileName, lineNumber, columnNumber = 1 } = made._debugSource;
    return { source: { file: fileName, line: lineNumber, column: columnNumber } };
  }
  const stack = isFiber(made)
    ? made._debugStack &&
      (topFrames(latestElement(made)?._debugStack) ?? topFrames(made._debugStack) ?? stackOfPeers(made))
    : topFrames(made.debugStack);
  return stack ? { stack } : null;
}

/** @param {Owner} owner @param {Site | null} site */
function ownerEntry(owner, site) {
  if (!isFiber(owner)) return { name: owner.name, site };
  return { name: plainName(owner), site, entry: entryOf(owner), wrapper: owner.tag === Tag.memoWrapper };
}

/** Each owner, nearest first, with the place in it that made the one before. @param {string} uid */
export function owners(uid) {
  const lineage = lookUp(uid);
  if (!lineage) return null;
  const found = [];
  /** @type {Owner} */
  let made = lineage[0];
  for (let owner = ownerOf(made); owner; owner = ownerOf(made)) {
    found.push(ownerEntry(owner, siteOf(made)));
    made = (isFiber(owner) && lineageOf(owner)?.[0]) || owner;
  }
  const parent = lineage.slice(1).find(isComponent);
  return {
    owners: found,
    topSite: siteOf(made),
    parent: parent && ownerEntry(parent, null),
    production: !isDevelopment(lineage[0]),
  };
}

/** @param {string} uid */
export function definitionName(uid) {
  const lineage = lookUp(uid);
  return lineage && plainName(lineage[0]);
}

/** The function or class of each component. One that has none gets an empty object. @param {string[]} uids */
export function definitions(uids) {
  return uids.map((uid) => {
    const definition = unwrap(lookUp(uid)?.[0].type);
    return typeof definition === 'function' ? definition : {};
  });
}
