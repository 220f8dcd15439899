// Starting and stopping a recording, and reading its commits back.

import { digest } from './digest.js';
import { isComponent, isDevelopment, plainName } from './fibers.js';
import { collectDisplaced, collectRenders } from './renders.js';
import { findRoots, homeOf } from './roots.js';
import { uidOf } from './uids.js';
import { watchHook, watchRoot } from './watch.js';

/** @import { Commit, Root, Trace } from './types' */

const [MOST_COMMITS, MOST_RENDERS, MOST_TRACES, MOST_GROUPS] = [10_000, 1_000_000, 8, 500];

/** @type {Map<string, Trace>} */
const traces = new Map();
/** @type {{trace: Trace, latest: Map<Root, Commit | null>, undo: (() => void)[], atLoad: boolean} | null} */
let recording = null;

const clock = () => performance.timeOrigin + performance.now();

/** @param {Trace} trace */
function digestAll(trace) {
  for (const commit of trace.commits) digest(trace, commit);
  // React also commits when it finds nothing to do, as after a spare Suspense retry, at moments of its own choosing.
  trace.commits = trace.commits.filter(({ components }) => components.length > 0);
}

/** @param {NonNullable<typeof recording>} into @param {Root} root */
function record({ trace, latest }, root) {
  const previous = latest.get(root);
  latest.set(root, null);
  trace.full ||= trace.commits.length >= MOST_COMMITS || trace.renders >= MOST_RENDERS;
  if (trace.full) return;
  // Effect clean-ups ran before React made the commit current, and were counted for the one before.
  const layout = root.effectDuration ?? null;
  if (previous?.layout && layout) previous.layout = Math.max(previous.layout - layout, 0);
  const [top, displaced] = [root.current, collectDisplaced(root.current)];
  /** @type {Commit} */
  const commit = {
    at: clock() - trace.startedAt,
    priority: null,
    render: root.current.actualDuration ?? null,
    layout,
    passive: layout === null ? null : 0,
    collect() {
      commit.collect = () => {};
      commit.pending = collectRenders(top, displaced);
      trace.renders += commit.pending.length;
      displaced.clear();
    },
    pending: [],
    components: [],
  };
  trace.commits.push(commit);
  latest.set(root, commit);
  // So that the commit is not slowed, reading it waits for idle time, or for the next update.
  if (root.pendingLanes !== 0) commit.collect();
  requestIdleCallback(() => digest(trace, commit), { timeout: 2_000 });
}

/** @param {NonNullable<typeof recording>} into @param {Root} root */
function follow(into, root) {
  into.latest.set(root, null);
  const unwatch = watchRoot(root, {
    committed: () => record(into, root),
    updated: () => into.latest.get(root)?.collect(),
    spent(phase, time) {
      const commit = into.latest.get(root);
      if (commit) commit[phase] = (commit[phase] ?? 0) + time;
    },
  });
  into.undo.push(unwatch);
}

/** @param {{name: string, startedAt: number | null, atLoad?: boolean}} details */
export function startRecording({ name, startedAt, atLoad = false }) {
  /** @type {Trace} */
  const trace = { name, startedAt: startedAt ?? clock(), commits: [], groups: new Map(), renders: 0, full: false };
  const started = (recording = { trace, latest: new Map(), undo: /** @type {(() => void)[]} */ ([]), atLoad });
  const listen = () => {
    const unlisten = watchHook((root, priority) => {
      if (!started.latest.has(root) && homeOf(root) === document) {
        follow(started, root);
        record(started, root);
      }
      const commit = started.latest.get(root);
      if (commit) commit.priority = priority ?? null;
    });
    started.undo.unshift(unlisten);
  };
  for (const root of findRoots()) follow(started, root);
  listen();
  // The React DevTools extension puts its own hook in place after this script has run.
  if (atLoad) document.addEventListener('readystatechange', () => recording === started && listen(), { once: true });
  return trace.startedAt;
}

/** @param {boolean} countRoots */
export function recorderStatus(countRoots) {
  const roots = [...(recording?.latest.keys() ?? [])];
  return {
    name: recording?.trace.name ?? null,
    commits: recording?.trace.commits.length ?? 0,
    busy: roots.some((root) => (root.pendingLanes & ~root.suspendedLanes) !== 0),
    roots: countRoots ? findRoots().length : roots.length,
  };
}

/** Ends the recording, and gives its components' renders, grouped. @param {boolean} discard */
export function stopRecording(discard) {
  if (!recording) return null;
  const { trace, latest, undo, atLoad } = recording;
  recording = null;
  undo.forEach((step) => step());
  if (discard) return null;
  digestAll(trace);
  traces.delete(trace.name);
  traces.set(trace.name, trace);
  if (traces.size > MOST_TRACES) traces.delete([...traces.keys()][0]);

  const groups = [...trace.groups.values()].filter(({ example }) => isComponent(example));
  groups.sort((a, b) => b.time - a.time || b.count - a.count);
  const timed = trace.commits.some(({ render }) => render !== null);
  return {
    name: trace.name,
    commits: trace.commits.length,
    renders: groups.reduce((sum, { count }) => sum + count, 0),
    time: timed ? trace.commits.reduce((sum, { render }) => sum + (render ?? 0), 0) : null,
    effects: trace.commits.reduce((sum, { layout, passive }) => sum + (layout ?? 0) + (passive ?? 0), 0),
    groups: groups.slice(0, MOST_GROUPS).map(({ example, ...group }) => {
      return { ...group, name: plainName(example), uid: uidOf(example) };
    }),
    production: latest.size > 0 && ![...latest.keys()].some((root) => isDevelopment(root.current)),
    missedRoots: findRoots().some((root) => !latest.has(root)),
    full: trace.full,
    atLoad,
  };
}

/** A trace can be read while it is still being recorded. @param {string} name */
function traceNamed(name) {
  const trace = recording?.trace.name === name ? recording.trace : traces.get(name);
  if (trace) digestAll(trace);
  return trace;
}

/** @param {string} name */
export function commitsOf(name) {
  return traceNamed(name)?.commits.map(({ at, priority, render, layout, passive, components }) => {
    return { at, priority, render, layout, passive, components: components.length };
  });
}

/** @param {{name: string, index: number, skip: number, take: number}} details */
export function componentsOf({ name, index, skip, take }) {
  const components = traceNamed(name)?.commits[index]?.components.toSorted((a, b) => b.actual - a.actual);
  return components?.slice(skip, skip + take).map(({ fiber, group, actual, self }) => {
    const reasons = group.reasons.map((reason) => (reason.name ? `${reason.kind}: ${reason.name}` : reason.kind));
    return [uidOf(fiber), group.name, group.type, actual, self, reasons];
  });
}
