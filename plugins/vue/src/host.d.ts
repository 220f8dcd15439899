// What this pack imports: the part of wit/pack.wit that it uses, and page scripts as text.
// A function whose result is a failure throws an error that has the failure as its `payload`.

declare module 'tabscope:pack/browser@0.1.0' {
  export interface Failure {
    kind: string;
    message: string;
    next?: string | null;
  }
  export class Tab {
    send(batch: string): ({ tag: 'ok'; val: string } | { tag: 'err'; val: Failure })[];
    perform(operation: string): string;
  }
  export function attach(choice: string): [Tab, string];
}

declare module 'tabscope:pack/runtime@0.1.0' {
  export function sleep(milliseconds: number): void;
}

declare module 'tabscope:pack/secrets@0.1.0' {
  export function mask(texts: string[]): string[];
}

declare module 'tabscope:pack/tools@0.1.0' {
  export function call(tool: string, args: string): unknown;
}

declare module '*?text' {
  const text: string;
  export default text;
}
