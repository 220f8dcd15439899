// What the page scripts share, and the part of Vue's internals that they read.

export interface VNode {
  props: Record<string, unknown> | null;
  children: unknown;
  el: Node | null;
  component: Instance | null;
  /** The component whose template made it. */
  ctx: Instance | null;
  suspense: { activeBranch: VNode | null } | null;
}

/** A reactive value's list of subscribers. Its version goes up with each change. */
export interface Dep {
  version: number;
  key?: unknown;
  computed?: Subscriber;
}

export interface Trigger {
  target?: any;
  key?: unknown;
  type?: string;
  oldValue?: unknown;
  newValue?: unknown;
}

/** A render effect or a computed ref. */
export interface Subscriber {
  fn: () => unknown;
  deps?: Link;
  onTrigger?: (event: Trigger) => void;
}

export interface Link {
  dep?: Dep;
  nextDep?: Link;
}

export interface Instance {
  type: any;
  parent: Instance | null;
  vnode: VNode;
  /** Set while a parent's update causes this one's. */
  next: VNode | null;
  subTree: VNode | null;
  effect: Subscriber | null;
  proxy: any;
  appContext: { components: object };
  components: object | null;
  emitsOptions: object | null;
  isUnmounted: boolean;
  props: object;
  attrs: object;
  data: object;
  setupState: object;
  provides: object;
}

/** The SDK's `preview` and `outline`. */
export type Preview = (value: unknown, options: object) => { copy?: unknown };
export type Outline = <Node>(
  roots: Node[],
  options: { childrenOf(node: Node): Node[]; nameOf(node: Node): string; search: string | null },
) => { lines: string[]; nodes: Node[]; notes: string[] };

export interface Kit {
  outline: Outline;
  /** Previews a value, opening refs and naming components. */
  show(value: unknown, options?: { path?: string[]; offset?: number; wholeLevels?: number }): { copy?: unknown };
  /** The object behind a reactive proxy. */
  rawOf(value: any): any;
  roots(): Instance[];
  build(): { version: string; development: boolean } | null;
  isDevelopment(instance: Instance): boolean;
  /** A component's own nodes, without those inside its children. */
  vnodesOf(instance: Instance): VNode[];
  childrenOf(instance: Instance): Instance[];
  nameOf(instance: Instance): string;
  idOf(instance: Instance): string;
  withId(id: string): Instance | null;
}

/** Why one component updated. */
export interface Cause {
  kind: string;
  /** The reactive object or the ref that changed. */
  holder?: object;
  key?: unknown;
  through?: Subscriber;
  values?: unknown[];
}

export interface Causes {
  /** Starts listening to what a component reads. */
  watch(instance: Instance): void;
  /** To be called before an update. What it gives is to be called after. */
  around(instance: Instance): () => Cause[];
  /** The keys that lead from a component's state, or an ancestor's, to an object. */
  pathOf(instance: Instance, target: object): string[] | undefined;
  release(): void;
}

export interface ReportedCause {
  kind: string;
  path: string[];
  through?: string;
  count: number;
  /** Whether a new object or function took the place of one that shows the same. */
  isLookAlike: boolean;
  /** The name, if what changed is the `value` of a `{name, value}` pair. */
  pairName: string | null;
  values?: { copy?: unknown }[];
}

export interface Recording {
  components: {
    name: string;
    id: string;
    file?: string;
    updates: number;
    instances: number;
    time: number;
    causes: ReportedCause[];
    moreCauses: boolean;
  }[];
  unlisted: number;
  updates: number;
  mounts: number;
  time: number;
  unwatched: number;
  settled: boolean;
}
