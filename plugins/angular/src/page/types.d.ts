// What the page scripts share, and the part of Angular's `window.ng` that they use.

/** An instance of a component or a directive. */
export type Instance = Record<string, any>;

export interface Injector {
  get(token: unknown, otherwise: null, flags: { self: boolean; optional: boolean }): unknown;
}

export interface Dependency {
  token?: unknown;
  value: any;
  flags: Record<string, boolean>;
  providedIn?: Injector;
}

export interface SignalGraph {
  nodes: { kind: string; label?: string; value?: unknown }[];
  edges: { consumer: number; producer: number }[];
}

export interface Ng {
  getComponent(element: Element): Instance | null;
  getOwningComponent(element: Element): Instance | null;
  getHostElement(instance: Instance): Element;
  getDirectives(element: Element): Instance[];
  getDirectiveMetadata(instance: Instance): { inputs: Record<string, string>; outputs: Record<string, string> };
  getListeners(element: Element): { name: string }[];
  getInjector(element: Element): Injector;
  isSignal(value: unknown): boolean;
  ɵgetSignalGraph?(injector: Injector): SignalGraph;
  ɵsetProfiler(listener: ((event: number, subject: any, code: any) => void) | null): (() => void) | undefined;
  ɵgetInjectorResolutionPath(injector: Injector): Injector[];
  ɵgetInjectorMetadata(injector: Injector): { type: string; source: any } | null;
  ɵgetInjectorProviders(injector: Injector): { token: unknown; provider: any; isViewProvider?: boolean }[];
  ɵgetDependenciesFromInjectable(injector: Injector, token: unknown): { dependencies: Dependency[] };
}

/** The SDK's `preview` and `outline`. */
export type Preview = (value: unknown, options: object) => object;
export type Outline = <Node>(
  roots: Node[],
  options: { childrenOf(node: Node): Node[]; nameOf(node: Node): string; search: string | null },
) => { lines: string[]; nodes: Node[]; notes: string[] };

export interface Kit {
  ng: Ng;
  outline: Outline;
  /** Previews a value, opening Angular's boxes and naming its machinery. */
  show(value: unknown, options?: { path?: string[]; offset?: number; wholeLevels?: number }): object;
  /** The name of a class or of another injection token. */
  nameOf(token: any): string;
  /** As `Class` in which.rs. */
  classFacts(type: any): { name: string; source: string | null };
  isService(value: any): boolean;
  /** Whether every element can give it, as with `ElementRef`. */
  isEverywhere(token: any): boolean;
  /** The node in the signal graph behind a signal or an effect. */
  signalNodeIn(value: any): { debugName?: string } | undefined;
  /** The nearest elements below that pass the test, looking through open shadow roots. */
  nearestBelow(parent: Element, test: (element: Element) => boolean): Element[];
  hostOf(node: Node | null): Element | null;
}
