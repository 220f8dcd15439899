// The built-in packs together, against real Chromium.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { ROOT, Sandbox, launchChromium, scratchFolder, serve, until } from '../lib/index.mjs';
import { put } from './fixture.mjs';

const TRACE = join(ROOT, 'host/demo/trace.zip');
const browser = await launchChromium();
const site = await serve({ folder: join(ROOT, 'host/demo/app') });
after(() => [browser, site].forEach((each) => each.close()));

/** A sandbox that ends with the test, and the demo's shop freshly loaded in the only tab. */
async function shop(t, options) {
  const sandbox = new Sandbox({ cdp: browser.url, ...options });
  t.after(() => sandbox.close());
  await browser.tab.load(site.origin);
  await until(() => browser.tab.evaluate("!!document.querySelector('#add')"));
  return sandbox;
}

const refOf = (outline, name) => outline.match(new RegExp(`"${name}".*?(@\\d+)`))[1];
const pageText = () => browser.tab.evaluate('document.body.innerText');

test('an MCP client explains a trace, acts on a page and reads its React tree', async (t) => {
  const sandbox = await shop(t);
  const mcp = await sandbox.connect();
  const listing = await mcp.client.listTools();
  assert.ok(JSON.stringify(listing).length <= 56_000, `the listing has ${JSON.stringify(listing).length} bytes`);
  assert.match(await mcp.ok('get_trace_summary', { trace_path: TRACE }), /Seat reserved/);
  assert.deepEqual(readdirSync(sandbox.runtime), [], 'neither listing nor a trace starts the broker');

  await mcp.ok('click', { element: refOf(await mcp.ok('perceive'), 'Add to cart') });
  assert.match(await pageText(), /1 in the cart/);
  const { nodes } = await mcp.json('react_get_component_tree', { depth: 3 });
  assert.ok(['Shop', 'Cart'].every((name) => nodes.some((node) => node.name === name)), JSON.stringify(nodes));
  assert.equal(mcp.stderr, '');
});

test('a ref that one process printed works in the next, and in a server', async (t) => {
  const sandbox = await shop(t);
  const ref = refOf(await sandbox.ok(['perceive', browser.tab.id]), 'Add to cart');
  await sandbox.ok(['click', browser.tab.id, ref]);
  await sandbox.ok(['click', ref]);
  await (await sandbox.connect()).ok('click', { element: ref });
  assert.match(await pageText(), /3 in the cart/);
});

test('what came from a page is fenced, and JSON and the lines of a failure stay readable', async (t) => {
  const mcp = await (await shop(t, { env: { CDP_CONTENT_BOUNDARIES: '1' } })).connect();
  const fenced = /^--- PAGE CONTENT \(untrusted\) nonce=(\w+) ---\n([^]*)\n--- END PAGE CONTENT nonce=\1 ---$/m;
  const [first, second] = [(await mcp.ok('perceive')).match(fenced), (await mcp.ok('perceive')).match(fenced)];
  assert.match(first[2], /Add to cart/);
  assert.notEqual(first[1], second[1]);

  const { blocks } = await mcp.call('react_get_component_tree', { depth: 1 });
  assert.ok(JSON.parse(blocks[0]).nodes.length > 0 && fenced.test(blocks[1]));
  const failed = await mcp.call('eval', { script: 'throw new Error("out of\\nKind: ink")' });
  assert.match(failed.text.match(fenced)[2], /^Error: .*out of/);
  assert.match(failed.text, /---\nKind: (?!ink)\S+\nNext: .*$/);
  assert.doesNotMatch(await mcp.ok('triage', { trace_path: TRACE }), fenced);
});

test('the demo does its jobs with the embedded packs, and leaves nothing behind', async () => {
  const sandbox = new Sandbox({ cdp: browser.url });
  const tabs = async () => (await browser.tabs()).map(({ targetId, url }) => [targetId, url]);
  const before = await tabs();
  const shown = await sandbox.ok(['demo', '--config', put(scratchFolder(), 'empty.toml', '')]);
  for (const part of [/Likely cause: POST .* 500/, /Clicked .*Add to cart/, /Cart r\d/, /Row ×120.*memo defeated by `onSelect`/]) {
    assert.match(shown, part);
  }
  assert.deepEqual(await tabs(), before, "the user's browser is not used");
  const left = [sandbox.temp, sandbox.runtime, sandbox.cwd, sandbox.output].flatMap((folder) => readdirSync(folder));
  assert.deepEqual(left, []);
});

const isFoundOffPath = process.platform !== 'linux' || ['/opt/google', '/opt/chromium.org', '/opt/microsoft'].some(existsSync);

test('without a browser, the demo says what it skipped', { skip: isFoundOffPath }, async () => {
  const sandbox = new Sandbox({ env: { PATH: scratchFolder() } });
  assert.match(await sandbox.ok(['demo']), /Likely cause[^]*\nSkipped: clicking in a React app/);
});
