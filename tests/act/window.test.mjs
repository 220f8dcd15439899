// Background mode in a browser with real windows.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { after, test } from 'node:test';
import { until } from '../lib/index.mjs';
import { start } from './setup.mjs';

const display = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1400x1000x24', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
const [number] = await once(display.stdout, 'data');
const { browser, tab, site, sandbox, mcp, page } = await start({ browser: { headless: false, env: { DISPLAY: `:${parseInt(number, 10)}` } } });
after(() => display.kill());
const isInFront = async () => (await tab.evaluate('document.visibilityState')) === 'visible';

test("a background tab is pictured and acted on while the user's stays in front", async () => {
  const behind = await browser.open(site.origin + page('<input><button onclick="hit($(\'input\').value)">Go</button>'), { background: true });
  assert.equal(await behind.evaluate('document.hidden'), true);
  for (let count = 0; count < 3; count++) assert.equal((await mcp.call('shot', { target: behind.id })).images.length, 1);
  await mcp.ok('flow', { steps: 'fill input kettle; hover Go; click Go; shot' });
  assert.deepEqual(await behind.evaluate('hits'), ['kettle']);
  await mcp.ok('open', { url: `${site.origin}/plain` });
  assert.ok(await isInFront());
});

test('a hidden tab that paints nothing fails with the call that brings it to the front', async () => {
  // A page paints nothing while it waits for a style sheet.
  let release;
  site.routes['/slow.css'] = (_, response) => (release = () => response.end());
  const { targetId } = await browser.send('Target.createTarget', { url: site.origin + page('<link rel="stylesheet" href="/slow.css"><h1>Late</h1>'), background: true });
  await until(() => release);
  const failure = await mcp.fails('hidden-tab', 'shot', { target: targetId });
  assert.ok(await isInFront());
  release();
  assert.equal((await mcp.follow(failure)).images.length, 1);
  await until(async () => !(await isInFront()));
});

for (const [name, value] of [['CDP_BACKGROUND', '0'], ['CDP_FOREGROUND', '1']]) {
  test(`${name}=${value} brings a tab to the front for its picture`, async () => {
    await browser.open(`${site.origin}/plain`);
    await until(async () => !(await isInFront()));
    await sandbox.ok(['shot', tab.id], { env: { [name]: value } });
    await until(isInFront);
  });
}
