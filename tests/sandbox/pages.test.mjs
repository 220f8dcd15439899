// What a pack cannot do to the browser. Each denial is paired with the same request where it is granted.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launchChromium, serve, until } from '../lib/index.mjs';
import { withProber } from './prober.mjs';

const PRIVATE = '<title>Private</title><input value="Private"><script>console.log("Private")</script>';
const browser = await launchChromium();
const { tab } = browser;
/** The same site as `site` on another port, so their frames share a process. Its `otherOrigin` gets its own. */
const neighbour = await serve({ routes: { '/': PRIVATE, '/data': 'real' } });
const site = await serve({
  routes: {
    '/': '<title>Public</title>',
    '/data': 'real',
    '/near': `<title>Public</title><iframe src="${neighbour.origin}"></iframe>`,
    '/far': `<title>Public</title><iframe src="${neighbour.otherOrigin}"></iframe>`,
  },
});
after(() => [browser, site, neighbour].forEach((each) => each.close()));

const start = (t, settings, options) => withProber(t, { origins: [site.origin], ...settings }, { cdp: browser.url, ...options });
const raw = (request, target = tab.id) => ({ target, json: JSON.stringify(request) });
const command = (method, params = {}, more = {}) => ['prober_send', raw({ method, params, ...more })];
const operation = (request) => ['prober_perform', raw(request)];
const nested = (tool, args) => ['prober_call', { json: JSON.stringify([tool, { target: tab.id, ...args }]) }];

const TITLE = command('Runtime.evaluate', { expression: 'document.title' });
const EVENTS = operation({ events: { methods: ['Runtime.console', 'Page.frameNavigated'] } });
const PICTURE = operation({ capture: { clip: { x: 0, y: 0, width: 4, height: 4, scale: 1 } } });
const POINTER = command('Input.dispatchMouseEvent', { type: 'mouseMoved', x: 30, y: 30 });
const KEYS = command('Input.insertText', { text: 'typed' });

test('a method that is not listed is refused, whatever the grant', async (t) => {
  await tab.load(site.origin);
  const mcp = await start(t, { origins: ['*'] });
  assert.match(await mcp.ok(...TITLE), /Public/);
  for (const method of ['Target.getTargets', 'Network.getAllCookies', 'Storage.getCookies', 'Page.captureSnapshot']) {
    await mcp.fails('policy', ...command(method));
  }
  await mcp.fails('policy', ...command('Page.navigate', { url: neighbour.origin }));
  await mcp.fails('policy', ...command('Runtime.evaluate', { expression: '1', contextId: 1 }));
  await mcp.fails('policy', ...operation('cookies'));
});

test('a pack that only observes cannot act or run scripts, itself or through another', async (t) => {
  await tab.load(site.origin);
  const mcp = await start(t, { grants: ['page_observe', 'tools'], tools: ['*'] });
  await mcp.ok(...command('DOM.getDocument'));
  const script = 'document.title = "Changed"';
  for (const call of [TITLE, KEYS, operation({ navigate: site.origin }), nested('eval', { script })]) await mcp.fails('policy', ...call);
  assert.equal(await tab.evaluate('document.title'), 'Public');
});

test("another origin's tab is out of reach, also through another pack", async (t) => {
  const mcp = await start(t, { tools: ['*'] });
  const calls = [TITLE, nested('eval', { script: 'document.title' })];
  await tab.load(site.origin);
  for (const call of calls) assert.match(await mcp.ok(...call), /Public/);
  await mcp.fails('policy', ...operation({ navigate: neighbour.origin }));
  await tab.load(neighbour.origin);
  for (const call of [...calls, EVENTS, PICTURE]) await mcp.fails('policy', ...call);

  await tab.load(site.origin);
  assert.doesNotMatch(await mcp.ok(...EVENTS), /Private/);
});

test('a tab that a pack holds is lost to it on leaving the grant', async (t) => {
  await tab.load(site.origin);
  const mcp = await start(t);
  let isAttached = false;
  const call = mcp.call('prober_linger', { target: tab.id }, { onprogress: () => (isAttached = true) });
  await until(() => isAttached);
  await tab.load(neighbour.origin);
  assert.equal((await call).kind, 'policy');
});

test('an ungranted frame in the same process closes the page, until its next document', async (t) => {
  await tab.load(`${site.origin}/near`);
  const { root } = await tab.send('DOM.getDocument', { depth: -1, pierce: true });
  const { backendNodeId } = root.children[0].children[1].children[0].contentDocument;
  const byNumber = command('DOM.getOuterHTML', { backendNodeId });
  const granted = await start(t, { origins: [site.origin, neighbour.origin] });
  for (const call of [byNumber, EVENTS]) assert.match(await granted.ok(...call), /Private/);

  const mcp = await start(t);
  for (const call of [byNumber, command('Accessibility.getPartialAXTree', { backendNodeId }), EVENTS, PICTURE, POINTER]) {
    assert.ok((await mcp.fails('policy', ...call)).text.includes(`embeds ${neighbour.origin}`));
  }
  await tab.evaluate('document.querySelector("iframe").remove()');
  await mcp.fails('policy', ...byNumber);
  await tab.load(site.origin);
  await until(async () => !(await mcp.call(...TITLE)).isError);
  assert.doesNotMatch(await mcp.ok(...EVENTS), /Private/);
});

test("the nodes of another origin's tab are out of reach, although it shares the process", async (t) => {
  await tab.load(site.origin);
  await tab.send('Runtime.evaluate', { expression: `void open('${neighbour.origin}')`, userGesture: true });
  const { targetId } = await until(async () => (await browser.tabs()).find(({ title }) => title === 'Private'));
  const popup = await browser.attach(targetId);
  t.after(popup.close);
  const documentOf = async (each) => (await each.send('DOM.getDocument')).root.backendNodeId;
  const [own, foreign] = [await documentOf(tab), await documentOf(popup)];

  const mcp = await start(t);
  assert.match(await mcp.ok(...command('DOM.getOuterHTML', { backendNodeId: own })), /Public/);
  await mcp.fails('cdp', ...command('DOM.getOuterHTML', { backendNodeId: foreign }));
  await mcp.fails('cdp', ...command('DOM.resolveNode', { backendNodeId: foreign }, { world: 'page' }));
  await mcp.fails('cdp', ...command('DOM.pushNodesByBackendIdsToFrontend', { backendNodeIds: [own, foreign] }));
});

test('an ungranted frame in another process cannot be entered, pointed at, typed into or pictured', async (t) => {
  await tab.load(`${site.origin}/far`);
  const options = { env: { CDP_FRAME_SITES: 'localhost' } };
  const granted = await start(t, { origins: [site.origin, neighbour.otherOrigin] }, options);
  const { frames } = await granted.json(...operation('info'));
  const inside = command('Runtime.evaluate', { expression: 'document.title' }, { frame: frames[1].id });
  for (const call of [inside, EVENTS]) assert.match(await granted.ok(...call), /Private/);
  for (const call of [POINTER, KEYS, PICTURE]) await granted.ok(...call);

  const mcp = await start(t, {}, options);
  assert.match(await mcp.ok(...TITLE), /Public/);
  for (const call of [inside, POINTER, KEYS, PICTURE]) await mcp.fails('policy', ...call);
  assert.doesNotMatch(await mcp.ok(...EVENTS), /Private/);
});

test('scripts and mocks that a pack leaves in a tab do not follow it to another origin', async (t) => {
  await tab.load(site.origin);
  const mcp = await start(t);
  await mcp.ok(...operation({ init_script: { name: 'mark', source: 'window.marked = true' } }));
  await mcp.ok(...operation({ mocks: [{ url: '*/data', status: 200, body: 'mocked' }] }));
  const look = async (origin) => {
    await tab.load(origin);
    return tab.evaluate(async () => [Boolean(globalThis.marked), await (await fetch('/data')).text()]);
  };
  assert.deepEqual(await look(site.origin), [true, 'mocked']);
  assert.deepEqual(await look(neighbour.origin), [false, 'real']);
});

test("a pack's state is its own, and is bounded", async (t) => {
  await tab.load(site.origin);
  const mcp = await start(t);
  const state = (key, bytes) => ['prober_state', { target: tab.id, key, bytes }];
  assert.equal(await mcp.json(...state('notes', 5)), 5);
  const sameBroker = { env: { TABSCOPE_RUNTIME_DIR: mcp.sandbox.runtime } };
  assert.equal(await (await start(t, {}, sameBroker)).json(...state('notes')), 5);
  assert.equal(await (await start(t, {}, { ...sameBroker, name: 'rival' })).json(...state('notes')), null);

  await mcp.fails('limit', ...state('hoard', 25 << 20));
  assert.equal(await mcp.json(...state('notes')), 5);
});
