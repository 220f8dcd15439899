/** @import { Instance, Kit } from './types' */

/**
 * This component's values, and where it stands.
 * @this {Instance}
 * @param {Kit} kit
 * @param {string[]} path
 * @param {number} offset
 */
function component(kit, path, offset) {
  const { show, nameOf, idOf, isDevelopment } = kit;
  const MOST_PARENTS = 12;

  /** Getters, so that a value that throws when read costs only itself. @param {any} source @param {(string | symbol)[]} keys */
  function viewOf(source, keys) {
    const getters = keys.map((key) => [String(key), { enumerable: true, get: () => source[key] }]);
    return Object.defineProperties({}, Object.fromEntries(getters));
  }

  // `<script setup>` also exposes its functions and the components that it imports.
  const bindings = Object.entries(Object.getOwnPropertyDescriptors(this.setupState));
  const state = bindings.filter(([, { value, enumerable }]) => {
    const isComponent =
      Object(value) === value && ['render', 'setup', '__file'].some((key) => Object.hasOwn(value, key));
    return enumerable && typeof value !== 'function' && !isComponent;
  });
  const { inject = [], computed = {} } = this.proxy?.$options ?? {};
  const parts = {
    props: this.props,
    attrs: this.attrs === this.props ? {} : { ...this.attrs },
    setup: viewOf(
      this.setupState,
      state.map(([key]) => key),
    ),
    data: this.data,
    computed: viewOf(this.proxy, Object.keys(computed)),
    injected: viewOf(this.proxy, Array.isArray(inject) ? inject : Object.keys(inject)),
    provides: this.provides === this.parent?.provides ? {} : viewOf(this.provides, Reflect.ownKeys(this.provides)),
  };
  const values = Object.fromEntries(Object.entries(parts).filter(([, part]) => Object.keys(part).length > 0));
  const about = { component: nameOf(this), id: idOf(this) };
  if (path.length > 0) return { about, values: show(values, { path, offset }) };

  const parents = [];
  for (let each = this.parent; each; each = each.parent) parents.push(each);
  const named = parents.slice(0, MOST_PARENTS).map((each) => `${nameOf(each)} ${idOf(each)}`);
  if (parents.length > MOST_PARENTS) named.push(`${parents.length - MOST_PARENTS} more`);
  const build = isDevelopment(this) ? 'This setup' : 'In a production build, this setup';
  const isClosed = this.type.setup && bindings.length === 0;
  const note = isClosed ? `${build} exposes nothing, so any state that it keeps cannot be read.` : undefined;
  return {
    about: { ...about, file: this.type.__file, parents: named, note },
    values: show(values, { wholeLevels: 2 }),
  };
}
