import assert from 'node:assert/strict';
import { readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratchFolder, until } from '../lib/index.mjs';
import { FIXTURE, put, withFixture } from './fixture.mjs';

/** Starts a call that never ends. Once it is running, gives the way to cancel it. */
async function startEndless(mcp, tool) {
  const controller = new AbortController();
  let isRunning = false;
  const call = mcp.call(tool, {}, { signal: controller.signal, onprogress: () => (isRunning = true) });
  await until(() => isRunning);
  return () => assert.rejects(call, undefined, controller.abort());
}

const cpuTicks = (pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15).join();

test('an instance is reused, and is replaced after a panic, whose words are in the error', async (t) => {
  const mcp = await withFixture(t).connect();
  assert.deepEqual([await mcp.ok('fx_count'), await mcp.ok('fx_count')], ['1', '2']);
  await mcp.fails('odd', 'fx_fail', { kind: 'odd' });
  assert.equal(await mcp.ok('fx_count'), '3');
  assert.match((await mcp.fails('pack-crashed', 'fx_panic')).text, /the gears came off/);
  assert.equal(await mcp.ok('fx_count'), '1');
});

test('a pack that loops, waits or over-allocates is stopped, and works on the next call', async (t) => {
  const mcp = await withFixture(t, { deadline_seconds: 2, memory_mib: 16 }).connect();
  for (const { text } of await Promise.all([mcp.fails('timeout', 'fx_spin'), mcp.fails('timeout', 'fx_nap')])) {
    assert.match(text, /after 2 s .*deadline_seconds/);
  }
  assert.match((await mcp.fails('out-of-memory', 'fx_hog')).text, /16 MiB .*memory_mib/);
  assert.equal(await mcp.ok('fx_count'), '1');
});

test('busy calls hold up no other, and cancelling them leaves the server idle', async (t) => {
  const mcp = await withFixture(t).connect();
  const cancels = await Promise.all([...Array(5).fill('fx_spin'), 'fx_nap'].map((tool) => startEndless(mcp, tool)));
  assert.equal(await mcp.ok('fx_say', { text: 'meanwhile' }), 'meanwhile');
  assert.ok((await mcp.client.listTools()).tools.length > 0);
  await Promise.all(cancels.map((cancel) => cancel()));
  assert.equal(await mcp.ok('fx_say', { text: 'afterwards' }), 'afterwards');
  if (process.platform !== 'linux') return;
  const seen = [];
  await until(() => seen.push(cpuTicks(mcp.transport.pid)) > 10 && seen.at(-1) === seen.at(-10), 'the loops to stop');
});

test('many calls at once each get their own reply', async (t) => {
  const mcp = await withFixture(t).connect();
  const texts = Array.from({ length: 100 }, (_, index) => `call ${index}`);
  assert.deepEqual(await Promise.all(texts.map((text) => mcp.ok('fx_say', { text }))), texts);
});

test('progress arrives as notifications that only rise', async (t) => {
  const mcp = await withFixture(t).connect();
  const reports = [];
  await mcp.call('fx_steps', {}, { onprogress: ({ progress, total, message }) => reports.push([progress, total, message]) });
  assert.deepEqual(reports.slice(0, 4), [[1, 3, 'step 1'], [2, 3, 'step 2'], [3, 3, 'step 3'], [4, 6, 'step 1']]);
});

test('a broken pack is reported, and the rest load', async (t) => {
  const folder = scratchFolder();
  const packs = {
    absent: { path: join(folder, 'absent.wasm') },
    prose: { path: put(folder, 'prose.wasm', 'hello') },
    module: { path: put(folder, 'module.wasm', '\0asm\x01\0\0\0') },
    hollow: { path: put(folder, 'hollow.wasm', '\0asm\r\0\x01\0') },
    torn: { path: put(folder, 'torn.wasm', readFileSync(FIXTURE).subarray(0, 5000)) },
    twin: { path: FIXTURE },
  };
  const sandbox = withFixture(t, {}, { packs });
  const { code, stdout, stderr } = await sandbox.run(['fx-count']);
  assert.deepEqual([code, stdout], [0, '1\n']);
  const causes = [/absent .*cannot read/, /prose .*not WebAssembly/, /module .*not a component/, /hollow .*does not fit/, /torn /];
  for (const cause of [...causes, /twin .*fixture already has/]) assert.match(stderr, cause);
  assert.match((await sandbox.connect()).client.getInstructions(), /The pack prose is left out/);
});

test('the cache survives two first runs at once and damage, and listing needs no compiled code', async (t) => {
  const cache = join(scratchFolder(), 'cache');
  const sandbox = withFixture(t, {}, { env: { TABSCOPE_CACHE_DIR: cache } });
  const files = () => readdirSync(join(cache, 'packs')).map((name) => join(cache, 'packs', name));
  assert.deepEqual(await Promise.all([sandbox.ok(['fx-count']), sandbox.ok(['fx-count'])]), ['1\n', '1\n']);
  assert.equal(statSync(cache).mode & 0o077, 0);

  const code = files().find((file) => file.endsWith('.code'));
  const { ino } = statSync(code);
  await sandbox.ok(['fx-count']);
  assert.equal(statSync(code).ino, ino, 'nothing is compiled twice');

  const damaged = readFileSync(code).fill(0xcc, 20_000, 40_000);
  writeFileSync(code, damaged);
  assert.match(await sandbox.ok(['help']), /fx-count/);
  assert.ok(readFileSync(code).equals(damaged));
  files().filter((file) => file !== code).forEach((file) => writeFileSync(file, '{"tools'));
  assert.equal(await sandbox.ok(['fx-count']), '1\n');
  assert.ok(!readFileSync(code).equals(damaged));
});

test('it works where no folder can be written to', async (t) => {
  const file = put(scratchFolder(), 'file', '');
  const sandbox = withFixture(t, {}, { env: { HOME: file, TMPDIR: file, TABSCOPE_CACHE_DIR: join(file, 'cache') } });
  assert.equal(await sandbox.ok(['fx-count']), '1\n');
});
