import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { BINARY, packPath, until } from '../lib/index.mjs';
import { LEVEL, NO_BUILT_INS, RULER, RULER_2, User, fileOf } from './packs.mjs';

const FIXTURE = `${NO_BUILT_INS}[packs.fixture]\npath = ${JSON.stringify(packPath('fixture'))}\ngrants = ["read_files"]\n`;
const names = async (mcp) => (await mcp.client.listTools()).tools.map(({ name }) => name);

test('installs, updates and removals reach an idle client', async (t) => {
  const user = new User(t, NO_BUILT_INS);
  const mcp = await user.connect();
  let notices = 0;
  mcp.client.setNotificationHandler(ToolListChangedNotificationSchema, () => notices++);
  assert.equal(mcp.client.getServerCapabilities().tools.listChanged, true);

  await user.install(RULER);
  await until(() => notices === 1);
  assert.deepEqual(await names(mcp), ['ruler_hello']);
  await user.install(RULER_2);
  assert.equal((await mcp.json('ruler_hello')).version, '2.0.0');
  await user.pack('remove', 'ruler');
  await until(() => notices === 2);
  assert.deepEqual(await names(mcp), []);
  await mcp.fails('unknown-tool', 'ruler_hello');
  assert.equal(notices, 2, 'an update with the same tools is no news');
});

test('a client of the revision 2026-07-28 hears of changes by subscribing', async (t) => {
  const user = new User(t, NO_BUILT_INS);
  const server = spawn(BINARY, ['serve'], { env: user.env, stdio: ['pipe', 'pipe', 'inherit'] });
  t.after(() => server.kill());
  const heard = [];
  createInterface({ input: server.stdout }).on('line', (line) => heard.push(JSON.parse(line)));
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': { name: 'tests', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const ask = (id, method, params) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params: { ...params, _meta } })}\n`);
  ask(1, 'subscriptions/listen', { notifications: { toolsListChanged: true } });
  await until(() => heard.length);
  assert.equal(heard[0].method, 'notifications/subscriptions/acknowledged');
  await user.install(RULER);
  await until(() => heard.some(({ method }) => method === 'notifications/tools/list_changed'));
  ask(2, 'tools/list');
  assert.equal((await until(() => heard.find(({ id }) => id === 2))).result.tools[0].name, 'ruler_hello');
});

test('a change of grants holds from the next call, and other packs stay warm', async (t) => {
  const user = new User(t, FIXTURE);
  const mcp = await user.connect();
  assert.equal(await mcp.ok('fx_count'), '1');
  await user.install(RULER);
  assert.equal(await mcp.ok('fx_count'), '2');

  const path = fileOf('contents');
  assert.equal(await mcp.ok('fx_read', { path }), 'contents');
  await user.pack('revoke', 'fixture', 'read_files');
  await mcp.fails('policy', 'fx_read', { path });
  await user.pack('grant', 'fixture', 'read_files');
  assert.equal(await mcp.ok('fx_read', { path }), 'contents');
});

test('a bad edit is reported once, and the last good configuration stays', async (t) => {
  const good = `[policy]\ndeny_actions = ["fx_panic"]\n${FIXTURE}`;
  const user = new User(t, good);
  const mcp = await user.connect();
  user.config = FIXTURE.replace('grants', 'grnts');
  await until(() => /last good one.*line \d+.*did you mean `grants`/.test(mcp.stderr));
  assert.match(await mcp.ok('fx_count'), /^1\n.*last good one.*grnts/);
  assert.equal(await mcp.ok('fx_count'), '2');
  await mcp.fails('policy', 'fx_panic');
  user.config = FIXTURE;
  await mcp.fails('pack-crashed', 'fx_panic');
});

test('a rebuilt file is loaded again, unless it is pinned', async (t) => {
  const path = fileOf(RULER);
  const user = new User(t, `[packs.ruler]\npath = ${JSON.stringify(path)}\n`);
  const installed = await user.install(LEVEL);
  const mcp = await user.connect();
  assert.equal((await mcp.json('ruler_hello')).version, '1.0.0');
  fileOf(RULER_2, path);
  assert.equal((await mcp.json('ruler_hello')).version, '2.0.0');
  fileOf(readFileSync(path), installed.path);
  assert.match((await mcp.fails('unknown-tool', 'level_hello')).text, /level is left out.*pins/);
});

test('--compact has two tools, through which all others are found and called', async (t) => {
  const user = new User(t, '[policy]\ndeny_actions = ["level_tilt"]\n');
  const mcp = await user.connect({ args: ['--compact'] });
  await user.install(LEVEL);
  assert.deepEqual(await names(mcp), ['find_tools', 'call_tool']);
  assert.match(await mcp.ok('find_tools'), /\bclick\b[^]*level_hello, level_tilt/);
  const first = async (query) => JSON.parse((await mcp.ok('find_tools', { query })).split('\n')[0]);
  assert.ok((await first('click')).inputSchema.properties.element);
  assert.equal((await first('how do I tilt it?')).name, 'level_tilt');
  assert.match(await mcp.ok('find_tools', { query: 'zzzz' }), /^No tool matches[^]*level_hello/);
  assert.ok(Buffer.byteLength(await mcp.ok('find_tools', { query: 'the page' })) <= 10 << 10);

  for (const given of [undefined, {}, '{}']) {
    assert.equal((await mcp.json('call_tool', { name: 'level_hello', arguments: given })).tool, 'level_hello');
  }
  await mcp.fails('policy', 'call_tool', { name: 'level_tilt' });
  const misspelt = await mcp.fails('unknown-tool', 'call_tool', { name: 'level_helo' });
  assert.equal(misspelt.next, 'call_tool {"name":"level_hello","arguments":{}}');
  assert.equal((await mcp.follow(misspelt)).isError, false);
  for (const wrong of [{}, { name: 'click', element: 'a' }, { name: 'click', arguments: [] }]) {
    assert.equal((await mcp.fails('invalid-arguments', 'call_tool', wrong)).next, 'find_tools {}');
  }
});
