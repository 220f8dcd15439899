import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import { unzipSync, zipSync } from 'fflate';
import { scratchFolder } from '../../lib/index.mjs';
import { PLAYWRIGHT, SECRETS } from '../record.mjs';
import { mcp, results, sandbox, trace } from './setup.mjs';

/** What each secret keeps of itself in any escaping, and the base64 that the page made of the password. */
const TELLTALES = ['9Qx', SECRETS.TOKEN, SECRETS.COOKIE, SECRETS.KEY, btoa(`member-7:${SECRETS.PASSWORD}`).slice(16, 28)];
const leaks = (bytes, telltales = TELLTALES) => telltales.filter((text) => ['utf8', 'utf16le'].some((encoding) => Buffer.from(bytes).includes(text, 0, encoding)));
const entriesOf = (path) => unzipSync(readFileSync(path));

function copyOf(name) {
  const path = join(scratchFolder(), 'trace.zip');
  copyFileSync(trace(name), path);
  return path;
}

/** What Playwright's own command line makes of a trace. */
function playwright(path, ...commands) {
  const cwd = scratchFolder();
  const run = (...words) => execFileSync(process.execPath, [PLAYWRIGHT, 'trace', ...words], { cwd, encoding: 'utf8', env: { HOME: cwd } });
  run('open', path);
  return stripVTControlCharacters(commands.map((command) => run(command)).join('\n'));
}

test('no reply or report shows a secret, from the cache or not', async () => {
  const path = trace('secrets');
  assert.deepEqual(leaks(Buffer.concat(Object.values(entriesOf(path)))), TELLTALES);
  const calls = [
    ...['triage', 'get_trace_summary', 'get_action_timeline', 'get_console_errors', 'get_filtered_network_logs'].map((tool) => [tool]),
    ...['get_aria_accessibility_tree', 'get_element_state_at_failure', 'get_causal_chain_for_failure'].map((tool) => [tool]),
    ...['correlate_dom_and_network', 'generate_error_signature', 'analyze_race_conditions', 'extract_critical_frames'].map((tool) => [tool]),
    ...['/api/enter', '/api/member'].map((url) => ['get_trace_request', { url }]),
    ...['e', 'entered', SECRETS.TOKEN.slice(2)].map((text) => ['search_trace', { text }]),
    ['get_aria_accessibility_tree', { trace_path: trace('outline-only') }],
  ];
  for (const [tool, more] of calls) assert.deepEqual(leaks(await mcp.ok(tool, { trace_path: path, ...more })), [], tool);
  const printed = await sandbox.ok(['triage', results, '--html', 'masked.html', '--markdown', 'masked.md', '--json']);
  const [html, markdown] = ['masked.html', 'masked.md'].map((name) => readFileSync(join(sandbox.cwd, name), 'utf8'));
  assert.deepEqual(leaks(printed + html.replace(/base64,[^"]*/g, '') + markdown), []);
  assert.match(html, /Refused &lt;masked&gt;/);
});

test('scrub_trace leaves no secret in any entry, and Playwright opens the copy', async () => {
  const path = copyOf('secrets');
  const reply = await mcp.json('scrub_trace', { trace_path: path });
  assert.equal(reply.scrubbed_trace_path, path.replace('.zip', '.scrubbed.zip'));
  assert.deepEqual([/Pictures were dropped/.test(reply.note), reply.binary_entries_dropped], [true, 1]);
  const entries = entriesOf(reply.scrubbed_trace_path);
  for (const [name, bytes] of Object.entries(entries)) {
    assert.deepEqual(leaks(Buffer.from(bytes).toString().replace(/\\u001b\[\d+m/g, '')), [], name);
    assert.doesNotMatch(name, /\.jpeg$/);
    // A name that is the hash of the old content would let a password be guessed.
    if (name.startsWith('resources/')) assert.ok(name.includes(createHash('sha1').update(bytes).digest('hex')), name);
  }
  assert.deepEqual(readFileSync(path), readFileSync(trace('secrets')));
  assert.match(playwright(reply.scrubbed_trace_path, 'errors', 'requests'), /Refused <masked>[^]*403/);
  assert.match(await mcp.ok('triage', { trace_path: reply.scrubbed_trace_path }), /answered 403.*\n.*membership has lapsed[^]*textbox "Member" = "member-7"/);
  assert.equal((await mcp.json('get_trace_request', { trace_path: reply.scrubbed_trace_path, url: '/api/enter' })).response_body, '{"accessToken":"<masked>"}');
});

test('scrub_trace keeps pictures on request, and scrubs recorded outlines', async () => {
  const output = join(sandbox.cwd, 'kept.zip');
  await mcp.ok('scrub_trace', { trace_path: trace('secrets'), keep_pictures: true, output });
  assert.equal((await mcp.call('get_screenshot_at_failure', { trace_path: output })).images.length, 1);
  await mcp.ok('scrub_trace', { trace_path: trace('outline-only'), output });
  assert.deepEqual(leaks(Buffer.concat(Object.values(entriesOf(output)))), []);
});

test('trim_trace_archive drops early frames, keeps the one on show, and Playwright opens the copy', async () => {
  // Moving the frames a minute back makes a page that stood still long before its failure.
  const entries = entriesOf(trace('reserves-a-seat'));
  const earlier = (event) => (event.type === 'screencast-frame' ? { ...event, timestamp: event.timestamp - 60_000 } : event);
  for (const name of Object.keys(entries).filter((own) => own.endsWith('.trace'))) {
    const events = Buffer.from(entries[name]).toString().trim().split('\n').map((line) => earlier(JSON.parse(line)));
    entries[name] = Buffer.from(events.map((event) => JSON.stringify(event)).join('\n'));
  }
  const path = join(scratchFolder(), 'still.zip');
  writeFileSync(path, zipSync(entries));

  const reply = await mcp.json('trim_trace_archive', { trace_path: path });
  const frames = Object.keys(entriesOf(reply.trimmed_trace_path)).filter((name) => name.endsWith('.jpeg'));
  assert.deepEqual([frames.length, reply.screenshots_kept, reply.trimmed_size_bytes], [1, 1, readFileSync(reply.trimmed_trace_path).length]);
  assert.ok(reply.screenshots_removed > 0 && reply.trimmed_size_bytes < reply.original_size_bytes);
  assert.equal(await mcp.ok('triage', { trace_path: reply.trimmed_trace_path }), await mcp.ok('triage', { trace_path: path }));
  assert.match(playwright(reply.trimmed_trace_path, 'errors'), /Seat reserved/);
});

test('a copy replaces only what tabscope wrote, and never the input', async () => {
  const path = copyOf('covered');
  const theirs = path.replace('.zip', '.trimmed.zip');
  writeFileSync(theirs, 'mine');
  await mcp.fails('file-exists', 'trim_trace_archive', { trace_path: path });
  assert.equal(readFileSync(theirs, 'utf8'), 'mine');
  await mcp.ok('scrub_trace', { trace_path: path });
  const { scrubbed_trace_path: ours } = await mcp.json('scrub_trace', { trace_path: path });
  for (const input of [path, ours]) {
    const before = readFileSync(input);
    assert.equal((await mcp.call('scrub_trace', { trace_path: input, output: input })).isError, true);
    assert.deepEqual(readFileSync(input), before);
  }
});
