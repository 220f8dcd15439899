// Reading a component's hooks: its function is called again with a dispatcher that only takes notes.

import { swapDispatcher } from './dispatcher.js';
import { Tag, contextOf, unwrap } from './fibers.js';
import { hookSlots } from './slots.js';

/** @import { Fiber, Slot } from './types' */
/** @typedef {{name: string, counted: boolean, value: unknown, callers: [name: string, site: string][]}} HookCall */

const STILL_LOADING = Symbol('a promise given to use() is pending');

/** The functions between the component and the hook that is being called, outermost first. @returns {HookCall['callers']} */
function hookCallers() {
  const V8Error = /** @type {any} */ (Error);
  const { prepareStackTrace, stackTraceLimit } = V8Error;
  Object.assign(Error, { stackTraceLimit: 200, prepareStackTrace: (/** @type {any[]} */ ...given) => given[1] });
  const frames = /** @type {any[]} */ (V8Error().stack);
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  // Above the app's frames lie this function, `note`, the dispatcher's method and React's own export.
  const own = frames
    .slice(
      4,
      frames.findIndex((frame) => frame.getFunctionName() === callComponent.name),
    )
    .reverse();
  return own.slice(1).map((frame, caller) => [frame.getFunctionName() ?? '', String(own[caller].getPosition())]);
}

/** @param {Fiber & {ref?: unknown}} fiber */
function callComponent({ tag, type, memoizedProps, ref }) {
  const props = { ...memoizedProps };
  for (const [key, value] of Object.entries(type.defaultProps ?? {})) if (props[key] === undefined) props[key] = value;
  if (tag === Tag.forwardRef) delete props.ref;
  unwrap(type)(props, tag === Tag.forwardRef ? ref : undefined);
}

/**
 * A dispatcher that answers from the committed state. Setters and refs are inert while `replay.running`,
 * and real afterwards, because a component may hand them to code that outlives the render.
 * @param {Fiber[]} lineage
 * @param {{running: boolean, calls: HookCall[]}} replay
 */
function noteTaker(lineage, replay) {
  /** @type {Slot | null} */
  let next = lineage[0].memoizedState;
  let promises = 0;

  const take = () => {
    if (!next) throw new Error('the component called more hooks than when it rendered');
    const slot = next;
    next = slot.next;
    return slot;
  };
  /** @template T @param {string} name @param {T} value */
  const note = (name, value, counted = true) => (
    replay.calls.push({ name, counted, value, callers: hookCallers() }),
    value
  );
  /** @param {Function} real @returns {(...given: unknown[]) => unknown} */
  const inert =
    (real) =>
    (...given) =>
      replay.running ? undefined : real(...given);
  /** @param {any} context */
  const readContext = (context) => {
    const wanted = context._context ?? context;
    const provider = lineage.find((fiber) => fiber.tag === Tag.provider && contextOf(fiber) === wanted);
    return provider ? provider.memoizedProps.value : wanted._currentValue;
  };
  /** @param {any} promise */
  const resolved = (promise) => {
    if (typeof promise?.then !== 'function') return promise;
    if (promise.status === 'fulfilled') return promise.value;
    throw promise.status === 'rejected' ? promise.reason : STILL_LOADING;
  };
  /** @param {string} name */
  const state = (name) => () => {
    const { memoizedState, queue } = take();
    return [note(name, memoizedState), inert(queue.dispatch)];
  };
  /** @param {string} name */
  const effect = (name) => (/** @type {unknown} */ create) => void (take(), note(name, create));
  const useActionState = () => {
    const [result, pending, action] = [take(), take(), take()];
    return [note('ActionState', resolved(result.memoizedState)), pending.memoizedState, inert(action.queue.dispatch)];
  };

  return {
    readContext,
    useState: state('State'),
    useReducer: state('Reducer'),
    useOptimistic: state('Optimistic'),
    useEffect: effect('Effect'),
    useLayoutEffect: effect('LayoutEffect'),
    useInsertionEffect: effect('InsertionEffect'),
    useActionState,
    useFormState: useActionState,
    useMemo: () => note('Memo', take().memoizedState[0]),
    useCallback: () => note('Callback', take().memoizedState[0]),
    useId: () => note('Id', take().memoizedState),
    useDeferredValue: () => note('DeferredValue', take().memoizedState),
    useCacheRefresh: () => inert(note('CacheRefresh', take().memoizedState)),
    useEffectEvent: () => inert(note('EffectEvent', take().memoizedState.impl)),
    useImperativeHandle: (/** @type {any} */ ref) => void (take(), note('ImperativeHandle', ref?.current)),
    useContext: (/** @type {any} */ context) => note(context.displayName || 'Context', readContext(context), false),
    useMemoCache: (/** @type {number} */ size) => Array(size).fill(Symbol.for('react.memo_cache_sentinel')),
    /** @param {unknown} value @param {(value: unknown) => unknown} [format] */
    useDebugValue: (value, format) => void note('DebugValue', format ? format(value) : value, false),
    useSyncExternalStore: () => note('SyncExternalStore', [take(), take()][0].memoizedState),
    useTransition: () => [note('Transition', take().memoizedState !== false), inert(take().memoizedState)],
    useRef() {
      const real = take().memoizedState;
      let shadow = note('Ref', real.current);
      return {
        get current() {
          return replay.running ? shadow : real.current;
        },
        set current(value) {
          if (replay.running) shadow = value;
          else real.current = value;
        },
      };
    },
    useHostTransitionStatus() {
      const form = lineage.find((fiber) => fiber.type === 'form')?.memoizedState?.memoizedState;
      return note('FormStatus', form ?? { pending: false, data: null, method: null, action: null }, false);
    },
    /** @param {any} usable */
    use(usable) {
      if (typeof usable?.then !== 'function') return note(usable.displayName || 'Context', readContext(usable), false);
      // A promise made while rendering is new now; development builds remember the one that was used.
      const used = lineage[0].dependencies?._debugThenableState?.thenables?.[promises++];
      return note('Use', resolved(used ?? usable), false);
    },
  };
}

/** The hooks that a component calls, in order. It throws what the component throws. @param {Fiber[]} lineage */
export function replayHooks(lineage) {
  const replay = { running: true, calls: /** @type {HookCall[]} */ ([]) };
  const restoreDispatcher = swapDispatcher(noteTaker(lineage, replay));
  const speakers = Object.entries(console).filter(([, value]) => typeof value === 'function');
  for (const [name] of speakers) Reflect.set(console, name, () => {});
  try {
    callComponent(lineage[0]);
  } catch (error) {
    if (error !== STILL_LOADING) throw error;
  } finally {
    replay.running = false;
    restoreDispatcher();
    for (const [name, speaker] of speakers) Reflect.set(console, name, speaker);
  }
  return replay.calls;
}

/** What the slots alone tell, for when no dispatcher can be found. @param {Fiber} fiber @returns {HookCall[]} */
export function storedHooks(fiber) {
  return hookSlots(fiber.memoizedState).map(({ name, slot: { memoizedState: state } }) => {
    const value = { Memo: state?.[0], Ref: state?.current, Effect: state?.create }[name] ?? state;
    return { name, counted: true, value, callers: [] };
  });
}
