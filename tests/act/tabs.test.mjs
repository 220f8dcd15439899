import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import { until } from '../lib/index.mjs';
import { start } from './setup.mjs';

const { browser, tab, site, sandbox, mcp, page, show, ref, closeOthers, hits } = await start();
const plain = `${site.origin}/plain`;
afterEach(closeOthers);

test('list touches no tab, and with several there is no current one until it is named', async () => {
  const { targetId } = await browser.send('Target.createTarget', { url: `${plain}?access_token=tok9911abcdef`, background: true });
  const listing = await until(async () => (await mcp.ok('list')).match(/^.*\/plain.*$/m)?.[0]);
  assert.doesNotMatch(listing, /tok9911/);
  assert.equal((await browser.tabs()).find((each) => each.targetId === targetId).attached, false);
  assert.match((await mcp.fails('no-tab', 'perceive')).text, new RegExp(tab.id));
  await mcp.fails('no-tab', 'perceive', { target: 'ZZZZZZZZ' });
  await mcp.ok('perceive', { target: tab.id.toLowerCase() });
  assert.match(await mcp.ok('list'), new RegExp(`^${tab.id}\\*`, 'm'));
});

test('each client has its own current tab, and all share refs', async () => {
  await show(`<button onclick="hit(1)">Go</button>`);
  const go = await ref('Go');
  await sandbox.ok(['open', plain]);
  assert.match(await sandbox.ok(['perceive']), /Plain page/);
  assert.match(await mcp.ok('perceive'), /"Go"/);
  await sandbox.ok(['click', tab.id, go]);
  assert.deepEqual(await hits(), [1]);
});

test('nav, back, forward and reload report where the tab is', async () => {
  site.routes['/moved'] = (_, response) => response.writeHead(302, { location: '/plain' }).end();
  site.routes['/lost'] = (_, response) => response.writeHead(404).end('Lost');
  await show(`<iframe src="/plain"></iframe><button onclick="hit(1)">Go</button>`);
  const go = await ref('Go');
  assert.match(await mcp.ok('nav', { url: `${site.origin}/moved`.replace('http://', '') }), /\/plain, redirected from \S+\/moved/);
  await mcp.fails('stale-ref', 'click', { element: go });
  assert.match(await mcp.ok('back'), /\/page\d+/);
  assert.match(await mcp.ok('perceive'), /Plain page/);
  await mcp.ok('click', { element: 'Go' });
  assert.match(await mcp.ok('forward'), /\/plain/);
  await mcp.fails('no-history', 'forward');
  assert.match(await mcp.ok('nav', { url: `${plain}#part` }), /#part/);
  assert.match(await mcp.ok('back'), /\/plain$/m);
  await tab.evaluate('hits = [1]');
  await mcp.ok('reload');
  assert.deepEqual(await hits(), []);
  assert.match(await mcp.ok('nav', { url: `${site.origin}/lost` }), /HTTP 404/);
  assert.match((await mcp.fails('navigation-failed', 'nav', { url: `${site.origin}/broken` })).text, /ERR_EMPTY_RESPONSE/);
  await mcp.fails('navigation-failed', 'reload');
});

test('a page that asks to stay is left only on request', async () => {
  await show(`<button onclick="onbeforeunload = (event) => event.preventDefault(); hit('edited')">Edit</button><a href="/plain">Away</a>`);
  await mcp.ok('click', { element: 'Edit' });
  await mcp.fails('navigation-cancelled', 'reload');
  await mcp.fails('navigation-cancelled', 'click', { element: 'Away' });
  const failure = await mcp.fails('navigation-cancelled', 'nav', { url: plain });
  assert.deepEqual(await hits(), ['edited']);
  assert.match((await mcp.follow(failure)).text, /^Navigated/);
});

test('open makes a tab in the background, and closetab closes it', async () => {
  const [, id] = (await mcp.ok('open', { url: plain })).match(/^Opened tab (\w+)/);
  assert.equal(await tab.evaluate('document.visibilityState'), 'visible');
  assert.match(await mcp.ok('closetab'), new RegExp(`^Closed tab ${id}`));
  assert.equal((await browser.tabs()).length, 1);
});

test('a vanished tab is followed only on request, and only by reads', async () => {
  const old = await browser.open(plain);
  await mcp.ok('perceive', { target: old.id });
  const twin = await browser.open(plain);
  await tab.load(site.origin + page(''));
  await old.close();
  await until(async () => !(await mcp.ok('list')).includes(old.id));
  assert.match((await mcp.fails('target-vanished', 'perceive', { target: old.id })).text, new RegExp(twin.id));
  await mcp.fails('target-vanished', 'eval', { script: '1' });
  await mcp.fails('invalid-arguments', 'click', { target: old.id, element: 'h1', follow_url: true });
  assert.match(await mcp.ok('perceive', { target: old.id, follow_url: true }), new RegExp(`Rebound: .*${twin.id}`));
});

test('a new tab is reported once it has a document', async () => {
  await show(`<a href="/plain" target="_blank">Help</a><a href="/never" target="_blank">Billing</a><button onclick="window.open()">Blank</button>`);
  assert.match(await mcp.ok('click', { element: 'Help' }), /opened new tab \w+ \S+\/plain/);
  assert.match(await mcp.ok('click', { element: 'Blank' }), /opened new tab \w+ about:blank/);
  assert.match((await mcp.fails('popup-uncommitted', 'click', { element: 'Billing' })).next, /^list/);
  assert.equal(await mcp.ok('eval', { script: '1 + 1' }), '2');
});

test('a popup that closes itself on a click is a reaction', async () => {
  await show(`<button onclick="window.open('${page('<button onclick="window.close()">Done</button>')}')">Sign in</button>`);
  const [, target] = (await mcp.ok('click', { element: 'Sign in' })).match(/new tab (\w+)/);
  assert.match(await mcp.ok('click', { target, element: 'Done' }), /the tab closed/);
});

test('a stuck tab fails soon, and holds up neither list nor another tab', async () => {
  await show('');
  const stuck = await browser.open(site.otherOrigin + page('<button id="go">Go</button>'));
  await stuck.evaluate('void setTimeout(() => { for (;;); })');
  let hasFailed = false;
  const clicking = mcp.fails('opener-blocked', 'click', { target: stuck.id, element: '#go' }).finally(() => (hasFailed = true));
  assert.match(await mcp.ok('list'), new RegExp(stuck.id));
  assert.equal(await mcp.ok('eval', { target: tab.id, script: '1' }), '1');
  assert.equal(hasFailed, false);
  assert.match((await clicking).next, /^open /);
  await mcp.ok('closetab', { target: stuck.id });
});

test('a crashed page is named as such, and reload brings it back', async () => {
  const doomed = await browser.open(`${site.otherOrigin}/plain`);
  const waiting = mcp.fails('tab-crashed', 'eval', { target: doomed.id, script: 'window.began = true; new Promise(() => {})', timeout_ms: 60_000 });
  await until(() => doomed.evaluate('window.began'));
  doomed.send('Page.crash').catch(() => {});
  assert.match((await mcp.follow(await waiting)).text, /^Reloaded/);
  assert.match(await mcp.ok('perceive'), /Plain page/);
});

test('actions take turns, and a cancelled one gives up its turn', async () => {
  await show('');
  const cancel = new AbortController();
  const first = mcp.call('eval', { script: 'hits.push(1); new Promise(() => {})', timeout_ms: 60_000 }, { signal: cancel.signal }).catch(() => {});
  await until(async () => (await hits()).length);
  const second = mcp.ok('eval', { script: 'hits.push(2)' });
  await mcp.ok('perceive');
  assert.deepEqual(await hits(), [1]);
  cancel.abort();
  await Promise.all([first, second]);
  assert.deepEqual(await hits(), [1, 2]);
});
