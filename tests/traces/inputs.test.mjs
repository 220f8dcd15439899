// Traces as people have them: of other versions, unzipped, repacked, damaged, or no traces at all.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gzipSync, unzipSync, zipSync } from 'fflate';
import { ROOT, Sandbox } from '../lib/index.mjs';

const sandbox = new Sandbox();
const mcp = await sandbox.connect();
after(() => sandbox.close());

const DEMO = join(ROOT, 'host/demo/trace.zip');
const CAUSE = /^Likely cause: POST \/api\/reservations answered 500/m;
const entries = unzipSync(readFileSync(DEMO));
const format = (name) => ({ trace_path: join(ROOT, `tests/traces/formats/${name}.zip`) });
const triage = (path) => mcp.ok('triage', { trace_path: path });
const lines = (...events) => Buffer.from(events.map((event) => (typeof event === 'string' ? event : JSON.stringify(event))).join('\n'));
const HEADER = { version: 10, type: 'context-options', origin: 'library', browserName: 'chromium', wallTime: 1e12, monotonicTime: 0 };
const snapshot = (html) => `{"type":"frame-snapshot","snapshot":{"callId":"c","phase":"after","pageId":"p","frameId":"f","isMainFrame":true,"html":${html}}}`;

function save(name, bytes, folder = sandbox.cwd) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  return path;
}

test('one fault reads the same in every format and language', async () => {
  const signatures = new Set();
  for (const version of ['1.40', '1.48', '1.56', '1.63', 'python', 'python-1.40']) {
    const text = await mcp.ok('triage', format(`coupon-${version}`));
    assert.match(text, /^ {2}> +\d+ \| .*\$36\.00[^]*\$40\.00[^]*^Likely cause: POST \/api\/coupons answered 500.*\n.*ledger is locked/m, version);
    assert.match(text, /^> +text "\$40\.00"\n +alert "We could not apply your coupon"/m, version);
    assert.equal((await mcp.json('get_filtered_network_logs', format(`coupon-${version}`))).total, 1, version);
    assert.equal((await mcp.call('get_screenshot_at_failure', format(`coupon-${version}`))).images.length, 1, version);
    if (!version.startsWith('python')) signatures.add((await mcp.json('generate_error_signature', format(`coupon-${version}`))).signature);
  }
  assert.equal(signatures.size, 1);
});

test("older formats' clocks, thrown errors and frames", async () => {
  assert.match(await mcp.ok('triage', format('race-red-1.40')), /^Likely cause: click .* before GET \/api\/stock\/kettle was answered/m);
  const thrown = await mcp.json('get_trace_summary', format('thrown-1.40'));
  assert.deepEqual([thrown.failed_action, thrown.errors[0].message], [null, 'Error: no order number in confirmation: Thank you']);
  assert.match(await mcp.ok('get_aria_accessibility_tree', format('iframe-shadow-1.48')), /Mara Lindqvist.*Charge card.*Rate five stars/);
});

test('unzipped, repacked, and by any kind of path', async () => {
  for (const [name, bytes] of Object.entries(entries)) save(`unzipped/${name}`, bytes);
  const under = (prefix) => Object.fromEntries(Object.entries(entries).map(([name, bytes]) => [prefix(name), bytes]));
  save('mac.zip', zipSync({ ...under((name) => `my trace/${name}`), '__MACOSX/my trace/._test.trace': Buffer.from([0, 5]) }));
  save('windows.zip', zipSync(under((name) => `trace\\${name.replace('/', '\\')}`), { level: 0 }));
  save('twice.zip', zipSync({ 'trace.zip': readFileSync(DEMO) }));
  save('home.zip', readFileSync(DEMO), sandbox.home);
  for (const path of ['unzipped', 'mac.zip', 'windows.zip', '~/home.zip', pathToFileURL(DEMO).href]) assert.equal(await triage(path), await triage(DEMO), path);
  assert.match(await triage('twice.zip'), CAUSE);
  assert.equal((await mcp.json('get_trace_summary', { trace_path: 'twice.zip' })).status, 'failed');
});

test('a cut archive answers from what survives, says so, and never reads as passed', async () => {
  const whole = readFileSync(DEMO);
  const text = await triage(save('cut.zip', whole.subarray(0, whole.indexOf('PK\x01\x02'))));
  assert.match(text, /^Note: The archive was cut short/m);
  assert.match(text, CAUSE);
  const { trimmed_trace_path: mended } = await mcp.json('trim_trace_archive', { trace_path: 'cut.zip' });
  assert.ok('test.trace' in unzipSync(readFileSync(mended)));
  for (let length = 40; length < whole.length; length = Math.ceil(length * 1.5)) {
    const reply = await mcp.call('get_trace_summary', { trace_path: save('cut.zip', whole.subarray(0, length)) });
    assert.match(reply.text, /cut short/, `${length} bytes`);
    assert.doesNotMatch(reply.text, /"passed"/, `${length} bytes`);
  }
});

test('a newer format is read with a warning, except by the strict tool', async () => {
  const newer = ([name, bytes]) => [name, name.endsWith('.trace') ? Buffer.from(Buffer.from(bytes).toString().replace('"version":10', '"version":11')) : bytes];
  const path = save('newer.zip', zipSync(Object.fromEntries(Object.entries(entries).map(newer))));
  assert.match((await mcp.json('get_console_errors', { trace_path: path })).trace_warnings[0], /format 11 is newer/);
  assert.match((await mcp.follow(await mcp.fails('unsupported-format', 'extract_trace_metadata_strict', { trace_path: path }))).text, CAUSE);
});

test('a changed file is read again', async () => {
  assert.match(await triage(save('changing.zip', readFileSync(DEMO))), CAUSE);
  assert.match(await triage(save('changing.zip', readFileSync(format('coupon-1.63').trace_path))), /api\/coupons/);
});

test('anything else is refused as what it really is', async () => {
  for (const [bytes, pattern] of [
    ['', /an empty file/],
    ['\ufeff<!doctype html><title>Sign in</title>', /an HTML page/],
    [gzipSync(Buffer.from('x')), /a gzip file/],
    ['version https://git-lfs.github.com/spec/v1', /Git LFS pointer/],
    [entries['test.trace'], /one file of an unzipped trace/],
    [zipSync({ 'notes.txt': Buffer.from('x') }), /holds no Playwright trace: it has only notes\.txt/],
    [zipSync({ 'app.trace': Buffer.from('not JSON') }), /hold no Playwright events/],
  ]) {
    assert.match((await mcp.fails('not-a-trace', 'triage', { trace_path: save('other.zip', bytes) })).text, pattern);
  }
});

test('each limit refuses, and a cyclic reference ends', async () => {
  const tree = (...events) => ({ trace_path: save('limit.zip', zipSync({ 'trace.trace': lines(HEADER, ...events) }, { level: 1 })) });
  const refusal = async (args) => (await mcp.fails('too-large', 'get_aria_accessibility_tree', args)).text;
  assert.match(await refusal(tree('x'.repeat(2 ** 26 + 1))), /a line of more than 64 MiB/);
  assert.match(await refusal(tree(snapshot('["B",{},'.repeat(1001) + '"x"' + ']'.repeat(1001)))), /nests more than 1000/);
  const doublings = Array.from({ length: 40 }, () => snapshot('["B",{},[[1,0]],[[1,0]]]'));
  assert.match(await refusal(tree(snapshot('["B"]'), ...doublings)), /more than 500000 nodes/);

  const declared = Buffer.from(zipSync({ 'trace.trace': lines(HEADER) }));
  declared.writeUInt32LE(2 ** 30, declared.indexOf('PK\x01\x02') + 24);
  assert.match(await refusal({ trace_path: save('limit.zip', declared) }), /events of more than 512 MiB/);

  assert.equal((await mcp.json('get_aria_accessibility_tree', tree(snapshot('["P",{},"safe",[[0,1]],[[9,0]]]')))).aria_tree, '- text "safe"');
  const deep = await mcp.json('get_aria_accessibility_tree', tree(snapshot('["B",{},'.repeat(990) + '"deep"' + ']'.repeat(990))));
  assert.equal(deep.aria_tree, '- text "deep"');
});

test('long lists and long texts are paged, so that the host never cuts', async () => {
  const long = '語"'.repeat(3000);
  const calls = Array.from({ length: 300 }, (_, n) => [
    { type: 'before', callId: `c${n}`, startTime: n * 1000, class: 'Frame', method: 'click', params: { selector: `text=${long}` } },
    { type: 'console', messageType: n % 2 ? 'error' : 'warning', text: `${n}${long}`, time: n * 1000 + 1 },
    { type: 'after', callId: `c${n}`, endTime: n * 1000 + 900, error: { message: long } },
  ]);
  const page = snapshot(JSON.stringify(['UL', {}, ...Array(500).fill(['BUTTON', {}, long.slice(0, 500)])]));
  const path = save('long.zip', zipSync({ 'trace.trace': lines(HEADER, ...calls.flat(), page) }, { level: 1 }));
  const text = await triage(path);
  assert.ok(Buffer.byteLength(text) < 4000 && /^The evidence names no cause|cause:/m.test(text));
  for (const [tool, more] of [
    ['get_action_timeline', { limit: 500 }],
    ['get_console_errors'],
    ['get_aria_accessibility_tree'],
    ['detect_performance_anomalies'],
    ['get_causal_chain_for_failure', { lookback_ms: 1e6 }],
    ['search_trace', { text: '語' }],
  ]) {
    const { blocks } = await mcp.call(tool, { trace_path: path, ...more });
    const { has_more: hasMore, next_offset: next } = JSON.parse(blocks.join('\n'));
    assert.ok(hasMore && next > 0 && Buffer.byteLength(blocks[0]) < 9800, tool);
  }
});
