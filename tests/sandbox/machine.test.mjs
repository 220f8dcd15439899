// What a pack cannot do to the machine. Files, memory and time are tested in tests/host.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { test } from 'node:test';
import { until } from '../lib/index.mjs';
import { withProber } from './prober.mjs';

test('a pack sees no variable, argument or folder', async (t) => {
  const mcp = await withProber(t, {}, { env: { PRIVATE: 'words' } });
  assert.deepEqual(await mcp.json('prober_environment'), [[], [], null, 0]);
});

test('a pack opens no socket', async (t) => {
  let connections = 0;
  const server = createServer((socket) => socket.destroy(void connections++));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const mcp = await withProber(t);
  assert.deepEqual(await mcp.json('prober_connect', { port: server.address().port }), ['access-denied', 'access-denied']);
  assert.equal(connections, 0);
});

test('what a pack prints reaches neither the MCP stream nor the log', async (t) => {
  const mcp = await withProber(t);
  const received = [];
  mcp.client.fallbackNotificationHandler = async ({ method }) => received.push(method);
  assert.equal(await mcp.ok('prober_print', { text: '{"jsonrpc":"2.0","method":"notifications/stray"}\n' }), 'printed');
  await mcp.client.ping();
  assert.deepEqual(received, []);
  assert.doesNotMatch(mcp.stderr, /stray/);
});

test("a call's log is bounded in lines and in their length, and the next call logs again", async (t) => {
  const mcp = await withProber(t, {}, { env: { TABSCOPE_LOG: '1' } });
  await mcp.ok('prober_log', { text: 'flood', times: 5000 });
  await mcp.ok('prober_log', { text: 'long '.repeat(20_000) });
  await mcp.ok('prober_log', { text: 'last' });
  await until(() => mcp.stderr.includes('last'));
  assert.equal(mcp.stderr.match(/flood/g).length, 1000);
  assert.match(mcp.stderr, /at most 1000 lines/);
  assert.ok(mcp.stderr.match(/long/g).length < 1000);
});

test('a long reply is cut, and a huge one is refused', async (t) => {
  const mcp = await withProber(t);
  assert.ok((await mcp.ok('prober_reply', { text: 'word ', times: 20_000 })).length <= 10 << 10);
  await mcp.fails('too-large', 'prober_reply', { text: 'word '.repeat(1000), times: 8000 });
  assert.equal(await mcp.ok('prober_reply', { text: 'still here' }), 'still here');
});
