/** An element's start tag in brief, and its text. */
type Described = [tag: string, text: string];

/** What `dom.js` gives to the other scripts as their first argument. */
interface Dom {
  lineage(node: Node): Element[];
  roots(): (Document | ShadowRoot)[];
  focused(): Element | null;
  textOf(node: Node): string;
  describe(element: Element): Described;
  controlOf(element: Element): Element;
  isControl(element: Element): boolean;
  isDisabled(element: Element): boolean;
  sortOf(element: Element): 'text' | 'select' | 'file' | '';
  hitAt(element: Element, x: number, y: number): Element | null;
  belongsTo(node: Node, element: Element): boolean;
  nextFrame(): Promise<void>;
  /** Gives the page a frame and a task in which to react, and longer if it sets a timer. */
  settle(): Promise<void>;
}

declare function tabscopeSignal(payload: string): void;
declare var scheduler: { postTask(task: () => void, options: { priority: string }): void };
/** The watch that is running in this document. */
declare var watching: { end(): void; stop(): void } | undefined;
/** The wait that began with the last input to a field. */
declare var settling: Promise<void> | undefined;
/** The latest action in this document, with the nodes that its receipt said were shown. */
declare var acted: { mark: number; element: Element | null; state: Record<string, unknown>; text?: string | null; shown: Node[] } | undefined;

/** One call in a Playwright locator. */
interface LocatorStep {
  call: string;
  role?: string;
  text?: string;
  exact?: boolean;
}
/** Ends the guard on the field that was last focused, which no text may have come to use up. */
declare var typing: AbortController | undefined;
