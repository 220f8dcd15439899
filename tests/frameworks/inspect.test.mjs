// Reading an app: values, errors, the outline, long lists, frames and odd roots.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../lib/index.mjs';
import { bundle } from './bundle.mjs';
import { briefHooks, lineOf, start } from './fixtures.mjs';

const routes = {
  '/plain': '<p>No React</p>',
  ...(await bundle('shop')),
  ...(await bundle('hooks')),
  ...(await bundle('shop', { at: 'old', react: '18' })),
};
const { visit, site, mcp, sandbox } = await start({ routes, env: { CDP_FRAME_SITES: 'localhost' } });
const shop = await visit('/shop/?suspended');
const at = (file, text) => `shop/${file}:${lineOf(`shop/${file}`, text)}`;

test('a tab is untouched until a React tool is called on it, and a page without React gets a clear error', async () => {
  const page = await visit('/plain', 'document.body');
  const hasHook = () => page.tab.evaluate("'__REACT_DEVTOOLS_GLOBAL_HOOK__' in window");
  await page.ok('reload');
  assert.equal(await hasHook(), false);
  for (const tool of ['react_outline', 'react_get_component_tree', 'react_start_profiling']) {
    assert.match((await page.fails('no-react', tool)).text, /No mounted React roots found/);
  }
  await page.ok('reload');
  assert.equal(await hasHook(), true);
});

test('huge, cyclic and throwing props give a small reply', async () => {
  const reply = await shop.inspect('Diagnostics');
  const { many, long, ...rest } = reply.props;
  assert.deepEqual([many[1], many.at(-1)], [{ n: 1 }, `[${100_001 - many.length} more]`]);
  assert.match(long, /^x+… \[1000000 characters\]$/);
  assert.match(rest.revoked, /^\[threw /);
  assert.deepEqual(
    { ...rest, revoked: 0 },
    {
      ring: { name: 'ring', self: '[circular]' },
      revoked: 0,
      big: '12345678901234567890n',
      stock: { '[type]': 'Map', hat: 3 },
      deep: { a: { b: { c: '[max depth]' } } },
      account: { name: 'ada', apiKey: '<masked>' },
      header: { name: 'Authorization', value: '<masked>' },
      missing: null,
      trap: { value: '[threw no entry]' },
      level: 2,
    },
  );
  assert.ok(JSON.stringify(reply).length < 10_000);
});

test('a path opens what was cut, and does not get round the masker', async () => {
  const props = async (args) => (await shop.inspect('Diagnostics', args)).props;
  assert.deepEqual(await props({ path: 'props.deep.a.b' }), { deep: { a: { b: { c: { d: 'bottom' } } } } });
  assert.deepEqual(await props({ path: 'many[99999].n' }), { many: { 99999: { n: 99999 } } });
  assert.deepEqual(await props({ path: 'many', offset: 99_998 }), { many: { 99998: { n: 99998 }, 99999: { n: 99999 } } });
  assert.deepEqual(await props({ path: 'stock.hat' }), { stock: { hat: 3 } });
  assert.deepEqual(await props({ path: 'account.apiKey' }), { account: { apiKey: '<masked>' } });
  assert.deepEqual(await props({ path: 'header.value' }), { header: { name: 'Authorization', value: '<masked>' } });
  assert.deepEqual(await props({ path: 'account.apiKey', unsafe_full: true }), { account: { apiKey: 'k-1f2e3d4c5b6a' } });
  assert.deepEqual((await shop.inspect('Shop', { path: 'hooks.1.39' })).hooks, { 1: { 39: { id: 39, name: 'Product 39' } } });
  const { text } = await shop.fails('not-found', 'react_get_component_by_uid', { uid: await shop.uid('Diagnostics'), path: 'deep.z.y' });
  assert.match(text, /nothing at "props.deep.z"/);
});

test('a typed password is masked in state and in props', async () => {
  await shop.ok('fill', { element: '#pass', value: 'correct horse' });
  assert.equal((await shop.inspect('Login', { includeHooks: true })).hooks[0].value, '<masked>');
  assert.equal((await shop.json('react_get_component_by_dom_element', { element: '#pass' })).props.value, '<masked>');
});

test('errors keep the wording that agents know', async () => {
  const says = async (pattern, ...call) => assert.match((await shop.fails(...call)).text, pattern);
  await says(/Component not found: "r77777"/, 'not-found', 'react_get_parent_stack', { uid: 'r77777' });
  await says(/Component not found: ""/, 'not-found', 'react_get_component_tree', { rootUid: '' });
  await says(/DOM element is not managed by React/, 'not-found', 'react_get_component_by_dom_element', { element: '#plain' });
  await says(/DOM element is required/, 'invalid-arguments', 'react_get_component_by_dom_element', { element: ' ' });
  await shop.tab.evaluate('window.breakLogin = true');
  await says(/Failed to inspect hooks. Cause: the login is broken/, 'script-error', 'react_get_component_by_uid', {
    uid: await shop.uid('Login'),
    includeHooks: true,
  });
  await shop.tab.evaluate('window.breakLogin = false');
  assert.deepEqual(await shop.json('react_get_component_source', { uid: await shop.uid('main') }), { source: null });
});

test('which takes a ref from perceive, follows portals, and looks above foreign elements', async () => {
  const [ref] = (await shop.ok('perceive'))
    .split('\n')
    .find((line) => line.includes('Clear'))
    .match(/@\d+/);
  const text = await shop.ok('react_which', { element: ref });
  assert.match(
    text,
    new RegExp(`rendered by Toolbar \\(r\\d+\\) at ${at('parts.jsx', '>Clear<')}\nDefined at ${at('parts.jsx', 'function Toolbar')}\n`),
  );
  assert.match(text, new RegExp(`Props: \\{"onClear":"\\[fn.*\n.*\n {2}Shop \\(r\\d+\\) at ${at('Shop.jsx', '<Toolbar')}$`));
  assert.match(await shop.ok('react_which', { element: '#legend' }), /rendered by Legend[^]*first:\n {2}Shop .*$/);

  await shop.ok('click', { element: '#help' });
  assert.match(await shop.ok('react_which', { element: '#raw' }), /is not React's.*rendered by Popup[^]*Help[^]*Shop/);
  await shop.fails('not-found', 'react_get_component_by_dom_element', { element: '#raw' });
  await shop.ok('click', { element: '#help' });
});

test('the outline folds rows and follows Suspense', async () => {
  const outline = async () => (await shop.ok('react_outline')).replace(/ r\d+/g, '');
  const parts = [
    'Banner [memo]',
    'Badge [memo]',
    'Field',
    'Toolbar [memo]',
    'Legend [memo]',
    'Ribbon',
    'Panel > Hint',
    'Help',
    'Login',
    'Diagnostics',
  ];
  const expected = (suspense) =>
    [
      'createRoot() #shop > Shop > Locale.Provider > Theme.Provider',
      ...[...parts, suspense, 'List > Row ×40 [memo]'].map((line) => `  ${line}`),
      'createRoot() #counter > Counter',
    ].join('\n');
  assert.equal(await outline(), expected('Suspense [suspended] > Hint'));
  await shop.tab.evaluate('loadReviews()');
  await shop.holds('reviews');
  assert.equal(await outline(), expected('Suspense [resolved] > Stars'));
  assert.match(await sandbox.ok(['react-outline', shop.tab.id, await shop.uid('List')]), /^List r\d+ > Row ×40 r\d+ \[memo\]\n$/);
});

test('every hook of React 19 has its id and value', async () => {
  const page = await visit('/hooks/', "document.querySelector('output')");
  const { hooks } = await page.inspect('Everything', { includeHooks: true });
  const id = await page.tab.evaluate("document.querySelector('p').id");
  assert.equal(hooks[1].value, 'store at 1');
  assert.deepEqual(briefHooks(hooks), [
    [null, 'Theme', 'dark'],
    [null, 'Store', [[0, 'SyncExternalStore', 1]]],
    [1, 'Transition', false],
    [2, 'ActionState', 0],
    [3, 'Optimistic', 'calm'],
    [4, 'Reducer', 10],
    [5, 'Ref', 'kept'],
    [6, 'Id', id],
    [null, 'Use', 'hello'],
    [null, 'FormStatus', { pending: false, data: null, method: null, action: null }],
    [7, 'EffectEvent', '[fn]'],
    [8, 'InsertionEffect', '[fn]'],
    [9, 'LayoutEffect', '[fn]'],
    [10, 'Effect', '[fn]'],
    [11, 'ImperativeHandle', null],
    [12, 'DeferredValue', 10],
  ]);
});

test('5,000 rows: the outline stays small, and the tree comes in pages whose links hold', async () => {
  const page = await visit('/shop/?rows=5000&cost=0');
  const outline = await page.ok('react_outline');
  assert.ok(outline.includes('Row ×5000') && Buffer.byteLength(outline) < 3000);
  const found = await page.json('react_find_components', { name: 'mo(ro', page: 9999, pageSize: 3 });
  assert.deepEqual([found.page, found.totalCount, found.results.map(({ key }) => key)], [1667, 5000, ['4998', '4999']]);
  // React gives up on stacks past 10,000 elements, and the rows before agree on this one.
  assert.match(await page.ok('react_which', { element: '#row-4999' }), new RegExp(`by Row \\(r\\d+\\) at ${at('List.jsx', '<li')}`));

  const seen = new Set();
  let [reply, total] = [await page.call('react_get_component_tree'), 0];
  for (; reply; reply = reply.next && (await mcp.follow(reply))) {
    const { nodes, totalCount } = JSON.parse(reply.blocks[0]);
    const uids = new Set(nodes.map(({ uid }) => uid));
    assert.ok(Buffer.byteLength(reply.text) <= 128 * 1024);
    assert.ok(nodes.every((node) => [node.firstChild, node.nextSibling].every((uid) => uid === null || uids.has(uid))));
    uids.forEach((uid) => seen.add(uid));
    total = totalCount;
  }
  assert.ok(total > 15_000 && seen.size === total);
  await page.tab.close();
});

test('roots are found in shadow DOM and inside other roots', async () => {
  const page = await visit('/shop/');
  await page.tab.evaluate(() => {
    window.mountCounter('Shadow', document.getElementById('plain').attachShadow({ mode: 'open' }));
    window.mountCounter('Nested', document.querySelector('output'));
  });
  await page.holds("plain.shadowRoot.firstChild && document.querySelector('output button')");
  assert.equal((await page.json('react_find_components', { name: 'Counter' })).totalCount, 3);
});

test('frames of this site and another, with different Reacts, share one space of uids and one trace', async () => {
  site.routes['/frames'] =
    `<iframe src="/plain"></iframe><iframe src="/shop/?rows=2"></iframe><iframe src="${site.otherOrigin}/old/?rows=3" width="600" height="800"></iframe>`;
  const page = await visit('/frames', "frames[1].document.querySelector('li')");
  const rows = await until(async () => {
    const { results } = await page.json('react_find_components', { name: 'Row' });
    return results.length === 5 && results;
  });
  assert.equal(new Set(rows.map(({ uid }) => uid)).size, 5);
  const { uid } = rows.find(({ key }) => key === '2');
  assert.equal((await page.json('react_get_component_by_uid', { uid })).props.item.name, 'Product 2');
  assert.equal((await page.json('react_get_component_source', { uid })).original.file, 'old/List.jsx');
  const outline = await page.ok('react_outline');
  for (const part of [/\[in frame http:\/\/127[^]*Row ×2/, /\[in frame http:\/\/localhost[^]*Row ×3/]) assert.match(outline, part);
  assert.match(await page.ok('react_which', { element: '#row-2' }), new RegExp(`rendered by Row \\(${uid}\\)`));
  const steps = `click #row-2; eval "frames[1].document.querySelector('.count').click()"`;
  assert.match(await page.ok('react_profile', { steps, traceName: 'both' }), /: 2 commits/);
  const first = async (commitIndex) => (await page.json('react_get_commit_report', { traceName: 'both', commitIndex })).components[0].name;
  assert.deepEqual([await first(0), await first(1)], ['Shop', 'Counter']);
});

test('a portal into a frame belongs to the document that renders it', async () => {
  const page = await visit('/shop/');
  await page.tab.evaluate(
    () => void (window.popupContainer = document.body.appendChild(document.createElement('iframe')).contentDocument.body),
  );
  await page.ok('click', { element: '#help' });
  const { uid } = await page.json('react_get_component_by_dom_element', { element: '#popup' });
  assert.equal((await page.json('react_get_owner_stack', { uid })).at(-1).uid, await page.uid('Shop'));
  assert.equal((await page.json('react_find_components', { name: 'Popup' })).totalCount, 1);
});
