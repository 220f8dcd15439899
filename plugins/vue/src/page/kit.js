/** @import { Instance, Kit, Outline, Preview, VNode } from './types' */

/**
 * Makes what each of this pack's scripts is given first.
 * @param {Preview} preview
 * @param {Outline} outline
 * @returns {Kit}
 */
function kit(preview, outline) {
  /** @returns {Generator<any>} The nodes that apps are mounted in. */
  function* containers() {
    /** @type {(Document | ShadowRoot)[]} */
    const trees = [document];
    for (const tree of trees) {
      for (const element of tree.querySelectorAll('*')) {
        if (isContainer(element)) yield element;
        if (element.shadowRoot) trees.push(element.shadowRoot);
      }
      // A custom element made with Vue renders into its shadow root.
      if (isContainer(tree)) yield tree;
    }
  }

  /** @param {any} node */
  const isContainer = (node) => node.__vue_app__ && node._vnode?.component;

  /** @type {Kit['isDevelopment']} */
  const isDevelopment = (instance) => 'onTrack' in Object(instance.effect);

  /** @type {Kit['build']} */
  function build() {
    const [first] = containers();
    return first
      ? { version: String(first.__vue_app__.version), development: isDevelopment(first._vnode.component) }
      : null;
  }

  /** @type {Kit['vnodesOf']} */
  function vnodesOf(instance) {
    /** @type {VNode[]} */
    const found = [];
    /** @param {any} vnode */
    function visit(vnode) {
      if (!vnode?.__v_isVNode) return;
      found.push(vnode);
      if (vnode.suspense) visit(vnode.suspense.activeBranch);
      else if (!vnode.component && Array.isArray(vnode.children)) vnode.children.forEach(visit);
    }
    visit(instance.subTree);
    return found;
  }

  /** @type {Kit['nameOf']} */
  function nameOf({ type, parent, appContext }) {
    const declared = type.displayName || type.name || type.__name || type.__file?.match(/([^/\\]+)\.\w+$/)?.[1];
    if (declared) return String(declared);
    const registered = Object.entries({ ...appContext.components, ...parent?.components });
    return registered.find(([, each]) => each === type)?.[0] ?? (parent ? 'Anonymous' : 'App');
  }

  /**
   * Ids end in letters drawn for each document, so one from another frame, or from before a reload, finds nothing.
   * @returns {{letters: string, numbers: WeakMap<Instance, number>, named: WeakRef<Instance>[]}}
   */
  function ids() {
    const key = Symbol.for('tabscope.vue.ids');
    if (!(key in window)) {
      const letters = String.fromCharCode(...crypto.getRandomValues(new Uint8Array(3)).map((byte) => 97 + (byte % 26)));
      Object.defineProperty(window, key, { value: { letters, numbers: new WeakMap(), named: [] } });
    }
    return Reflect.get(window, key);
  }

  /** @type {Kit['idOf']} */
  function idOf(instance) {
    const { letters, numbers, named } = ids();
    if (!numbers.has(instance)) numbers.set(instance, named.push(new WeakRef(instance)));
    return `v${numbers.get(instance)}${letters}`;
  }

  /** @type {Kit['withId']} */
  function withId(id) {
    const instance = ids().named[parseInt(id.slice(1), 10) - 1]?.deref();
    return instance && !instance.isUnmounted && idOf(instance) === id ? instance : null;
  }

  /** @type {Kit['rawOf']} */
  const rawOf = (value) => (value?.__v_raw ? rawOf(value.__v_raw) : value);

  /** A component's proxy warns about each key that it lacks, so it is recognised first. @param {any} value @returns {unknown} */
  function unwrap(value) {
    if (typeof value !== 'object' || value === null) return value;
    if (Object.getOwnPropertyDescriptor(value, 'window')) return value;
    if (value.$?.vnode) return `[component ${nameOf(value.$)}]`;
    if (value.__v_isVNode) return '[vnode]';
    return value.__v_isRef ? unwrap(value.value) : rawOf(value);
  }

  return {
    outline,
    rawOf,
    build,
    isDevelopment,
    vnodesOf,
    nameOf,
    idOf,
    withId,
    show: (value, options) => preview(value, { ...options, unwrap }),
    roots: () => Array.from(containers(), (container) => container._vnode.component),
    childrenOf: (instance) => vnodesOf(instance).flatMap(({ component }) => component ?? []),
  };
}
