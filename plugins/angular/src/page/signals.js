/** @import { Instance, Kit, SignalGraph } from './types' */

/**
 * The signal graph of this host's component, or null if this Angular gives none.
 * @this {Element}
 * @param {Kit} kit
 */
function signals(kit) {
  const { ng, show, nameOf, isService, signalNodeIn } = kit;
  const [MOST_NODES, MOST_HOLDERS, FOREIGN] = [50, 200, '\0'];
  if (!ng.ɵgetSignalGraph) return null;
  const instance = /** @type {Instance} */ (ng.getComponent(this));
  const injector = ng.getInjector(this);

  // Angular labels a node with its debug name, which only the ahead-of-time compiler sets, and without the class.
  // So for a moment each node is named after the field that holds it, in the component or in a service.
  /** @type {Map<{debugName?: string}, string | undefined>} */
  const formerNames = new Map();
  /** @param {{debugName?: string}} node @param {string} name */
  function rename(node, name) {
    if (formerNames.has(node)) return;
    formerNames.set(node, node.debugName);
    node.debugName = name;
  }
  // It also gives the effects of every other component in the same template, which are marked to be left out.
  for (const slot of Reflect.get(injector, '_lView') ?? []) {
    for (const node of slot instanceof Set ? slot : []) {
      if (node.injector && ng.ɵgetInjectorMetadata(node.injector)?.source !== this) rename(node, FOREIGN);
    }
  }
  const holders = new Set([instance]);
  for (const holder of holders) {
    for (const [field, { value }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (Object(value) !== value || value.window === value) continue;
      if (isService(value) && holders.size < MOST_HOLDERS) holders.add(value);
      const node = signalNodeIn(value);
      if (node) rename(node, holder === instance ? field : `${nameOf(holder.constructor)}.${field}`);
    }
  }
  /** @type {SignalGraph} */
  let graph;
  try {
    graph = ng.ɵgetSignalGraph(injector);
  } finally {
    formerNames.forEach((name, node) => (node.debugName = name));
  }

  /** @type {number[][]} */
  const reads = graph.nodes.map(() => []);
  for (const { consumer, producer } of graph.edges) reads[consumer].push(producer);
  const produced = new Set(reads.flat());
  const kept = new Set(
    graph.nodes.flatMap(({ label }, index) => (produced.has(index) || label === FOREIGN ? [] : index)),
  );
  for (const index of kept) reads[index].forEach((producer) => kept.add(producer));
  const places = new Map([...kept].map((index, place) => [index, place]));

  const nodes = [...kept].slice(0, MOST_NODES).map((index) => {
    const { kind, label, ...rest } = graph.nodes[index];
    // In place of a value, a computed signal may hold a symbol such as ERRORED.
    const value =
      'value' in rest ? show(typeof rest.value === 'symbol' ? `[${rest.value.description}]` : rest.value) : null;
    const name = kind === 'template' ? `<${this.localName}>` : label;
    return { kind, name, value, reads: reads[index].map((producer) => places.get(producer)) };
  });
  return { component: nameOf(instance.constructor), nodes, size: kept.size };
}
