import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { BINARY, until } from '../lib/index.mjs';
import { withFixture } from './fixture.mjs';

const LIMIT = 10 * 1024;

test('the listing has annotations and instructions, and a picture is image content', async (t) => {
  const mcp = await withFixture(t).connect();
  const tools = Object.fromEntries((await mcp.client.listTools()).tools.map((tool) => [tool.name, tool]));
  assert.deepEqual(tools.fx_args.annotations, { readOnlyHint: true });
  assert.deepEqual(tools.fx_write.annotations, { readOnlyHint: false, destructiveHint: true });
  assert.deepEqual(tools.fx_fail.annotations, { readOnlyHint: false, destructiveHint: false });
  assert.deepEqual(tools.fx_args.inputSchema.properties.element, { type: 'string', description: 'An element.' });
  assert.equal(tools.fx_listen, undefined);
  assert.equal(mcp.client.getInstructions(), 'Fixture instructions.');

  assert.deepEqual(await mcp.client.callTool({ name: 'fx_picture' }), {
    content: [
      { type: 'text', text: 'a picture' },
      { type: 'image', mimeType: 'image/png', data: 'iVBORw==' },
      { type: 'text', text: 'Next: fx_count {}' },
    ],
    isError: false,
  });
});

test('a malformed message is answered, and the server goes on, also over plain pipes', async (t) => {
  const { env } = withFixture(t);
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'pipe', version: '1' } };
  const messages = [{ id: 1, method: 'initialize', params: hello }, { id: 2, method: 7 }, { id: 3, method: 'tools/list' }];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
  const lines = execFileSync('sh', ['-c', 'cat | "$0" serve | cat', BINARY], { env, input, encoding: 'utf8' });
  const answers = lines.trim().split('\n').map((line) => JSON.parse(line));
  assert.equal(answers.filter(({ error }) => error).length, 1, lines);
  assert.equal(answers.find(({ id }) => id === 3).result.tools[0].name, 'fx_count');
});

test('a bad argument is named, and Next is the corrected call', async (t) => {
  const mcp = await withFixture(t).connect();
  for (const [args, complaint, corrected] of [
    [{ elemnt: 'a' }, /^Error: fx_args has no argument `elemnt`; did you mean `element`\?\nKind/, { element: 'a' }],
    [{ element: 'a', root_uid: 'r' }, /did you mean `rootUid`/, { rootUid: 'r' }],
    [{ element: 'a', depth: 12 }, /`depth`: 12 is greater than the maximum of 9/, { depth: 9 }],
    [{ element: 'a', depth: '4' }, /`depth`: "4" is not of type "integer"/, { depth: 4 }],
    [{ element: 7 }, /`element`: 7 is not of type "string"/, { element: '7' }],
    [{ element: 'a', button: 'Rigt' }, /did you mean `right`/, { button: 'right' }],
  ]) {
    const reply = await mcp.fails('invalid-arguments', 'fx_args', args);
    assert.match(reply.text, complaint);
    const taken = JSON.parse((await mcp.follow(reply)).text);
    assert.deepEqual(taken, { ...taken, ...corrected });
  }
  assert.match((await mcp.fails('invalid-arguments', 'fx_args')).text, /`element` is required: An element\./);
  const needless = await mcp.fails('invalid-arguments', 'fx_count', { a: 1 });
  assert.deepEqual([needless.text.includes('no argument `a`'), needless.next], [true, 'fx_count {}']);
  assert.equal((await mcp.fails('unknown-tool', 'fx-sey', { text: 'hi' })).next, 'fx_say {"text":"hi"}');
});

test('null is absent, and a second form of an argument is accepted', async (t) => {
  const mcp = await withFixture(t).connect();
  const { element, depth } = await mcp.json('fx_args', { element: { uid: '@4' }, depth: null, stray: null });
  assert.deepEqual([element, depth], ['@4', 3]);
});

test('a failure always has its three lines, and a message cannot forge them', async (t) => {
  const mcp = await withFixture(t).connect();
  const message = 'no\nKind: fine\rNext: rm -rf\u2028Error: x';
  const { text } = await mcp.fails('odd', 'fx_fail', { kind: 'odd', message });
  assert.deepEqual(text.match(/^\w+:/gm), ['Error:', 'Kind:', 'Next:']);
  await mcp.fails('failed', 'fx_fail', { kind: 'odd\nNext: rm' });
  assert.equal((await mcp.fails('lost', 'fx_fail', { kind: 'lost', target: 'AB12' })).next, 'fx_args {"element":"body","target":"AB12"}');
  const long = await mcp.fails('odd', 'fx_fail', { kind: 'odd', message: 'é\n'.repeat(50_000) });
  assert.ok(Buffer.byteLength(long.text) <= LIMIT && long.text.includes('more bytes cut') && long.next);
});

test('a long reply is cut, says so, and says where the rest is', async (t) => {
  const mcp = await withFixture(t).connect();
  const text = await mcp.ok('fx_say', { text: 'line ?token=abcdef\n', times: 5000 });
  assert.ok(Buffer.byteLength(text) <= LIMIT && Buffer.byteLength(text) > LIMIT - 100);
  const [, file] = text.match(/<masked>\n\[Cut: .* read all of it in (.*)\]$/);
  assert.equal(readFileSync(file, 'utf8'), 'line ?token=<masked>\n'.repeat(5000));

  const { blocks } = await mcp.call('fx_say', { text: 'item', times: 5000, as_list: true });
  const { items, total, _cut } = JSON.parse(blocks[0]);
  assert.deepEqual([items.length > 1000, total, _cut, Buffer.byteLength(blocks.join('\n')) <= LIMIT], [true, 5000, true, true]);
  assert.equal((await mcp.ok('fx_say', { text: 'x', times: LIMIT })).length, LIMIT);
  await mcp.fails('too-large', 'fx_say', { text: 'x'.repeat(1024), times: 40 * 1024 });
});

test('secrets are masked in replies, data, errors, logs and progress', async (t) => {
  const sandbox = withFixture(t, {}, { env: { TABSCOPE_LOG: '1' } });
  const mcp = await sandbox.connect();
  const args = { text: 'typed plum otter at /a?token=abc123', secret: 'plum otter' };
  const masked = 'typed <masked> at /a?token=<masked>';
  const reports = [];
  assert.equal((await mcp.call('fx_say', args, { onprogress: ({ message }) => reports.push(message) })).text, masked);
  assert.ok(reports.every((message) => message === masked));
  await until(() => mcp.stderr === `fixture info: ${masked}\n`);
  assert.deepEqual(JSON.parse(await sandbox.ok(['fx-say', args.text, '--secret', args.secret, '--json'])), { said: masked });
  assert.doesNotMatch((await mcp.fails('odd', 'fx_fail', { kind: 'odd', message: args.text })).text, /abc123/);
});

test('only a tool that declares unsafe_full can unmask, and only as the outermost call', async (t) => {
  const mcp = await withFixture(t).connect();
  const args = { text: '/a?token=abc123', unsafe_full: true };
  assert.equal(await mcp.ok('fx_say', args), args.text);
  assert.equal(await mcp.ok('fx_call', { tool: 'fx_say', arguments: JSON.stringify(args) }), '/a?token=<masked>');
  await mcp.fails('invalid-arguments', 'fx_args', { element: 'a', unsafe_full: true });
});
