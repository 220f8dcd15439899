// Names such as `r5` for fibers. Each document of a tab has a range of its own, so that a uid from
// another frame, or from before a reload, never finds the wrong component.

import { lineageOf } from './fibers.js';

/** @import { Fiber } from './types' */

const UIDS_PER_DOCUMENT = 1_000_000;

/** @type {WeakMap<Fiber, string>} */
const uids = new WeakMap();
/** @type {WeakRef<Fiber>[]} */
const named = [];
let firstUid = 0;

/** @param {number} documentNumber */
export function takeUidRange(documentNumber) {
  firstUid = documentNumber * UIDS_PER_DOCUMENT;
}

/** Both twins of a fiber get the same uid. @param {Fiber} fiber */
export function uidOf(fiber) {
  let uid = uids.get(fiber) ?? (fiber.alternate && uids.get(fiber.alternate));
  if (!uid) {
    if (named.length === UIDS_PER_DOCUMENT) throw new Error('this document has used up its uids; reload it');
    uid = `r${firstUid + named.push(new WeakRef(fiber)) - 1}`;
    uids.set(fiber, uid);
  }
  return uid;
}

/** The mounted fiber with that uid, followed by its ancestors. @param {string} uid */
export function lookUp(uid) {
  const fiber = named[Number(uid.slice(1)) - firstUid]?.deref();
  return fiber && uids.get(fiber) === uid ? lineageOf(fiber) : null;
}
