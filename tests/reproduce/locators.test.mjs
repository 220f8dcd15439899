import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { Sandbox, launchChromium, serve } from '../lib/index.mjs';
import { HERE, record } from './setup.mjs';

test("locators find the same elements as Playwright's own, in the same order", async (context) => {
  const site = await serve({ folder: join(HERE, 'pages') });
  context.after(site.close);
  const { folder, traces, code, output } = await record('locators.spec.js', { use: { baseURL: site.origin, trace: { mode: 'on', screenshots: false, snapshots: false } } });
  assert.equal(code, 0, output);
  const expected = JSON.parse(readFileSync(join(folder, 'results.json'), 'utf8'));
  assert.ok(expected.filter(([, places]) => places.length > 0).length >= 150, 'most locators should match something');

  const browser = await launchChromium();
  const sandbox = new Sandbox({ cdp: browser.url });
  context.after(() => sandbox.close().then(browser.close));
  const run = JSON.parse(await sandbox.ok(['reproduce_trace', traces.locators, site.origin, '--json']));
  const found = run.steps.filter(({ action }) => action.startsWith('evalOnSelectorAll')).map(({ value }) => value);
  const results = expected.map(([locator, theirs], index) => ({ locator, theirs, ours: found[index] }));
  assert.deepEqual(results.filter(({ theirs, ours }) => !isDeepStrictEqual(theirs, ours)).slice(0, 12), []);
  context.diagnostic(`${expected.length} locators`);
});
