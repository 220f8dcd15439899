import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { Sandbox, launchChromium, serve } from '../lib/index.mjs';
import { HERE, buildShop, projectFolder, runPlaywright, serveShop } from './setup.mjs';

/** Made up. */
const [PASSWORD, KEY] = ['plum "otter" 9Qx', 'ky2Fj64CwNa8uGo1'];
let browser, sandbox, mcp, desk, shop;

before(async () => {
  [browser, desk, shop] = await Promise.all([launchChromium(), serve({ folder: join(HERE, 'pages') }), serveShop(buildShop())]);
  sandbox = new Sandbox({ cdp: browser.url, env: { CDP_SECRET_KEY: KEY } });
  mcp = await sandbox.connect();
});

after(async () => {
  await sandbox?.close();
  [browser, desk, shop].forEach((each) => each?.close());
});

/** The ref of the last line of the outline that starts so. */
async function ref(start) {
  const lines = (await mcp.ok('perceive')).split('\n').filter((line) => line.trim().startsWith(start));
  return lines.at(-1).match(/ (@\d+)/)[1];
}

async function exportTo(folder, name) {
  await mcp.ok('export_test', { out: join(folder, name), title: name });
  return readFileSync(join(folder, name), 'utf8');
}

test('exported tests pass under real Playwright, and fail once the app breaks', async (context) => {
  const folder = projectFolder();
  await mcp.ok('open', { url: `${desk.origin}/desk.html` });
  await mcp.ok('fill', { element: '#name', value: 'Ren' });
  await mcp.ok('fill', { element: 'Password', value: PASSWORD });
  await mcp.ok('fill', { element: 'API key', secret: 'KEY' });
  await mcp.ok('click', { element: await ref('checkbox') });
  await mcp.ok('select', { element: 'Size', value: 'Large' });
  await mcp.ok('click', { element: '#save' });
  await mcp.ok('waitfor', { text: 'Saved Ren' });
  await mcp.ok('click', { element: '#odd' });
  await mcp.ok('click', { element: 'Options' });
  await mcp.ok('click', { element: '#pet' });
  await mcp.ok('type', { text: 'Mo' });
  await mcp.ok('press', { key: 'enter' });
  await mcp.ok('click', { element: await ref('button "Remove"'), accept_dialog: true });
  await mcp.ok('click', { element: await ref('button "Twin"'), double: true });
  await mcp.ok('drag', { from: '#card', to: '#tray' });
  await mcp.ok('click', { element: 'Pour' });
  await mcp.ok('eval', { script: '1 + 1' });
  await mcp.ok('click', { element: await ref('button "Pay"') });
  await mcp.ok('click', { element: 'Catalogue' });
  const source = await exportTo(folder, 'desk.spec.js');
  for (const part of [
    'getByRole("textbox", { name: "Name", exact: true }).fill("Ren")',
    'getByLabel("Password").fill(fromEnv("TEST_PASSWORD"))',
    'fill(fromEnv("CDP_SECRET_KEY"))',
    '{ name: "Gift wrap" })).toBeChecked()',
    `toContainText("Saved Ren, with ${PASSWORD.length + KEY.length} hidden letters")`,
    'toHaveAttribute("aria-expanded", "true")',
    'getByRole("row").filter({ hasText: "Assam" }).getByRole("button", { name: "Remove" }).click()',
    'toContainText("Twin 1 false 2")',
    '.contentFrame().getByRole("button", { name: "Pay" })',
    '// Left out: eval',
    'toHaveURL("/locators.html")',
  ]) {
    assert.ok(source.includes(part), `${part}\n${source}`);
  }
  assert.doesNotMatch(source, /otter|ky2F|Saving/);

  await mcp.ok('open', { url: shop.origin });
  await mcp.ok('waitfor', { text: 'Assam' });
  await mcp.ok('click', { element: await ref('button "One more"') });
  await mcp.ok('fill', { element: 'Coupon', value: 'SPRING' });
  await mcp.ok('click', { element: 'Apply' });
  await mcp.ok('waitfor', { text: '$18' });
  assert.match(await exportTo(folder, 'shop.spec.js'), /getByText\("Assam × 2 One more"/);
  const env = { TEST_PASSWORD: PASSWORD, CDP_SECRET_KEY: KEY };
  const passing = await runPlaywright(folder, { env, use: { trace: 'off' } });
  assert.match(passing.output, /2 passed/);

  const other = projectFolder();
  await exportTo(other, 'shop.spec.js');
  const broken = await serveShop(buildShop({ 'Basket.jsx': ['item.count + 1', 'item.count + 2'] }));
  context.after(broken.close);
  const failing = await runPlaywright(other, { env: { BASE_URL: broken.origin }, use: { trace: 'off' }, expectMs: 2000 });
  assert.equal(failing.code, 1, failing.output);
  assert.match(failing.output, /expect\(locator\)/);
});

test('a long journal keeps its order, and can be cleared', async () => {
  await mcp.ok('open', { url: `${desk.origin}/desk.html` });
  await mcp.ok('journal', { clear: true });
  await mcp.fails('nothing-to-export', 'export_test');
  const values = Array.from({ length: 30 }, (_, index) => `guest ${index}`);
  for (const value of values) await mcp.ok('fill', { element: '#name', value });
  const source = await exportTo(projectFolder(), 'long.spec.js');
  assert.match(source, /\{\n {2}await page\.goto\("\/desk\.html"\);/);
  assert.deepEqual([...source.matchAll(/\.fill\("(.*)"\)/g)].map(([, value]) => value), values);
});
