import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { serve, until } from '../lib/index.mjs';
import { start } from './setup.mjs';

const { browser, tab, site, sandbox, mcp, page, show, closeOthers, hits } = await start();
const neighbour = await serve({ routes: { '/private': '<title>Private title</title><button>Private words</button>' } });
const limited = await sandbox.connect({ env: { CDP_ALLOWED_ORIGINS: site.origin } });
test.after(neighbour.close);

test('a page outside the allowed origins is not even requested', async () => {
  const away = `${neighbour.origin}/private`;
  site.routes['/bounce'] = (_, response) => response.writeHead(302, { location: away }).end();
  await show(`<a href="${away}">Link</a><a href="/bounce">Redirect</a><a href="/bounce" target="_blank">Popup</a>
    <button onclick="$('iframe').src = '${away}'">Frame</button><iframe></iframe>`);
  for (const url of [away, `${site.origin}/bounce`]) await limited.fails('policy', 'nav', { url });
  for (const element of ['Link', 'Redirect', 'Popup']) await limited.fails('policy', 'click', { element });
  await limited.fails('policy', 'open', { url: away });
  await limited.ok('click', { element: 'Frame' });
  assert.deepEqual(neighbour.requests, []);
  assert.match(await tab.evaluate('location.pathname'), /^\/page/);
  await until(async () => (await browser.tabs()).length === 1);
});

test('a tab or frame that is outside them already is not read', async () => {
  await show(`<h1>Public words</h1><iframe src="${neighbour.origin}/private"></iframe>`);
  const outline = await limited.ok('perceive');
  assert.match(outline, /Public words/);
  assert.doesNotMatch(outline + (await limited.ok('text')), /Private/);
  await limited.fails('no-element', 'click', { element: 'Private words', wait_ms: 0 });
  await limited.fails('policy', 'eval', { script: 'document.title', frame: neighbour.origin });

  await tab.load(`${neighbour.origin}/private`);
  assert.doesNotMatch(await limited.ok('list'), /private/i);
  for (const tool of ['perceive', 'shot', 'cookies', 'reload', 'closetab']) await limited.fails('policy', tool);
});

test('a cross-site frame is one line until the user lists its site', async () => {
  await show(`<iframe src="${site.otherOrigin}${page('<input aria-label="Card number">')}"></iframe>`);
  assert.doesNotMatch(await mcp.ok('perceive'), /Card number/);
  const listed = await sandbox.connect({ env: { CDP_FRAME_SITES: 'localhost' } });
  const [, field] = (await listed.ok('perceive')).match(/FRAME CONTENT[^]*"Card number" (@\d+)/);
  await listed.ok('fill', { element: field, value: '42' });
  await mcp.fails('policy', 'fill', { element: field, value: '7' });
  await mcp.fails('policy', 'press', { key: '7' });
});

test('over MCP, local pages need a grant, and a URL is never a script', async () => {
  await show('');
  writeFileSync(join(sandbox.cwd, 'notes.html'), '<h1>Notes</h1>');
  const notes = pathToFileURL(join(sandbox.cwd, 'notes.html')).href;
  for (const url of [notes, 'chrome://version', `view-source:${notes}`, 'javascript:hit(1)']) await mcp.fails('policy', 'nav', { url });
  assert.deepEqual(await hits(), []);
  await sandbox.ok(['nav', tab.id, notes]);
  await mcp.fails('policy', 'perceive');
  assert.match(await sandbox.ok(['perceive']), /Notes/);
});

test('a denied action is denied inside flow and batch', async () => {
  await closeOthers();
  await show('');
  const denied = await sandbox.connect({ env: { CDP_DENY_ACTIONS: 'eval' } });
  await denied.fails('policy', 'flow', { steps: 'eval hit(1)' });
  await denied.fails('policy', 'batch', { steps: 'call () => hit(1)' });
  assert.deepEqual(await hits(), []);
});
