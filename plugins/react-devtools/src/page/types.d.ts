// The parts of React's internals that the agent reads, as they are in React 17, 18 and 19.

declare global {
  /** The SDK's preview.js, which script.rs puts before the modules. */
  function preview(value: unknown, options: object): object;
}

export interface Fiber {
  tag: number;
  key: string | null;
  type: any;
  elementType: any;
  stateNode: any;
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  /** The twin that holds the previous render, or the one in progress. */
  alternate: Fiber | null;
  flags: number;
  subtreeFlags?: number;
  mode: number;
  memoizedProps: any;
  memoizedState: any;
  dependencies: { firstContext: ContextUse | null; _debugThenableState?: any } | null;
  /** Only in builds that keep timings. */
  actualDuration?: number;
  _debugOwner?: Owner | null;
  _debugSource?: { fileName: string; lineNumber: number; columnNumber?: number } | null;
  _debugStack?: Error | null;
  _debugInfo?: Partial<ServerComponent>[] | null;
  _debugHookTypes?: string[] | null;
}

export interface Root {
  current: Fiber;
  containerInfo: any;
  tag: number;
  pendingLanes: number;
  suspendedLanes: number;
  effectDuration?: number;
  passiveEffectDuration?: number;
  _debugRootType?: string;
}

export interface ServerComponent {
  name: string;
  env?: string;
  owner?: Owner | null;
  debugStack?: Error | null;
}

export type Owner = Fiber | ServerComponent;

export interface ContextUse {
  context: any;
  next: ContextUse | null;
}

/** One link of a function component's list of hook states. */
export interface Slot {
  memoizedState: any;
  queue: any;
  next: Slot | null;
}

/** Where JSX was written: a place in the original file, or the top of a stack. */
export interface Site {
  source?: { file: string; line: number; column: number };
  stack?: string;
}

/** A provider above a fiber, as one commit left it. */
export interface Provider {
  fiber: Fiber;
  before: unknown;
  after: unknown;
  outer: Provider | null;
}

/** What stood in a mounted fiber's place. */
export interface Displaced {
  type: any;
  key: string | null;
  props: any;
}

/** What a commit changed about a fiber, before anything is compared. */
export interface Render {
  fiber: Fiber;
  type: any;
  props: any;
  state: any;
  contexts: ContextUse | null;
  mounted: boolean;
  oldProps: any;
  oldState: any;
  displaced: Displaced | undefined;
  /** The nearest ancestor that rendered. */
  above: Render | null;
  providers: Provider | null;
  actual: number;
  self: number;
  group: Group | null;
}

/** One reason for a render. `Reason` in profile/trace.rs explains the fields. */
export interface Reason {
  kind: 'mount' | 'props' | 'context' | 'state' | 'parent' | 'forced';
  name?: string;
  change?: string;
}

/** Renders of one component for the same reasons. */
export interface Group {
  name: string;
  type: string;
  memo: boolean;
  reasons: (Reason & { origin?: { owner: string | null; site: Site | null } })[];
  count: number;
  time: number;
  owner: string | null;
  site: Site | null;
  /** The component whose own update led to these renders. */
  trigger: string | null;
  example: Fiber;
}

export interface Commit {
  at: number;
  priority: number | null;
  render: number | null;
  layout: number | null;
  passive: number | null;
  /** Fills `pending`, unless that has been done. */
  collect: () => void;
  /** Waiting to be compared. */
  pending: Render[];
  components: { fiber: Fiber; group: Group; actual: number; self: number }[];
}

export interface Trace {
  name: string;
  startedAt: number;
  commits: Commit[];
  groups: Map<string, Group>;
  renders: number;
  /** Whether recording ended at its limit. */
  full: boolean;
}
