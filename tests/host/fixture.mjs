import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Sandbox, packPath } from '../lib/index.mjs';

export const FIXTURE = packPath('fixture');
const GRANTED = { grants: ['read_files', 'write_files', 'secrets', 'tools'], tools: ['*'] };
const BUILT_IN = ['playwright-trace', 'cdp-actions', 'react-devtools', 'page-tools', 'reproduce'];

/** A sandbox whose only pack is the fixture, with these settings, unless `packs` brings others. It ends with the test. */
export function withFixture(test, settings = {}, { packs, ...options } = {}) {
  const others = Object.fromEntries(BUILT_IN.map((name) => [name, { enabled: false }]));
  const sandbox = new Sandbox({ ...options, packs: { ...others, fixture: { ...GRANTED, ...settings }, ...packs } });
  test.after(() => sandbox.close());
  return sandbox;
}

/** Writes a file and gives its path. */
export function put(folder, name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}
