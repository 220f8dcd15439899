// Recording: comparing, reloading, failing steps, long commits, and leaving the page as it was.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../lib/index.mjs';
import { demoFiles } from './build-demo.mjs';
import { bundle } from './bundle.mjs';
import { lineOf, reasonsIn, start } from './fixtures.mjs';

const demo = await demoFiles();
const routes = {
  ...(await bundle('shop')),
  ...(await bundle('hooks')),
  ...(await bundle('shop', { at: 'old', react: '18' })),
  ...Object.fromEntries(Object.entries(demo).map(([name, text]) => [`/demo/${name}`, text])),
};
const { visit, site, mcp, sandbox } = await start({ routes });

test('a fix is proved against a trace from before the reload', async () => {
  const page = await visit('/shop/?cost=5');
  const steps = 'fill #search "1"';
  assert.match(await sandbox.ok(['react-profile', page.tab.id, '--trace-name', 'before', steps]), /^1\. Row ×13, /m);
  await page.ok('nav', { url: `${site.origin}/shop/?fixed` });
  await page.holds("document.querySelector('li')");
  const text = await page.ok('react_profile', { steps, compare: 'before' });
  assert.match(text, /Before \("before"\) → after: 1 → 1 commits.*\n {2}Row: 13 → 0 renders, [\d.]+ → 0.0 ms/);
  assert.doesNotMatch(text, /memo defeated|context Theme|remounted/);

  const gone = await page.fails('not-found', 'react_get_trace_overview', { traceName: 'before' });
  assert.match((await mcp.follow(gone)).text, /^1\. Row ×13/m);
});

test('the errors of recording, and a failed step ends it', async () => {
  const page = await visit('/shop/');
  const says = async (pattern, ...call) => assert.match((await page.fails(...call)).text, pattern);
  await says(/Not currently profiling/, 'not-found', 'react_stop_profiling');
  await says(/Unknown trace "nope"/, 'not-found', 'react_profile', { steps: 'click #help', compare: 'nope' });
  assert.equal(await page.tab.evaluate("document.querySelector('#popup')"), null);
  await says(/steps/, 'invalid-arguments', 'react_profile');
  assert.ok((await page.call('react_profile', { steps: 'no-such-step', traceName: 'failed' })).isError);
  await says(/Unknown trace/, 'not-found', 'react_get_trace_overview', { traceName: 'failed' });

  assert.deepEqual(await page.json('react_start_profiling', { traceName: 't' }), { status: 'started', traceName: 't' });
  await says(/Already profiling trace "t"/, 'busy', 'react_profile', { steps: 'click #help' });
  assert.deepEqual(await page.json('react_stop_profiling'), { status: 'stopped', traceName: 't', commits: 0 });
  for (const commitIndex of [0, -1])
    await says(/Commit index out of range/, 'not-found', 'react_get_commit_report', { traceName: 't', commitIndex });
  assert.match(await page.ok('react_profile', { traceName: 't' }), /committed nothing/);
});

test('stopping leaves the root and its fibers as they were', async () => {
  const page = await visit('/old/');
  const describeRoot = () => {
    const container = document.getElementById('shop');
    const root = container[Object.keys(container).find((key) => key.startsWith('__reactContainer'))].stateNode;
    const accessors = Object.values(Object.getOwnPropertyDescriptors(root)).filter(({ get }) => get);
    return [accessors.length, root.current.mode, root.current.child.mode];
  };
  const before = await page.tab.evaluate(describeRoot);
  await page.ok('react_profile', { steps: 'fill #search "2"' });
  assert.deepEqual(await page.tab.evaluate(describeRoot), before);
});

test('a root made during a recording is reported as missing, unless a hook tells of it', async () => {
  const page = await visit('/shop/');
  const steps = `eval "mountCounter('New', overlay)"`;
  assert.match(await page.ok('react_profile', { steps }), /A root that was created during the recording is not in it/);
  const loading = await page.ok('react_profile', { steps: 'reload; waitfor li' });
  assert.match(loading, /Row ×40, [\d.]+ ms: mounted[^]*The page loaded anew/);
  assert.match(await page.ok('react_profile', { steps }), /^1\. Counter ×1, [\d.]+ ms: mounted \(.*\)$/m);
});

test('state is named by hook id past hooks that fill several slots, and effects are timed', async () => {
  const page = await visit('/hooks/', "document.querySelector('output')");
  const shows = (text) => `document.querySelector('output').textContent === '${text}'`;
  const reasons = (commits) => commits.map((commit) => reasonsIn(commit).Everything);
  const added = await page.record('click #add', shows('1,0,11,11'));
  assert.deepEqual(reasons(added), [['state: hook 4'], ['state: hook 12']]);
  // The effects spin for 3 and 6 ms, so this holds however fast the machine is.
  assert.ok(added[0].layoutDuration > 2.5 && added[0].passiveDuration > 5.5);
  assert.deepEqual(reasons(await page.record('click #store', shows('2,0,11,11'))), [['state: hook 0']]);
  const sent = reasons(await page.record('click #send', shows('2,1,11,11')));
  assert.deepEqual([...new Set(sent.flat())].sort(), ['state: hook 1', 'state: hook 2']);
});

test('commits that follow each other with no idle time keep their own reasons', async () => {
  const page = await visit('/shop/');
  const burst = "(async () => { for (const id of ['help', 'row-3', 'help']) await document.getElementById(id).click() })()";
  const commits = (await page.record(`eval "${burst}"`, "document.querySelector('#search').value === '3'")).map(reasonsIn);
  assert.deepEqual(
    commits.map(({ Shop, Help, Popup }) => [Shop, Help, Popup]),
    [
      [undefined, ['state: hook 1'], ['mount']],
      [['state: hook 0'], ['parent'], ['parent']],
      [undefined, ['state: hook 1'], undefined],
    ],
  );
});

test('a commit in which nothing rendered is not counted', async () => {
  const page = await visit('/shop/');
  await page.ok('click', { element: '#row-3' });
  // Setting the same state again makes React render Shop, find no change, and commit all the same.
  assert.deepEqual(await page.record('eval "document.querySelector(`#row-3`).click()"', 'true'), []);
});

test('a commit of thousands is paged, and its profile stays small', async () => {
  const page = await visit('/shop/?rows=1000&cost=0');
  const text = await page.ok('react_profile', { steps: 'fill #search "P"', traceName: 'long' });
  assert.ok(text.includes('Row ×1000') && Buffer.byteLength(text) < 3000);
  const components = [];
  let reply = await page.call('react_get_commit_report', { traceName: 'long', commitIndex: 0 });
  for (; reply; reply = reply.next && (await mcp.follow(reply))) components.push(...JSON.parse(reply.blocks[0]).components);
  const [{ componentsChanged }] = await page.json('react_get_trace_overview', { traceName: 'long' });
  assert.ok(componentsChanged > 3000);
  assert.equal(new Set(components.map(({ uid }) => uid)).size, componentsChanged);
  assert.ok(components.every((each, index) => index === 0 || each.actualDuration <= components[index - 1].actualDuration));
});

test("the demo's app is built from its source, and shows a defeated memo", async () => {
  for (const [name, text] of Object.entries(demo)) {
    assert.ok(readFileSync(join(ROOT, 'host/demo/app', name), 'utf8') === text, `${name} is stale: run build-demo.mjs`);
  }
  const page = await visit('/demo/index.html', "document.querySelector('li')");
  const text = await page.ok('react_profile', { steps: 'fill #search "h"' });
  assert.match(text, new RegExp(`Row ×120.*memo defeated by \`onSelect\`.*App.jsx:${lineOf('demo/App.jsx', '<Row')}`));
});
