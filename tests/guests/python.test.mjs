import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Sandbox, launchChromium, serve } from '../lib/index.mjs';
import { guestPath } from './guests.mjs';

const path = await guestPath('python');
const browser = await launchChromium();
const site = await serve({ routes: { '/': '<a href="/a">A</a><a href="/b">B</a><a>No link</a>' } });
await browser.tab.load(site.origin);
const sandboxWith = (grants) => new Sandbox({ cdp: browser.url, packs: { links: { path, grants } } });
const [granted, observer] = [sandboxWith(['page_observe', 'page_script']), sandboxWith(['page_observe'])];
after(async () => {
  await Promise.all([granted.close(), observer.close()]);
  site.close();
  browser.close();
});

test('the Python example is an MCP tool and a command', async () => {
  const mcp = await granted.connect();
  assert.equal(await mcp.ok('links_count'), 'Links on this page: 2');
  assert.equal(await granted.ok(['links-count', '--target', browser.tab.id]), 'Links on this page: 2\n');
  await mcp.fails('invalid-arguments', 'links_count', { target: 5 });
});

test("the host's failures pass through it", async () => {
  assert.equal((await observer.run(['links-count'])).kind, 'policy');
  const { code, stderr } = await granted.run(['links-count', '--target', 'ZZZZZZZZ']);
  assert.equal(code, 1);
  assert.match(stderr, /no tab.*ZZZZZZZZ/);
});
