// Records traces of project/, a box office with planted faults, with real Playwright and the system's Chromium.
//
//     node tests/traces/record.mjs FOLDER            leaves test-results/ and playwright-report/ in FOLDER
//     node tests/traces/record.mjs FOLDER --demo     remakes host/demo/trace.zip, which will show FOLDER's path
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram } from '../lib/chromium.mjs';

const HERE = fileURLToPath(new URL('.', import.meta.url));
export const PLAYWRIGHT = join(HERE, 'node_modules/playwright/cli.js');
/** Made up. The password has letters that JSON, URLs and HTML each escape. */
export const SECRETS = { PASSWORD: 'pläy "b&ll" 9Qx/7', TOKEN: 'tk4Vn81ZrWq0pLs6', COOKIE: 'ck7Hd25MxTb3yRe9', KEY: 'ky2Fj64CwNa8uGo1' };

/** Runs the tests that `words` select in a copy of the project, and gives the path of each trace by its folder's name. */
export function record(folder, words = ['--grep-invert=@large'], env = {}) {
  cpSync(join(HERE, 'project'), folder, { recursive: true });
  // Copied and not linked, because a trace holds the real paths of Playwright's own files.
  for (const name of ['package.json', 'node_modules']) cpSync(join(HERE, name), join(folder, name), { recursive: true });
  const { stdout, stderr } = spawnSync(process.execPath, ['node_modules/playwright/cli.js', 'test', ...words], {
    cwd: folder,
    encoding: 'utf8',
    env: { PATH: process.env.PATH, HOME: folder, CHROMIUM: findProgram(), ...SECRETS, ...env },
  });
  const results = join(folder, 'test-results');
  const traces = (existsSync(results) ? readdirSync(results) : []).map((name) => [name, join(results, name, 'trace.zip')]);
  const found = traces.filter(([, path]) => existsSync(path));
  assert.ok(found.length > 0, `Playwright left no trace\n${stdout}\n${stderr}`);
  return Object.fromEntries(found);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, option] = process.argv.slice(2);
  assert.ok(folder && !existsSync(folder), 'usage: record.mjs NEW_FOLDER [--demo]');
  const traces = Object.values(record(resolve(folder), option === '--demo' ? ['reserve.spec'] : undefined));
  if (option === '--demo') copyFileSync(traces[0], join(HERE, '../../host/demo/trace.zip'));
  console.log(traces.join('\n'));
}
