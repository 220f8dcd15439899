// The shapes that `selector/` sends, and the helpers of `reading.js`.

type Tagged<Variants> = { [Kind in keyof Variants]: { kind: Kind; of: Variants[Kind] } }[keyof Variants];

type WantedText = Tagged<{ part: string; whole: string; own: string; pattern: [string, string] }>;

interface CssCompound {
  combinator: string;
  css: string;
  tests: CssTest[];
}

type CssTest = Tagged<{
  is: CssCompound[][];
  not: CssCompound[][];
  has: CssCompound[][];
  light: CssCompound[][];
  nthMatch: [CssCompound[][], number];
  text: WantedText;
  hasText: WantedText;
  visible: undefined;
  scope: undefined;
}>;

type SelectorPart =
  | Tagged<{
      css: CssCompound[][];
      xpath: string;
      text: WantedText;
      label: WantedText;
      attribute: [string[], WantedText];
      role: number;
      nth: number;
      visible: boolean;
      hasText: [WantedText, boolean];
    }>
  | { kind: 'has'; of: [SelectorPart[], boolean] }
  | { kind: 'and' | 'or' | 'chain'; of: SelectorPart[] };

type SearchRoot = Document | Element | ShadowRoot;

interface Reading {
  tidy(text: string): string;
  /** All the text in a node and its shadow tree, shown or not. */
  textIn(node: Node): string;
  fits(text: string, wanted: WantedText): boolean;
  /** Whether an element has that text, and no child of it has it all. */
  isInnermostWith(element: Element, wanted: WantedText): boolean;
  isVisible(element: Element): boolean;
  parentOf(node: Node): Element | null;
  /** The elements below a root: those of its own tree, and then those of each open shadow tree. */
  below(root: SearchRoot): Element[];
  inOrder(elements: Element[]): Element[];
  /** The control that an element stands for, as a label or as a part of it. */
  controlFor(element: Element): HTMLInputElement;
}
