// What a fiber is, what it is called, and how to move between fibers.

/** @import { Fiber, Owner, Root, ServerComponent } from './types' */

export const Tag = {
  function: 0,
  class: 1,
  root: 3,
  portal: 4,
  provider: 10,
  forwardRef: 11,
  suspense: 13,
  memoWrapper: 14,
  memo: 15,
  offscreen: 22,
};

/** @type {Record<number, [type: string, name?: string]>} */
const KINDS = {
  0: ['function'],
  1: ['class'],
  2: ['function'],
  3: ['root'],
  4: ['portal'],
  5: ['host'],
  6: ['text'],
  7: ['fragment', 'Fragment'],
  8: ['mode'],
  9: ['context'],
  10: ['context'],
  11: ['forwardRef'],
  12: ['profiler', 'Profiler'],
  13: ['suspense', 'Suspense'],
  14: ['memo'],
  15: ['memo'],
  16: ['lazy', 'Lazy'],
  17: ['class'],
  18: ['dehydrated'],
  19: ['suspenseList', 'SuspenseList'],
  21: ['scope', 'Scope'],
  22: ['offscreen', 'Offscreen'],
  23: ['offscreen', 'Offscreen'],
  24: ['cache', 'Cache'],
  26: ['host'],
  27: ['host'],
  28: ['function'],
  29: ['throw', 'Error'],
  30: ['viewTransition', 'ViewTransition'],
  31: ['activity', 'Activity'],
};

/** @param {Fiber} fiber */
export const typeOf = (fiber) => KINDS[fiber.tag]?.[0] ?? 'unknown';

/** Whether it runs a function of the app's that may call hooks. @param {Fiber} fiber */
export const hasHooks = ({ tag }) => tag === Tag.function || tag === Tag.forwardRef || tag === Tag.memo;

/** Whether it runs the app's code. @param {Fiber} fiber */
export const isComponent = (fiber) => hasHooks(fiber) || fiber.tag === Tag.class;

/** @param {Owner} owner @returns {owner is Fiber} */
export const isFiber = (owner) => 'tag' in owner;

/** @param {Owner} owner */
export const ownerOf = (owner) => (isFiber(owner) ? owner._debugOwner : owner.owner) ?? null;

/** @param {Fiber} fiber */
export const isDevelopment = (fiber) => '_debugOwner' in fiber;

/** The fiber that stands for the JSX: a memo with its own comparison has one above the component's. @param {Fiber} fiber */
export const elementFiber = (fiber) => (fiber.return?.tag === Tag.memoWrapper ? fiber.return : fiber);

/** The context of a provider or consumer. @param {Fiber} fiber */
export const contextOf = ({ type }) => type._context ?? type;

/** @param {any} context */
export const contextName = (context) => String(context.displayName || 'Context');

/** The function or class inside any `memo` and `forwardRef`. @param {any} type @returns {any} */
export const unwrap = (type) => (typeof type === 'object' && type ? unwrap(type.render ?? type.type) : type);

/** @param {any} type @returns {string} */
function givenName(type) {
  const name =
    type?.displayName || (typeof type === 'object' && type ? givenName(type.render ?? type.type) : type?.name);
  return typeof name === 'string' ? name : '';
}

/** The name that the app's author knows, without `Memo(…)`. @param {Owner} owner */
export function plainName(owner) {
  if (!isFiber(owner)) return owner.name;
  if (!isComponent(owner) && owner.tag !== Tag.memoWrapper) return nameOf(owner);
  return (owner.tag === Tag.memo && owner.elementType?.displayName) || givenName(owner.type) || 'Anonymous';
}

/** The name that React DevTools shows. @param {Fiber} fiber @returns {string} */
export function nameOf(fiber) {
  const { tag, type } = fiber;
  switch (typeOf(fiber)) {
    case 'host':
      return String(type);
    case 'function':
    case 'class':
      return plainName(fiber);
    case 'forwardRef':
      return type.displayName || `ForwardRef(${plainName(fiber)})`;
    case 'memo':
      return (tag === Tag.memo ? fiber.elementType : type)?.displayName || `Memo(${plainName(fiber)})`;
    case 'context':
      return `${contextName(contextOf(fiber))}.${tag === Tag.provider ? 'Provider' : 'Consumer'}`;
    case 'root':
      return fiber.stateNode._debugRootType ?? (fiber.stateNode.tag === 0 ? 'render()' : 'createRoot()');
    default:
      return KINDS[tag]?.[1] ?? 'Unknown';
  }
}

/** The Server Components that returned this fiber, outermost first. @param {Fiber} fiber */
export function serverComponentsOf({ _debugInfo: info }) {
  return /** @type {ServerComponent[]} */ (info?.filter(({ name }) => typeof name === 'string') ?? []);
}

/**
 * Visits a fiber and its descendants in order, except below those for which `visit` gives false.
 * @param {Fiber} start
 * @param {(fiber: Fiber, depth: number) => boolean | void} visit
 */
export function walk(start, visit) {
  // `return` may lead into the stale tree, so the way back is remembered.
  const above = [];
  for (let fiber = start; ;) {
    if (visit(fiber, above.length) !== false && fiber.child) {
      above.push(fiber);
      fiber = fiber.child;
      continue;
    }
    while (above.length > 0 && !fiber.sibling) fiber = /** @type {Fiber} */ (above.pop());
    if (above.length === 0) return;
    fiber = /** @type {Fiber} */ (fiber.sibling);
  }
}

/** @param {Fiber} fiber @returns {Root | null} */
export function rootOf(fiber) {
  while (fiber.return) fiber = fiber.return;
  return fiber.tag === Tag.root ? fiber.stateNode : null;
}

/**
 * The committed twin of a fiber, followed by its ancestors. Null once it is unmounted.
 * @param {Fiber} fiber
 */
export function lineageOf(fiber) {
  const root = rootOf(fiber);
  if (!root) return null;
  const path = [];
  for (let at = fiber; at.return; at = at.return) path.push(at);
  const lineage = [root.current];
  for (const wanted of path.reverse()) {
    let child = lineage[lineage.length - 1].child;
    while (child && child !== wanted && child !== wanted.alternate) child = child.sibling;
    if (!child) return null;
    lineage.push(child);
  }
  return lineage.reverse();
}
