// Each kind of step and of failure, and the walls around a run.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { Sandbox, launchChromium, serve, until } from '../lib/index.mjs';
import { HERE, expectVerdict, record, reproduce } from './setup.mjs';

let browser, sandbox, mcp, local, traces;
const run = (title, more) => ({ trace_path: traces[title], base_url: local.origin, ...more });
const contexts = async () => (await browser.send('Target.getBrowserContexts')).browserContextIds;

before(async () => {
  const folder = join(HERE, 'pages');
  const ci = await serve({ folder, routes: { '/api/stamp': (_, response) => response.end(Buffer.from([255, 0, 128])), '/api/stuck': () => {} } });
  const recorded = await record('steps.spec.js', { use: { baseURL: ci.origin } });
  ci.close();
  assert.match(recorded.output, /2 passed/);
  traces = recorded.traces;
  [local, browser] = await Promise.all([serve({ folder, routes: { '/api/stuck': 'now', '/api/new': 'fresh' } }), launchChromium()]);
  sandbox = new Sandbox({ cdp: browser.url });
  mcp = await sandbox.connect();
});

after(async () => {
  await sandbox?.close();
  [local, browser].forEach((each) => each?.close());
});

test('every kind of step is repeated, and a popup gets the same screen and answers', async () => {
  const text = await expectVerdict(mcp, 'not reproduced', run('every kind of step'));
  assert.match(text, /every step passes here too/);
  assert.match(text, /^Not repeated: assertions in the test's own code \(2\)$/m);
  assert.match(text, /Repeated (\d\d) of \1 steps/);
  assert.doesNotMatch(text, /Other values|otter/);
  assert.ok(!local.requests.some(({ url }) => url === '/api/stamp'));
});

test('each soft failure, a strict mode violation and a cover are told apart', async () => {
  const text = await expectVerdict(mcp, 'reproduced', run('four ways to fail'));
  const ways = [...text.matchAll(/^It fails as recorded: (.*)/gm)].map(([, way]) => way);
  assert.deepEqual(ways, ['it got 2', 'it got ["Twin","Twin"]', 'no element matches the locator', 'the locator matches 2 elements, where it must match one']);
  assert.match(await expectVerdict(mcp, 'reproduced', run('covered')), /is covered by <div>/);
});

test('a call that was never answered is never answered again', async () => {
  assert.match(await expectVerdict(mcp, 'reproduced', run('unanswered')), /GET \/api\/stuck is never answered/);
  await expectVerdict(mcp, 'not reproduced', run('unanswered', { network: 'live' }));
});

test('what cannot be repeated stops the run and is named', async () => {
  assert.match(await expectVerdict(mcp, 'diverged', run('upload')), /setInputFiles .*\nIt cannot be repeated: a trace does not hold the files/);
  assert.match(await expectVerdict(mcp, 'diverged', run('own code')), /test's own code.*the fixture is out of date/);
  assert.match(await expectVerdict(mcp, 'diverged', run('other origin')), /It cannot be repeated: it leads to "http:\/\/localhost:\d+"/);
});

test("a run has none of the user's cookies, calls only the app, and ends with its tab or on stop", async () => {
  await browser.tab.load(`${local.origin}/desk.html`);
  await browser.tab.evaluate(() => ((document.cookie = 'user=ren'), localStorage.setItem('user', 'ren')));
  const { target, text } = await reproduce(mcp, run('covered', { timezone: 'Asia/Tokyo' }));
  const facts = '[document.cookie, localStorage.length, new Date(0).getHours(), (1234.5).toLocaleString()]';
  assert.deepEqual(await mcp.json('eval', { script: facts }), ['', 0, 9, '1.234,5'], text);

  const call = (origin) => mcp.ok('eval', { script: `fetch('${origin}/api/new', { mode: 'no-cors' }).then(() => 'sent', () => 'blocked')` });
  assert.deepEqual([await call(local.origin), await call(local.otherOrigin)], ['sent', 'blocked']);
  await mcp.ok('eval', { script: `open('${local.otherOrigin}/api/new'); await new Promise((done) => setTimeout(done, 300))` });
  assert.equal(local.requests.filter(({ url }) => url === '/api/new').length, 1);
  // The user's own tab is under no rule meanwhile.
  await browser.tab.load(`${local.otherOrigin}/api/new`);

  assert.equal((await contexts()).length, 1);
  assert.ok((await mcp.ok('list')).includes(target));
  await mcp.ok('stop');
  await until(async () => (await contexts()).length === 0);
  assert.equal((await browser.tabs()).length, 1);
});

test('a user who denies scripts has denied the scripts in a trace', async () => {
  const strict = new Sandbox({ cdp: browser.url, env: { CDP_DENY_ACTIONS: 'eval' } });
  assert.equal((await strict.run(['reproduce_trace', traces.covered, local.origin])).kind, 'policy');
  await strict.close();
});
