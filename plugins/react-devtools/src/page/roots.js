// Finding React in a document that was not prepared for it, by the keys that it leaves on DOM nodes.

import { rootOf } from './fibers.js';

/** @import { Fiber, Root } from './types' */

/** @returns {any} */
export const devtoolsHook = () => Reflect.get(window, '__REACT_DEVTOOLS_GLOBAL_HOOK__');

/** @param {Node} node @param {string} prefix */
const keyOn = (node, prefix) => Object.keys(node).find((key) => key.startsWith(prefix));

/** Either twin of the fiber that rendered a node. @param {Node} node @returns {Fiber | undefined} */
export const fiberOf = (node) => Reflect.get(node, keyOn(node, '__reactFiber$') ?? '');

/** The document whose agent answers for a root. Renderers such as canvas ones have none. @param {Root} root */
export const homeOf = ({ containerInfo: container }) =>
  container?.nodeType ? (container.ownerDocument ?? container) : document;

/** The mounted roots of this document. */
export function findRoots() {
  /** @type {Set<Root | null>} */
  const roots = new Set();
  /** @type {(Document | ShadowRoot)[]} */
  const regions = [document];

  /** @param {any} node */
  const addContainer = (node) => roots.add(node[keyOn(node, '__reactContainer$') ?? '']?.stateNode ?? null);

  // Listing a node's keys is slow, so it is done only where one renderer's elements end or begin.
  /** @param {any} parent @param {string | undefined} fiberKey */
  function scan(parent, fiberKey) {
    let foreign = !fiberKey;
    for (let node = parent.firstElementChild; node; node = node.nextElementSibling) {
      let key = fiberKey;
      if (!key || !node[key]) {
        foreign = true;
        key = keyOn(node, '__reactFiber$');
        // A portal shows a root whose own container is elsewhere.
        if (key) roots.add(rootOf(node[key]));
      }
      if (node.shadowRoot) regions.push(node.shadowRoot);
      if (node.firstElementChild) scan(node, key);
      else if (!key) addContainer(node);
      // One copy of React may render into its own element, and the children then have the same key.
      if (key && node[containerKey(key)]) addContainer(node);
    }
    if (foreign) addContainer(parent);
  }

  for (const region of regions) scan(region, undefined);
  const hook = devtoolsHook();
  for (const id of hook?.renderers?.keys?.() ?? []) for (const root of hook.getFiberRoots?.(id) ?? []) roots.add(root);
  return /** @type {Root[]} */ ([...roots].filter((root) => root?.current.child && homeOf(root) === document));
}

/** @type {Record<string, string>} */
const containerKeys = {};

/** @param {string} fiberKey */
const containerKey = (fiberKey) => (containerKeys[fiberKey] ??= fiberKey.replace('Fiber', 'Container'));
