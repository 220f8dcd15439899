import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../lib/index.mjs';
import { setUp } from './guests.mjs';

const { tab, site, sandbox, mcp, load, withGrants } = await setUp('vue');
const withoutIds = (text) => text.replace(/ v\d+[a-z]{3}/g, '');
const read = (component, more) => mcp.json('vue_component', { component, ...more });

/** By component, why it updated. */
async function causesOf(steps) {
  const [{ components }] = JSON.parse(await sandbox.ok(['--json', 'vue-updates', steps]));
  return Object.fromEntries(components.map(({ name, causes }) => [name, causes]));
}

for (const build of ['development', 'production']) {
  test(`${build}: the tree folds rows, and looks through Teleport, slots and Suspense`, async () => {
    await load(build);
    const [title, ...lines] = withoutIds(await mcp.ok('vue_tree')).split('\n');
    assert.equal(title.includes('production'), build === 'production');
    assert.deepEqual(lines, ['App', '  Total', '  Panel', '    Account', '  Row ×200']);
    assert.match(withoutIds(await mcp.ok('vue_tree', { component: 'section' })), /\nPanel\n {2}Account$/);
    assert.match(await mcp.ok('vue_tree', { name: 'row' }), /(Row v\w+\n){80}These are the first 80 of 200\.$/);
  });

  test(`${build}: an id, a ref or a selector leads to the component`, async () => {
    const row = await read('#row-3 button');
    assert.deepEqual(
      [row.component, row.props, row.attrs],
      ['Row', { product: 3, look: { dense: true } }, { id: 'row-3' }],
    );
    assert.deepEqual(await read(row.id), row);
    assert.deepEqual(await read((await mcp.ok('perceive')).match(/"Add 3".*(@\d+)/)[1]), row);
    const owners = { h1: 'App', b: 'Account', output: 'Total', section: 'Panel', 'shop-app': 'App' };
    for (const [element, name] of Object.entries(owners)) assert.equal((await read(element)).component, name, element);
    await mcp.fails('not-found', 'vue_component', { component: 'footer' });
  });

  test(`${build}: values are bounded, opened by path, and masked`, async () => {
    await load(build);
    const { data, computed, injected, parents } = await read('b');
    assert.deepEqual(data.user, { name: 'Zoë 🙂', password: '<masked>' });
    assert.deepEqual([data.loop, data.history.at(-1)], [{ big: '10n', self: '[circular]' }, '[4980 more]']);
    assert.deepEqual(computed, { greeting: 'Hello Zoë 🙂', broken: '[threw no value]' });
    assert.deepEqual([injected.cart.items, withoutIds(parents.join())], [[], 'Panel,App']);
    assert.deepEqual(Object.keys((await read('b', { path: 'data.history', offset: 4998 })).data.history), [
      '4998',
      '4999',
    ]);
    assert.deepEqual((await read('b', { path: 'data["user"].password' })).data, { user: { password: '<masked>' } });
    assert.equal(
      (await read('b', { path: 'data.user.password', unsafe_full: true })).data.user.password,
      'planted-before',
    );
    assert.equal((await read('b', { path: 'data.header.value' })).data.header.value, '<masked>');
    await mcp.fails('not-found', 'vue_component', { component: 'b', path: 'data.nothing' });
  });
}

test('the state of a script setup is read, and an id ends with its component', async () => {
  await load();
  await mcp.ok('click', { element: '#row-200 button' });
  const { id, setup, file } = await read('#row-200');
  assert.deepEqual([setup, file], [{ taken: 1 }, 'src/Row.vue']);
  assert.deepEqual((await read('output')).setup, {
    cart: { items: [200], coupon: { percent: 0 } },
    sum: 200,
    total: 200,
    isLarge: false,
  });
  const app = await read('h1');
  await mcp.ok('click', { element: '#fewer' });
  await mcp.fails('not-found', 'vue_component', { component: id });
  await load();
  await mcp.ok('vue_tree');
  await mcp.fails('not-found', 'vue_component', { component: app.id });
});

test('each update has its cause: state, a computed ref, a prop, or force', async () => {
  await load();
  assert.deepEqual(await causesOf('click "#row-3 button"'), {
    Row: ['state taken: 0 → 1'],
    Total: ['added cart.items.0 through computed total'],
  });
  assert.deepEqual(await causesOf('click #coupon; click #coupon'), {
    Total: ['state cart.coupon.percent through computed total ×2: 10 → 20'],
  });
  assert.deepEqual(await causesOf('fill #query a'), {
    App: ['state query: "" → "a"'],
    Row: ['prop look ×200: a new value that looks the same'],
  });
  assert.deepEqual(await causesOf('click #renew'), { Account: ['state user.password: "<masked>" → "<masked>"'] });
  assert.deepEqual(await causesOf('click #rotate'), { Account: ['state header.value: "<masked>" → "<masked>"'] });
  assert.deepEqual(await causesOf('click #force'), { Account: ['a forced update'] });
});

test('a component that mounts during the steps is watched too, and nothing stays behind', async () => {
  const text = await mcp.ok('vue_updates', { steps: 'click #more; click "#row-201 button"', name: 'row' });
  assert.match(
    text,
    /^Vue [\d.]+: 203 updates in .* ms, 1 mount\.\nRow v\w+ in src\/Row.vue: 201 updates of 201 instances/,
  );
  assert.match(text, /\n {2}state taken: 0 → 1$/);
  await mcp.fails('no-element', 'vue_updates', { steps: 'click #nothing' });
  const left = await tab.evaluate(() => {
    const { effect } = document.querySelector('#row-1').__vueParentComponent;
    return [effect.fn.name, typeof effect.onTrigger];
  });
  assert.deepEqual(left, ['componentUpdateFn', 'undefined']);
  await mcp.fails('page-changed', 'vue_updates', { steps: 'reload' });
});

test('a production build gives the causes that it can, and says what it lacks', async () => {
  await load('production');
  assert.match((await read('#row-1')).note, /production build/);
  assert.deepEqual(await causesOf('fill #query a; click #renew; click "#row-3 button"'), {
    App: ['state'],
    Account: ['state password'],
    Row: ['prop look ×200: a new value that looks the same', 'state'],
    Total: ['computed'],
  });
  assert.match(await mcp.ok('vue_updates', { seconds: 0 }), /0 updates.*\nA production build/);
});

test('5,000 rows give replies as short as 200 do', async () => {
  await load('development', '?rows=5000');
  assert.match(await mcp.ok('vue_tree'), /^[^]{0,200}Row ×5000 \w+$/);
  assert.match(await mcp.ok('vue_updates', { steps: 'fill #query a' }), /^(?=[^]{0,400}$)[^]*prop look ×5000/);
});

test('without the grants for steps, it still records for some seconds', async () => {
  await load();
  const user = withGrants(['page_observe', 'page_script']);
  assert.equal((await user.run(['vue-updates', 'click #coupon'])).kind, 'policy');
  await tab.evaluate(`setInterval(() => document.querySelector('#row-1 button').click(), 10)`);
  assert.match(await user.ok(['vue-updates', '--seconds', '0.2']), /state taken/);
});

test('an app in a frame is found; bad input and a page without Vue are errors', async () => {
  await tab.load(`${site.origin}/framed`);
  await until(() => tab.evaluate(`frames[0].document.querySelector('#row-2 button')`));
  const tree = await mcp.ok('vue_tree');
  assert.match(tree, /^Vue [\d.]+ in the frame http/);
  assert.equal((await read(tree.match(/Row ×2 (\w+)/)[1])).props.product, 1);
  await mcp.fails('invalid-arguments', 'vue_component', { component: 'p[' });
  await mcp.fails('invalid-arguments', 'vue_component', {});
  await mcp.fails('no-element', 'vue_component', { component: '#nothing' });

  const [ref] = (await mcp.ok('perceive')).match(/@\d+/);
  await tab.load(`${site.origin}/plain`);
  await mcp.fails('stale-ref', 'vue_component', { component: ref });
  for (const tool of ['vue_tree', 'vue_updates']) await mcp.fails('no-vue', tool);
  await mcp.fails('no-vue', 'vue_component', { component: 'h1' });
});
