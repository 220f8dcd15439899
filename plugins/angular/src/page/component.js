/** @import { Instance, Kit } from './types' */

/**
 * The values of this host's component, and of the directives on the host.
 * @this {Element}
 * @param {Kit} kit
 * @param {string[]} path
 * @param {number} offset
 */
function component(kit, path, offset) {
  const { ng, show, nameOf } = kit;
  /** Getters, so that a field that throws when read costs only its own value. @param {Instance} instance @param {string[][]} fields */
  function viewOf(instance, fields) {
    const getters = fields.map(([name, field]) => [name, { enumerable: true, get: () => instance[field] }]);
    return Object.defineProperties({}, Object.fromEntries(getters));
  }

  /** @param {Instance} instance */
  function valuesOf(instance) {
    const { inputs, outputs } = ng.getDirectiveMetadata(instance);
    const bound = new Set([
      ...Object.values(inputs),
      ...Object.values(outputs),
      '__ngContext__',
      '__ngSimpleChanges__',
    ]);
    const state = Object.keys(instance).filter((field) => !bound.has(field));
    return {
      inputs: viewOf(instance, Object.entries(inputs)),
      state: viewOf(
        instance,
        state.map((field) => [field, field]),
      ),
    };
  }

  const instance = /** @type {Instance} */ (ng.getComponent(this));
  const type = /** @type {any} */ (instance.constructor);
  const directives = ng.getDirectives(this).map((directive) => [nameOf(directive.constructor), valuesOf(directive)]);
  const values = {
    ...valuesOf(instance),
    ...(directives.length > 0 && { directives: Object.fromEntries(directives) }),
  };
  const about = { component: nameOf(type) };
  if (path.length > 0) return { about, values: show(values, { path, offset }) };

  const fields = Object.entries(Object.getOwnPropertyDescriptors(instance));
  const details = {
    changeDetection: type.ɵcmp.onPush ? 'OnPush' : 'eager',
    outputs: Object.keys(ng.getDirectiveMetadata(instance).outputs).join(' ') || undefined,
    signals: fields.flatMap(([field, { value }]) => (ng.isSignal(value) ? field : [])).join(' ') || undefined,
  };
  return { about: { ...about, ...details }, values: show(values, { wholeLevels: 2 }) };
}
