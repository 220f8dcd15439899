import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after } from 'node:test';
import { Sandbox, scratchFolder } from '../../lib/index.mjs';
import { record } from '../record.mjs';

export const project = scratchFolder();
const traces = record(project);
export const results = join(project, 'test-results');
export const sandbox = new Sandbox();
export const mcp = await sandbox.connect();
after(() => sandbox.close());

/** The path of the trace whose folder's name ends so. */
export function trace(name) {
  const folder = Object.keys(traces).find((own) => own.endsWith(name));
  assert.ok(folder, `no trace ${name} among ${Object.keys(traces)}`);
  return traces[folder];
}

/** A tool's JSON answer about one of the traces. */
export const ask = (tool, name, more) => mcp.json(tool, { trace_path: trace(name), ...more });

/** The index of the first action whose title matches. */
export async function actionIndex(name, pattern) {
  const { actions } = await ask('get_action_timeline', name);
  return actions.find(({ title, type }) => pattern.test(title ?? type)).index;
}
