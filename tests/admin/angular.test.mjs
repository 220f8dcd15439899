import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { guestPath, serveApp } from '../guests/guests.mjs';
import { BINARY, launchChromium, until } from '../lib/index.mjs';
import { User, sha256 } from './packs.mjs';

test('the Angular pack is installed into a running server, and used on the same connection', async (t) => {
  const binary = sha256(readFileSync(BINARY));
  const [path, site] = [await guestPath('angular'), await serveApp('angular')];
  const browser = await launchChromium();
  const user = new User(t, '', { cdp: browser.url });
  t.after(() => [site, browser].forEach((each) => each.close()));
  await site.load(browser.tab, 'development', '?rows=3');

  const mcp = await user.connect();
  let isTold = false;
  mcp.client.setNotificationHandler(ToolListChangedNotificationSchema, () => (isTold = true));
  await mcp.fails('unknown-tool', 'angular_tree');

  await user.pack('install', path, '--yes');
  await until(() => isTold);
  assert.ok((await mcp.client.listTools()).tools.some(({ name }) => name === 'angular_signals'));
  assert.match(await mcp.ok('angular_tree'), /App <shop-app>[^]*Row <shop-row>/);
  // Its steps are another pack's tools, which installing must have allowed.
  assert.match(await mcp.ok('angular_profile', { steps: 'click "#row-3 button"' }), /\bRow\b/);

  await user.pack('revoke', 'angular', 'page_script');
  await mcp.fails('policy', 'angular_tree');
  assert.equal(sha256(readFileSync(BINARY)), binary);
});
