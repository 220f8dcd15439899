/** @import { Instance, Kit } from './types' */

/**
 * The component whose template holds this element, or else the nearest element around it.
 * @this {Element}
 * @param {Kit} kit
 * @returns {Instance | null}
 */
function locate(kit) {
  const { roots, vnodesOf } = kit;
  // Only a development build links an element to its node.
  const linked = Reflect.get(this, '__vnode')?.ctx;
  if (linked) return linked;

  /** @type {Map<unknown, Instance>} */
  const owners = new Map();
  const instances = roots();
  for (const root of instances) owners.set(root.vnode.el?.parentNode, root);
  for (const instance of instances) {
    for (const { component, el, ctx } of vnodesOf(instance)) {
      if (component) instances.push(component);
      else if (el) owners.set(el, ctx ?? instance);
    }
  }
  for (let /** @type {any} */ node = this; node; node = node.parentNode ?? node.host) {
    const owner = owners.get(node);
    if (owner) return owner;
  }
  return null;
}
