// A browser as people have it: a dense screen, and a zoom of their own.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratchFolder } from '../lib/index.mjs';
import { examine, setUp } from './setup.mjs';

const level = (zoom) => Math.log(zoom) / Math.log(1.2);
const profile = scratchFolder();
mkdirSync(join(profile, 'Default'));
const partition = { default_zoom_level: { x: level(1.5) }, per_host_zoom_levels: { x: { localhost: { zoom_level: level(0.5) } } } };
writeFileSync(join(profile, 'Default/Preferences'), JSON.stringify({ partition }));
const { tab, site, mcp, show } = await setUp({ routes: { '/': 'Small' }, browser: { profile, flags: ['--force-device-scale-factor=2'] } });

test('pictures show what was asked for', async () => {
  await show('<div style="height: 1200px"></div><p style="width: 200px; height: 100px; background: teal"></p>');
  assert.equal(await tab.evaluate('devicePixelRatio'), 3);
  for (const [tool, args] of [['elshot', { element: 'p' }], ['shot', { full: true }]]) {
    const { colours } = await examine(tab, (await mcp.call(tool, args)).images[0]);
    assert.ok(colours['0,128,128'] > 595 * 295, `${tool} has ${colours['0,128,128']} teal pixels`);
  }
});

test('viewport gives the page the size asked for, or says that the zoom forbids it', async () => {
  await show('');
  await mcp.ok('viewport', { size: '391x701' });
  assert.deepEqual(await tab.evaluate('[innerWidth, innerHeight]'), [391, 701]);
  await tab.load(site.otherOrigin);
  assert.match((await mcp.fails('not-applied', 'viewport', { size: '391x700' })).text, /reports 392x700, not 391x700/);
});
