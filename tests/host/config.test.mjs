import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FIXTURE, put, withFixture } from './fixture.mjs';

const TABLE = `[packs.fixture]\npath = ${JSON.stringify(FIXTURE)}\n`;

test('a mistake names its file, its line and the nearest name', async (t) => {
  const sandbox = withFixture(t);
  for (const [text, complaint] of [
    ['# mine\n[polcy]', 'line 2: unknown key `polcy`; did you mean `policy`?'],
    [`${TABLE}memory_mb = 1`, 'line 3: unknown key `memory_mb`; did you mean `memory_mib`?'],
    [`${TABLE}grants = [\n"state",\n"read_file"]`, 'line 5: unknown `read_file`; did you mean `read_files`?'],
    [`${TABLE}deadline_seconds = "long"`, 'line 3: invalid type: string "long"'],
    [`${TABLE}memory_mib = 0`, 'line 3: invalid value'],
    [`${TABLE}disabled_tools = ["fx_cuont"]`, 'line 3: this pack has no tool `fx_cuont`; did you mean `fx_count`?'],
    [`${TABLE}[policy]\ndeny_actions = ["fx_evl"]`, 'line 4: `fx_evl` is no enabled tool and no class; did you mean `fx_eval`?'],
    ['\n[packs.cdp-action]\nenabled = false', 'line 2: `cdp-action` has no `path` and is not a built-in pack; did you mean'],
    ['[browser]\nisolated = true', 'line 2: unknown key `isolated`; did you mean `isolated_only`?'],
    ['version = 2\n[future]', 'line 1: this is format 2'],
    ['version = 1\n\noutput_folder = "unclosed', 'line 3: '],
  ]) {
    const file = put(sandbox.cwd, 'mine.toml', text);
    const { code, kind, stderr } = await sandbox.run(['help', '--config', 'mine.toml']);
    assert.deepEqual([code, kind], [2, 'config'], text);
    assert.ok(stderr.includes(`Error: ${file}, ${complaint}`), stderr);
  }
  assert.match((await sandbox.run(['serve', '--config', 'none.toml'])).stderr, /none\.toml: No such file/);
  assert.match((await sandbox.run(['help', '--packs', 'fixtur'])).stderr, /did you mean `fixture`/);
});

test("the user's folder is read, and the working directory's file is not", async (t) => {
  const sandbox = withFixture(t);
  const options = { env: { TABSCOPE_CONFIG: undefined } };
  put(sandbox.cwd, 'plugins.toml', TABLE);
  assert.equal((await sandbox.run(['fx-count'], options)).kind, 'unknown-tool');

  const folder = join(sandbox.home, process.platform === 'darwin' ? 'Library/Application Support' : '.config', 'tabscope');
  mkdirSync(folder, { recursive: true });
  copyFileSync(FIXTURE, join(folder, 'mine.wasm'));
  put(folder, 'plugins.toml', '\ufeff[packs.mine]\r\npath = "mine.wasm"\r\ndisabled_tools = ["fx-panic"]\r\n');
  assert.equal(await sandbox.ok(['fx-count'], options), '1\n');
  assert.equal((await sandbox.run(['fx-panic'], options)).kind, 'unknown-tool');
  assert.equal((await sandbox.run(['fx-read', 'plugins.toml'], options)).kind, 'policy');
});

test("a path on a built-in's name replaces it and keeps its grants", async (t) => {
  const sandbox = withFixture(t, { enabled: false }, { packs: { 'playwright-trace': { path: FIXTURE } } });
  assert.equal(await sandbox.ok(['fx-read', put(sandbox.cwd, 'a.txt', 'granted')]), 'granted\n');
  assert.equal((await sandbox.run(['triage', 'a.txt'])).kind, 'unknown-tool');
});
