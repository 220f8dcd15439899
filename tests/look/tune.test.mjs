import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../lib/index.mjs';
import { setUp } from './setup.mjs';

const routes = {
  '/api/user': 'real',
  '/api/pay': (_, response) => response.writeHead(502, { 'set-cookie': 'sid=q7', 'x-trace': 'abc' }).end('gateway down'),
  '/old': (_, response) => response.writeHead(302, { location: '/api/user' }).end(),
  '/never': () => {},
};
const { browser, tab, site, sandbox, mcp, show } = await setUp({ routes });
const get = (url, options) => tab.evaluate((url, options) => fetch(url, options ?? {}).then(async (answer) => `${answer.status} ${await answer.text()}`, () => 'failed'), url, options);

test('viewport is read back, shows what changed, and lasts until it is reset', async () => {
  const page = '<style>@media (width < 500px) { nav { display: none } }</style><nav><a href="#">Shop</a></nav>';
  await show(page);
  const natural = await tab.evaluate('[innerWidth, innerHeight]');
  assert.equal(await sandbox.ok(['resize', tab.id, '390x700']), 'Viewport set to 390x700\nVerdict: continue\n- navigation\n- link "Shop"\n');
  await show(page);
  assert.equal(await mcp.ok('viewport'), 'Viewport 390x700');
  assert.equal(await mcp.ok('viewport', { size: '400x700' }), 'Viewport set to 400x700\nVerdict: continue');
  await mcp.fails('invalid-arguments', 'viewport', { size: '0x700' });
  await mcp.ok('viewport', { size: 'reset' });
  assert.deepEqual(await tab.evaluate('[innerWidth, innerHeight]'), natural);
});

test('inject adds and removes CSS under a strict content policy', async () => {
  const page = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>Bees</p>`;
  const colour = () => tab.evaluate('getComputedStyle(document.querySelector("p")).color');
  await show(page);
  assert.equal(await mcp.ok('inject', { css: 'p { color: rgb(1, 2, 3) }' }), 'Added 1 CSS rule as injection 1, for this document');
  assert.equal(await colour(), 'rgb(1, 2, 3)');
  await mcp.fails('invalid-arguments', 'inject', { css: 'p { colour: red }' });
  await mcp.ok('inject', { remove: '1' });
  assert.equal(await colour(), 'rgb(0, 0, 0)');
  await mcp.fails('not-found', 'inject', { remove: '1' });

  await mcp.ok('inject', { css: 'p { color: rgb(4, 5, 6) }', script: 'window.planted = 7', persist: true });
  await mcp.fails('script-error', 'inject', { script: 'null.a', persist: true });
  await show(page);
  assert.deepEqual([await colour(), await tab.evaluate('planted')], ['rgb(4, 5, 6)', 7]);
  assert.match(await mcp.ok('inject'), /^2 injections\n2 css .*\[persists\]\n3 script /);
  await mcp.ok('inject', { remove: 'all' });
  assert.equal(await colour(), 'rgb(0, 0, 0)');
  await show(page);
  assert.deepEqual([await colour(), await tab.evaluate('window.planted')], ['rgb(0, 0, 0)', undefined]);
});

test('emulate changes what the page sees until it is reset', async () => {
  const seen = () => tab.evaluate(() => ({
    width: innerWidth,
    scale: devicePixelRatio,
    phone: /iPhone/.test(navigator.userAgent),
    touch: matchMedia('(pointer: coarse)').matches,
    dark: matchMedia('(prefers-color-scheme: dark)').matches,
    language: navigator.language,
    number: (1234.5).toLocaleString(),
    offset: new Date(0).getTimezoneOffset(),
  }));
  const page = '<meta name="viewport" content="width=device-width">';
  await show(page);
  const natural = await seen();
  await mcp.ok('emulate', { device: 'iphone', color_scheme: 'dark', locale: 'de-DE' });
  await mcp.ok('emulate', { timezone: 'asia/tokyo', cpu: 2 });
  await mcp.fails('invalid-arguments', 'emulate', { timezone: 'Mars/Olympus', color_scheme: 'light' });
  await mcp.fails('invalid-arguments', 'emulate', { location: '200,0' });
  await show(page);
  assert.deepEqual(await seen(), { width: 393, scale: 3, phone: true, touch: true, dark: true, language: 'de-DE', number: '1.234,5', offset: -540 });
  assert.match(await mcp.ok('status'), /^Overrides: viewport 393x852, .*timezone Asia\/Tokyo, cpu 2$/m);
  assert.equal(await mcp.ok('emulate', { reset: true }), 'Nothing is emulated');
  await show(page);
  assert.deepEqual(await seen(), natural);
});

test('emulate sets the location and the connection', async () => {
  await show('');
  assert.match(await mcp.ok('emulate', { location: '35.68, 139.69' }), /only once the user lets it/);
  await browser.send('Browser.grantPermissions', { permissions: ['geolocation'] });
  assert.equal(await tab.evaluate('new Promise((done) => navigator.geolocation.getCurrentPosition(({ coords }) => done(coords.longitude)))'), 139.69);
  await mcp.ok('emulate', { network: 'offline', location: 'none' });
  assert.equal(await get('/api/user'), 'failed');
  await mcp.ok('emulate', { network: 'Slow 4G' });
  assert.equal(await get('/api/user'), '200 real');
  assert.equal(await mcp.ok('emulate', { network: 'none' }), 'Nothing is emulated');
});

test('mock answers, delays and blocks, with the newest rule first', async () => {
  await show('');
  await mcp.ok('mock', { url: '/api/user', body: '{"name":"Ana"}' });
  await mcp.ok('mock', { url: '/api/user', status: 503, times: 1, header: ['Retry-After: 5'] });
  assert.deepEqual([await get('/api/user?a'), await get(`${site.otherOrigin}/api/user`)], ['503 ', '200 {"name":"Ana"}']);
  assert.match(await mcp.ok('mock'), /answer 200 .*\(1 hit\)/);
  assert.match(await mcp.ok('netlog'), /GET 503 fetch .*\[mocked\]/);
  await mcp.ok('mock', { url: '/api/user', method: 'post', block: true });
  assert.deepEqual([await get('/api/user', { method: 'POST' }), await get('/api/user')], ['failed', '200 {"name":"Ana"}']);

  await mcp.ok('mock', { url: '/api/user', clear: true });
  await mcp.ok('mock', { url: '?late', delay_ms: 60_000 });
  assert.equal(await tab.evaluate('Promise.any([fetch("/api/user?late"), fetch("/old").then(() => fetch("/api/user?soon"))]).then(({ url }) => url.slice(-4))'), 'soon');
  await mcp.fails('not-found', 'mock', { url: '/absent', clear: true });
  for (const args of [{ url: '/a' }, { status: 500 }, { url: '/a', status: 500, block: true }, { url: '/a', header: ['bare'] }]) {
    await mcp.fails('invalid-arguments', 'mock', args);
  }
  assert.equal(await mcp.ok('mock', { clear: true }), 'Removed 1 rule. 0 rules in force');
  assert.equal(await get('/api/user'), '200 real');
});

test('netlog lists the requests of this document, and shows one with secrets masked', async () => {
  await show('');
  await get('/old');
  await get('/api/pay?access_token=tok9911abcdef', { method: 'POST', body: '{"sum":5,"password":"hunter2x"}', headers: { authorization: 'Basic k3' } });
  await tab.evaluate('void fetch("/never")');
  const log = await until(() => mcp.ok('netlog').then((log) => log.includes('/never') && log));
  assert.deepEqual(log.split('\n').map((line) => line.replace(/^\d+ (\w+ \S+ \w+) http.*/, '$1')), [
    '5 requests, 1 failed, 1 pending',
    'GET 200 document',
    'GET 302 fetch',
    'GET 200 fetch',
    'POST 502 fetch',
    'GET pending fetch',
  ]);
  const request = Number((await mcp.ok('netlog', { failed: true })).match(/^(\d+) POST/m)[1]);
  const full = await mcp.ok('netlog', { request });
  assert.match(full, /Request body:\n\{"sum":5[^]*x-trace: abc[^]*Response body:\ngateway down/);
  assert.doesNotMatch(log + full, /tok9911|hunter2x|Basic k3|q7/);
  assert.match(await mcp.ok('netlog', { request, unsafe_full: true }), /Basic k3/);
  assert.match(await mcp.ok('netlog', { search: 'NEVER' }), /1 matching/);
  assert.match(await mcp.ok('netlog', { all: true }), /503/);
  await mcp.fails('not-found', 'netlog', { request: 999_999 });
});

test('vitals names the element behind each figure', async () => {
  await show(`<body style="display: flow-root"><div id="banner"></div><h1 id="hero">A very large heading indeed</h1>
    <button id="slow" style="position: fixed; inset: auto 0 0 auto" onclick="for (const end = Date.now() + 250; Date.now() < end;); this.append('!')">Buy</button>`);
  await until(async () => /^LCP \d+ ms \(.*\): h1#hero "A very large.*\nCLS 0.000 \(good\)\nINP none/.test(await mcp.ok('vitals')));
  // The browser excuses shifts that come soon after it has sized the window.
  await until(async () => {
    await tab.evaluate('banner.style.height = banner.style.height ? "" : "400px"; new Promise(requestAnimationFrame)');
    return /^CLS \d\.\d+ \(.*\): h1#hero/m.test(await mcp.ok('vitals'));
  });
  const [x, y] = await tab.evaluate('[innerWidth - 9, innerHeight - 9]');
  for (const type of ['mousePressed', 'mouseReleased']) await tab.send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
  await until(async () => /^INP \d+ ms \((needs improvement|poor)\): button#slow/m.test(await mcp.ok('vitals')));
});
