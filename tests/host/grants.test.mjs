import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../lib/index.mjs';
import { put, withFixture } from './fixture.mjs';

const nested = (tool, args = {}, more = {}) => ({ tool, arguments: JSON.stringify(args), ...more });

test('what is not granted fails as policy', async (t) => {
  const sandbox = withFixture(t, { grants: [] });
  const mcp = await sandbox.connect();
  for (const [tool, args, capability] of [
    ['fx_read', { path: put(sandbox.cwd, 'a.txt', 'a') }, 'read_files'],
    ['fx_write', { text: 'a' }, 'write_files'],
    ['fx_say', { text: 'a', secret: 'b' }, 'secrets'],
    ['fx_call', nested('fx_count'), 'tools'],
    ['fx_tabs', {}, 'page_observe'],
  ]) {
    assert.match((await mcp.fails('policy', tool, args)).text, new RegExp(capability));
  }
  assert.deepEqual(await mcp.json('fx_announce', { mood: 'greet' }), []);
  assert.deepEqual([readdirSync(sandbox.output), readdirSync(sandbox.runtime)], [[], []]);
});

test('WASI gives a clock, and no variables, folders or standard output', async (t) => {
  assert.equal(await withFixture(t).ok(['fx-wasi']), '{"has_clock":true,"variables":[],"folders":0}\n');
});

test('a pack calls only the tools that it is given, and only so deep', async (t) => {
  const mcp = await withFixture(t, { tools: ['fx_say', 'fx_recurse'] }).connect();
  assert.equal(await mcp.ok('fx_call', nested('fx_say', { text: 'inner' })), 'inner');
  await mcp.fails('invalid-arguments', 'fx_call', nested('fx_say', { text: 1 }));
  assert.match((await mcp.fails('policy', 'fx_call', nested('fx_count'))).text, /may not call fx_count/);
  assert.match((await mcp.fails('policy', 'fx_recurse')).text, /nested at most/);
});

test('a nested call has only the files and capabilities of its callers', async (t) => {
  const packs = { 'playwright-trace': {} };
  const trace = join(ROOT, 'host/demo/trace.zip');
  const summary = (more) => nested('get_trace_summary', { trace_path: trace }, more);
  const mcp = await withFixture(t, {}, { packs }).connect();
  await mcp.ok('fx_call', summary({ files: [trace] }));
  assert.match((await mcp.fails('policy', 'fx_call', summary())).text, /not an input/);
  await mcp.fails('policy', 'fx_call', nested('fx_write', { text: 'a', out: 'a.txt' }));

  const blind = await withFixture(t, { grants: ['tools'] }, { packs }).connect();
  assert.match((await blind.fails('policy', 'fx_call', summary({ files: [trace] }))).text, /fixture lacks "read_files"/);
});

test("a nested failure's next call is the nested one", async (t) => {
  const mcp = await withFixture(t).connect();
  const { next } = await mcp.fails('needs-force', 'fx_call', nested('fx_fail', { kind: 'needs-force' }));
  assert.equal(next, 'fx_fail {"kind":"needs-force","force":true}  # if you are sure');
});

test('a pack reads words as the shell does', async (t) => {
  const mcp = await withFixture(t).connect();
  const words = ['fx-right', 'AB12', '-d8'];
  assert.deepEqual(await mcp.json('fx_words', { words, target: 'CD34' }), [
    'fx_args',
    { button: 'right', depth: 8, target: 'CD34', element: 'AB12' },
  ]);
  assert.deepEqual(await mcp.json('fx_words', { words: ['fx_count'], target: 'CD34' }), ['fx_count', {}]);
});

test('a listener is unlisted, gets the target, and cannot fail or stall the announcer', async (t) => {
  const mcp = await withFixture(t).connect();
  await mcp.fails('unknown-tool', 'fx_listen', { mood: 'greet' });
  assert.deepEqual(await mcp.json('fx_announce', { mood: 'greet', target: 'AB12' }), ['hello from AB12']);
  assert.deepEqual(await mcp.json('fx_announce', { mood: 'panic' }), []);
  assert.deepEqual(await mcp.json('fx_announce', { mood: 'spin' }), []);
});

test('denying a script tool denies its class, also in nested calls', async (t) => {
  const options = { config: '[policy]\ndeny_actions = ["write"]', env: { CDP_DENY_ACTIONS: 'fx-eval, fx_count' } };
  const mcp = await withFixture(t, {}, options).connect();
  for (const tool of ['fx_eval', 'fx_apply', 'fx_count']) {
    assert.match((await mcp.fails('policy', tool)).text, /CDP_DENY_ACTIONS/);
    await mcp.fails('policy', 'fx_call', nested(tool));
  }
  assert.match((await mcp.fails('policy', 'fx_write', { text: 'a' })).text, /plugins\.toml, line 2/);
  await mcp.ok('fx_say', { text: 'still here' });
});
