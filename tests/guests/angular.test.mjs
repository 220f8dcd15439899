import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { until } from '../lib/index.mjs';
import { setUp } from './guests.mjs';

const { tab, site, sandbox, mcp, load, withGrants } = await setUp('angular');
const withoutRefs = (text) => text.replace(/ @\d+/g, '');
const ADD = 'click "#row-3 button"';

/** Checks that a reply places a class at the line of its name, or at its decorator just above. */
function assertSource(text, name, file) {
  const lines = readFileSync(new URL(`angular-app/${file}`, import.meta.url), 'utf8').split('\n');
  const truth = lines.findIndex((line) => line.startsWith(`export class ${name} `)) + 1;
  const [, shownFile, line] = text.match(new RegExp(`\\b${name}\\b[^\n]* at \\S*?([\\w.]+):(\\d+)`)) ?? [];
  assert.ok(shownFile === file && [truth, truth - 1].includes(Number(line)), `${name} is at ${file}:${truth}\n${text}`);
}

for (const build of ['development', 'jit']) {
  test(`${build}: the tree folds rows, and its refs work with other tools`, async () => {
    await load(build);
    const tree = await mcp.ok('angular_tree');
    assert.deepEqual(withoutRefs(tree).split('\n').slice(1), [
      'App <shop-app>',
      '  Total <shop-total>',
      '  Panel <shop-panel>',
      '    Account <shop-account>',
      '  List <shop-list>',
      '    Row <shop-row> ×200',
      '      Price <shop-price>',
    ]);
    const [row] = tree.match(/(?<=×200 )@\d+/);
    assert.match(await mcp.ok('html', { element: row }), /id="row-1"/);
    assert.match(
      withoutRefs(await mcp.ok('angular_tree', { element: row })),
      /\nRow <shop-row>\n {2}Price <shop-price>$/,
    );
  });

  test(`${build}: an element leads to its component, owners, directives and their sources`, async () => {
    const reply = await mcp.call('angular_which', { element: '#row-3 button' });
    assert.match(
      reply.text,
      /^#row-3 button is rendered by Row .*\nDirective Hint .*\nListens for click\nOwners.*\n {2}List .*\n {2}App /,
    );
    for (const name of ['Row', 'Hint', 'List']) assertSource(reply.text, name, 'list.ts');
    assertSource(reply.text, 'App', 'main.ts');
    assert.deepEqual(JSON.parse((await mcp.follow(reply)).text).inputs, { product: 3 });
    // Projected content, markup that Angular did not make, a shadow root and a host.
    const owners = {
      h1: 'rendered by App',
      b: 'rendered by Account',
      output: 'rendered by Total',
      'shop-list': 'the host of List',
    };
    for (const [element, words] of Object.entries(owners)) {
      assert.match(await mcp.ok('angular_which', { element }), new RegExp(`^${element} is ${words} `));
    }
  });

  test(`${build}: a profile finds the slow hook and the rows that are checked for nothing`, async () => {
    const text = await mcp.ok('angular_profile', { steps: ADD });
    assert.match(text, /1 change detection cycle in .* 203 component checks\.\nListeners: Row button click ×1/);
    assert.match(text, /^List \(eager\).* 1 check of 1 instance, 0 markup changes, ngDoCheck ×1 /m);
    assert.match(text, /^Row \(eager\).* 200 checks of 200 instances, 0 markup changes$/m);
    assert.match(text, /^Total \(OnPush\).* 1 check of 1 instance, 1 markup change$/m);
    assert.doesNotMatch(text, /^Price/m);
    assertSource(text, 'Row', 'list.ts');
  });

  test(`${build}: the signal graph has field names and values, and no sibling's effect`, async () => {
    assert.deepEqual((await mcp.ok('angular_signals', { element: 'output' })).split('\n').sort(), [
      'Signal graph of Total: 5 nodes',
      'computed {"Cart.total":3} reads Cart.items',
      'computed {"label":"Total 3"} reads Cart.total',
      'effect titles reads Cart.items',
      'signal {"Cart.items":[3]}',
      'template <shop-total> reads label',
    ]);
    const account = await mcp.ok('angular_signals', { element: 'shop-account' });
    assert.equal(
      account,
      'Signal graph of Account: 2 nodes\ntemplate <shop-account> reads password\nsignal {"password":"<masked>"}',
    );
    assert.match(await mcp.ok('angular_signals', { element: 'shop-row' }), /reads no signal/);
    const debugName = await tab.evaluate(`ng.getComponent(document.querySelector('shop-total')).cart.items.toString()`);
    assert.doesNotMatch(debugName, /Cart\./);
  });

  test(`${build}: injections are traced to their injectors, by name`, async () => {
    const traced = await mcp.ok('angular_injectors', { element: '#row-3' });
    const chain =
      '  Cart from root\n    Prices from root (is SalePrices)\n      API_URL from root\n  Selection from <shop-list>';
    assert.ok(
      traced.includes(
        `${chain}\n  "region" from Route: **\n  ANALYTICS (optional, not provided)\nHint injects nothing`,
      ),
      traced,
    );
    assert.match(traced, /asked:\n {2}<shop-list> provides Selection\n {2}Route: .*\n {2}root provides /);
    const all = await mcp.ok('angular_injectors');
    assert.match(
      all,
      /\n {2}platform .*\n {4}root .*Prices \(class SalePrices\), API_URL \(value\).*Cart.*\n {6}Route: .*"region" \(value\).*\n {8}<shop-list> provides Selection$/,
    );
    assert.match(await mcp.ok('angular_injectors', { name: 'api_' }), /:\n {4}root provides API_URL \(value\)$/);
  });
}

test('inputs and state are bounded, opened by path, and masked', async () => {
  await load();
  assert.deepEqual(await mcp.json('angular_component', { element: '#row-3 button' }), {
    component: 'Row',
    changeDetection: 'eager',
    outputs: 'added',
    inputs: { product: 3 },
    state: { cart: '[service Cart]', selection: '[service Selection]', region: 'eu', analytics: null },
    directives: { Hint: { inputs: { hint: 'A product' }, state: {} } },
  });
  const read = (element, more) => mcp.json('angular_component', { element, ...more });
  assert.deepEqual((await read('shop-panel')).inputs, { tone: 'plain' });
  const { cart } = (await read('#row-3', { path: 'state.cart' })).state;
  assert.deepEqual(cart, { prices: '[service SalePrices]', items: [], total: 0, currency$: 'EUR' });
  assert.deepEqual((await read('#row-3', { path: 'state.cart.prices.url' })).state, {
    cart: { prices: { url: '/api' } },
  });

  const { state } = await read('shop-account');
  assert.deepEqual(
    [state.loop, state.broken, state.form.user],
    [{ big: '10n', self: '[circular]' }, '[threw no value]', 'ada'],
  );
  assert.match(state.history.at(-1), /^\[49\d\d more\]$/);
  assert.deepEqual(Object.keys((await read('shop-account', { path: 'state.history', offset: 4998 })).state.history), [
    '4998',
    '4999',
  ]);
  for (const path of [undefined, 'state.password', 'state.passcode', 'state.form', 'state.form.secret']) {
    assert.doesNotMatch(JSON.stringify(await read('shop-account', { path })), /planted/);
  }
  assert.equal(
    (await read('shop-account', { path: 'state.password', unsafe_full: true })).state.password,
    'planted-in-a-signal',
  );
  await mcp.fails('not-found', 'angular_component', { element: 'shop-account', path: 'state.nothing' });
});

test('5,000 rows give replies as short as 200 do', async () => {
  await load('development', '?rows=5000');
  assert.match(await mcp.ok('angular_tree'), /^[^]{0,300}Row <shop-row> ×5000[^]{0,100}$/);
  assert.match(
    await mcp.ok('angular_tree', { name: 'price' }),
    /(Price <shop-price> @\d+\n){80}These are the first 80 of 5000\.$/,
  );
  const steps = `eval document.querySelector('#row-3 button').click()`;
  const { code, stdout } = await sandbox.run(['--json', 'angular-profile', steps]);
  assert.equal(code, 0, stdout);
  const [{ components }] = JSON.parse(stdout);
  assert.equal(components.find((each) => each.class.name === 'Row').checks, 5000);
});

test('a failed step, a reload and an element outside the app are errors that name the cause', async () => {
  await load();
  await mcp.fails('not-found', 'angular_which', { element: 'footer' });
  await mcp.fails('not-found', 'angular_tree', { name: 'nothing' });
  await mcp.fails('no-element', 'angular_profile', { steps: 'click #nothing' });
  await mcp.fails('page-changed', 'angular_profile', { steps: 'reload' });
});

test('without the grants for steps, it still records for some seconds', async () => {
  await load();
  const user = withGrants(['page_observe', 'page_script']);
  assert.equal((await user.run(['angular-profile', ADD])).kind, 'policy');
  assert.match(await user.ok(['angular-profile', '--seconds', '0']), /: 0 change detection cycles/);
  await tab.evaluate(`setInterval(() => document.querySelector('#row-1 button').click(), 10)`);
  assert.match(await user.ok(['angular-profile', '--seconds', '0.2']), /Listeners: Row button click ×\d/);
});

test('a production build gives its hosts, and says what it lacks', async () => {
  await load('production');
  const { text } = await mcp.follow(await mcp.fails('production-build', 'angular_which', { element: 'h1' }));
  assert.match(withoutRefs(text), /\n {2}<shop-list>\n {4}<shop-row> ×200\n {6}<shop-price>\nA production build/);
  for (const tool of ['angular_component', 'angular_signals'])
    await mcp.fails('production-build', tool, { element: 'h1' });
  for (const tool of ['angular_injectors', 'angular_profile']) await mcp.fails('production-build', tool);
});

test('an app in a frame is found, and a page without one is an error', async () => {
  await tab.load(`${site.origin}/framed`);
  await until(() => tab.evaluate(`frames[0].document.querySelector('#row-2 button')?.textContent`));
  assert.match(await mcp.ok('angular_tree'), /^Angular [\d.]+ in the frame http[^]*Row <shop-row> ×2 /);
  assert.deepEqual((await mcp.json('angular_component', { element: '#row-2' })).inputs, { product: 2 });
  await tab.load(`${site.origin}/plain`);
  for (const tool of ['angular_tree', 'angular_injectors', 'angular_profile']) await mcp.fails('no-angular', tool);
  await mcp.fails('no-angular', 'angular_which', { element: 'h1' });
});

test('it reaches no page but those on localhost', async () => {
  await tab.load('data:text/html,<h1>Elsewhere</h1>');
  await mcp.fails('policy', 'angular_tree');
});
