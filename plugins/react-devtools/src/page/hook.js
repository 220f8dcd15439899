/**
 * Gives React a DevTools hook to announce itself to, which tells its dispatcher and each commit's priority.
 *
 * The hook goes on the prototype: the React DevTools extension, whose script runs later, gives up if
 * `window` itself has one.
 */
function installHook() {
  const NAME = '__REACT_DEVTOOLS_GLOBAL_HOOK__';
  if (NAME in window) return;
  /** @type {Map<number, unknown>} */
  const renderers = new Map();
  const roots = new Set();
  const hook = {
    renderers,
    supportsFiber: true,
    /** @param {unknown} renderer */
    inject: (renderer) => renderers.set(renderers.size + 1, renderer).size,
    getFiberRoots: () => roots,
    /** @param {number} _renderer @param {import('./types').Root} root */
    onCommitFiberRoot(_renderer, root) {
      if (root.current.child) roots.add(root);
      else roots.delete(root);
    },
    onCommitFiberUnmount() {},
  };
  Object.defineProperty(Window.prototype, NAME, { value: hook, writable: true, configurable: true });
}
