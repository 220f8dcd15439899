import { sleep } from 'tabscope:pack/runtime@0.1.0';
import { mask } from 'tabscope:pack/secrets@0.1.0';
import { call } from 'tabscope:pack/tools@0.1.0';
import { appsOf, withKit } from './page.mjs';
import causes from './page/causes.js?text';
import recorder from './page/recorder.js?text';
import { Failure, counted, dataBlock, inline, kindOf, textBlock } from './reply.mjs';
import { nested, plain } from './values.mjs';

/** @import { App } from './page.mjs' */
/** @import { Recording, ReportedCause } from './page/types' */
/** @import { Subject, Tab } from './tab.mjs' */

const MOST_CHANGE_CHARACTERS = 140;

/** @type {import('./pack.mjs').Tool} */
export const updates = {
  name: 'vue_updates',
  description: 'Find why Vue components update during steps, or for some seconds: each cause, ranked by time.',
  details: "A time is a component's own, for rendering and patching. Values are those of the last such change.",
  class: 'input',
  destructive: true,
  positionals: ['steps'],
  last_takes_rest: true,
  properties: {
    steps: { type: 'string', description: 'Steps as for flow: fill #search "a"; press Enter' },
    seconds: {
      type: 'number',
      minimum: 0,
      maximum: 30,
      description: 'Keep recording this long. Default: 0 after steps, else 2.',
    },
    name: { type: 'string', description: 'Report only components whose name holds this text.' },
  },

  /** @param {Tab} tab @param {{steps?: string, seconds?: number, name?: string}} args */
  run(tab, { steps, seconds = steps === undefined ? 2 : 0, name = '' }) {
    const apps = appsOf(tab);
    const start = withKit(`(kit) => (${recorder})(kit, (${causes})(kit))`);
    const recorders = apps.flatMap(({ frame }) => tab.callForObject({ frame }, start) ?? []);
    let failure;
    try {
      if (steps !== undefined) call('flow', JSON.stringify({ target: tab.id, steps }));
      sleep(Math.round(seconds * 1000));
    } catch (error) {
      failure = error;
    }
    // Every recorder is stopped even if a step failed, and that failure is the one to report.
    const recordings = recorders.flatMap((each) => {
      try {
        return stop(tab, each, name);
      } catch (error) {
        failure ??= error;
        return [];
      }
    });
    if (failure) throw failure;
    const reports = recordings.map(readable);
    return [textBlock(reports.flatMap((report, index) => linesOf(apps[index], report))), dataBlock(reports)];
  },
};

/** @param {Tab} tab @param {Subject} recorder @param {string} name @returns {Recording} */
function stop(tab, recorder, name) {
  try {
    return tab.call(recorder, 'function (name) { return this.stop(name) }', name);
  } catch (error) {
    if (kindOf(error) !== 'cdp') throw error;
    const message = 'any steps were performed, but the page loaded anew and the recording was lost';
    throw new Failure('page-changed', message, { tool: 'vue_tree', arguments: { target: tab.id } });
  }
}

/** @param {Recording} recording */
function readable(recording) {
  const components = recording.components.map((each) => ({ ...each, causes: each.causes.map(wordsOf) }));
  return { ...recording, components };
}

/** @param {ReportedCause} cause */
function wordsOf({ kind, path, through, count, isLookAlike, pairName, values }) {
  const change = isLookAlike
    ? 'a new value that looks the same'
    : values?.map(({ copy }) => shown(path, pairName, plain(copy))).join(' → ');
  const via = through ? ` through computed ${through}` : '';
  return inline(
    `${[kind, path.join('.')].join(' ').trim()}${via}${count > 1 ? ` ×${count}` : ''}${change ? `: ${change}` : ''}`,
  );
}

/**
 * Masked under its keys, then taken out of them, and only then cut.
 * @param {string[]} path @param {string | null} pairName @param {unknown} value
 */
function shown(path, pairName, value) {
  const names = path.map((_, index) => (index === path.length - 1 ? pairName : null));
  const masked = JSON.parse(mask([JSON.stringify(nested(path, names, value))])[0]);
  const text = JSON.stringify(path.reduce((outer) => Object.values(outer).at(-1), masked));
  return text.length > MOST_CHANGE_CHARACTERS ? `${text.slice(0, MOST_CHANGE_CHARACTERS)}…` : text;
}

/** @param {App} app @param {ReturnType<typeof readable>} report */
function linesOf(app, { components, unlisted, updates, mounts, time, unwatched, settled }) {
  const lines = [`${app.title}: ${counted(updates, 'update')} in ${time.toFixed(1)} ms, ${counted(mounts, 'mount')}.`];
  for (const { name, id, file, updates, instances, time, causes, moreCauses } of components) {
    const cost = `${counted(updates, 'update')} of ${counted(instances, 'instance')}, ${time.toFixed(1)} ms`;
    lines.push(inline(`${name} ${id}${file ? ` in ${file}` : ''}: ${cost}`), ...causes.map((cause) => `  ${cause}`));
    if (moreCauses) lines.push('  and other causes');
  }
  if (unlisted > 0) lines.push(`and ${unlisted} that took less time`);
  if (unwatched > 0) lines.push(`${counted(unwatched, 'component')} mounted outside any update, and went unwatched.`);
  if (!settled) lines.push('Components were still updating when the recording ended.');
  if (!app.development) lines.push('A production build tells no old values of state, and few of its names.');
  return lines;
}
