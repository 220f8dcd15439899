// One app on each React, in tabs that were running before tabscope came and have no DevTools hook.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bundle } from './bundle.mjs';
import { briefHooks, lineOf, reasonsIn, start } from './fixtures.mjs';

const VERSIONS = ['17', '18', '19-0', '19'];
const builds = VERSIONS.flatMap((react) => [
  bundle('shop', { react, at: react }),
  bundle('shop', { react, at: `${react}-built`, production: true }),
]);
const { visit } = await start({ routes: Object.assign({}, ...(await Promise.all(builds))) });

const KEYSTROKE = ['fill #search "1"', "document.querySelectorAll('li').length === 13"];
const at = (file, text) => `${file}:${lineOf(`shop/${file}`, text)}`;
const names = (entries) => entries.map(({ name }) => name);

for (const react of VERSIONS) {
  // React 19.0 alone keeps no record of where JSX was written.
  const hasSites = react !== '19-0';

  test(`React ${react}, development`, async (t) => {
    const page = await visit(`/${react}/`);

    await t.test('the tree has both roots and each kind of component', async () => {
      const { nodes, note } = await page.json('react_get_component_tree');
      const kinds = Object.fromEntries(nodes.map(({ name, type }) => [name, type]));
      const wanted = {
        Shop: 'function',
        Counter: 'class',
        'ForwardRef(Field)': 'forwardRef',
        'Memo(Row)': 'memo',
        'Memo(Legend)': 'memo',
        'Theme.Provider': 'context',
        Suspense: 'suspense',
        main: 'host',
      };
      assert.deepEqual({ ...kinds, ...wanted }, kinds);
      assert.deepEqual(
        names(nodes.filter(({ type }) => type === 'root')),
        Array(2).fill(react === '17' ? 'createLegacyRoot()' : 'createRoot()'),
      );
      assert.equal(note, undefined);
    });

    await t.test('hooks nest, and reading them leaves the app alone', async () => {
      const read = async (name) => briefHooks((await page.inspect(name, { includeHooks: true })).hooks);
      await page.holds('helpEffects === 1');
      assert.deepEqual(await read('Help'), [
        [0, 'Ref', 1],
        [null, 'Toggle', [[1, 'State', false]]],
        [2, 'Effect', '[fn]'],
      ]);
      assert.deepEqual(await read('Memo(Badge)'), [
        [null, 'Locale', 'en'],
        [null, 'Theme', { accent: 'teal' }],
      ]);
      assert.deepEqual(await read('Memo(Legend)'), [[0, 'State', 'In stock']]);
      assert.deepEqual(await page.tab.evaluate('[helpRenders.current, helpEffects]'), [1, 1]);
    });

    await t.test('owners differ from parents, and have their source lines', async () => {
      const uid = await page.uid('Hint');
      assert.deepEqual(names(await page.json('react_get_parent_stack', { uid })).slice(0, 3), ['section', 'Panel', 'main']);
      assert.deepEqual(names(await page.json('react_get_owner_stack', { uid })), ['Shop']);
      const { stack } = await page.json('react_get_owner_stack_trace', { uid: await page.uid('Memo(Row)') });
      const [list, shop] = hasSites ? [at('List.jsx', '<Row'), at('Shop.jsx', '<List')] : ['unknown', 'unknown'];
      assert.match(stack, new RegExp(`^\n {4}at List \\(.*${list}.*\n {4}at Shop \\(.*${shop}`));
    });

    await t.test('a definition is mapped to its original line', async () => {
      for (const [name, file, text] of [
        ['Memo(Row)', 'List.jsx', 'function Row'],
        ['Counter', 'Counter.jsx', 'class Counter'],
        ['Memo(Legend)', 'parts.jsx', 'function Legend'],
      ]) {
        const { source, original } = await page.json('react_get_component_source', { uid: await page.uid(name) });
        assert.match(source.fileName, /^http:.*\/main\.js$/);
        assert.equal(`${original.file}:${original.line}`, `${react}/${at(file, text)}`);
      }
    });

    await t.test('a local update lists only what rendered', async () => {
      const [commit, ...more] = await page.record('click .count', "document.querySelector('.count').textContent === 'Visits: 1'");
      assert.deepEqual(
        [names(commit.components), reasonsIn(commit).Counter, commit.priority, more],
        [['Counter', 'button'], ['state: count'], 'Unknown', []],
      );
      assert.deepEqual((await page.inspect('Counter')).state, { count: 1, unit: 'times' });
    });

    await t.test('a profile ranks the rows first and names each planted mistake', async () => {
      const text = await page.ok('react_profile', { steps: KEYSTROKE[0], traceName: 'typing' });
      const place = (verb, file, jsx, owner) => `${verb} ${hasSites ? `at (${react}/)?${at(file, jsx)}` : `in ${owner}`}`;
      for (const cause of [
        `Row ×13, [\\d.]+ ms: memo defeated by \`onSelect\`, new each render.*${place('passed', 'List.jsx', '<Row', 'List')}, ${place('and before that', 'Shop.jsx', '<List', 'Shop')}`,
        `Toolbar ×1.*memo defeated by \`onClear\`.*${place('passed', 'Shop.jsx', '<Toolbar', 'Shop')}`,
        `Legend ×1.*memo defeated by \`style\`.*same content.*${place('passed', 'Shop.jsx', '<Legend', 'Shop')}`,
        `Badge ×1.*context Theme .*same content.*${place('provided', 'Shop.jsx', '<Theme.Provider', 'Shop')}`,
        'Ribbon ×1.*defined anew in each render',
        // React 17 has cleared the old props by the time that it commits.
        react === '17' ? 'Panel ×1' : 'Panel ×1.*its key is new',
        'Shop ×1.*state changed \\(hook 0\\)',
      ])
        assert.match(text, new RegExp(cause));
      assert.doesNotMatch(text, /Banner|Locale|Counter/);
      assert.ok(Buffer.byteLength(text) < 3000);

      const commit = await page.json('react_get_commit_report', { traceName: 'typing', commitIndex: 0 });
      const reasons = reasonsIn(commit);
      assert.deepEqual(
        [reasons.Shop, reasons['Memo(Row)'], reasons['Memo(Badge)'], reasons.Help, reasons.Ribbon, reasons['Memo(Banner)']],
        [['state: hook 0'], ['props: onSelect'], ['context: Theme'], ['parent'], ['mount'], undefined],
      );
      // Each row spins for half a millisecond, so this holds however fast the machine is.
      assert.ok(commit.components.filter(({ name }) => name === 'Memo(Row)').every(({ selfDuration }) => selfDuration > 0.2));
    });

    await t.test('after a reload, old uids are gone and the priority is known', async () => {
      const uid = await page.uid('Shop');
      await page.ok('reload');
      await page.holds("document.querySelector('li')");
      await page.json('react_get_component_tree');
      assert.match((await page.fails('not-found', 'react_get_component_by_uid', { uid })).text, /Component not found/);
      assert.equal((await page.record(...KEYSTROKE))[0].priority, 'Sync');
    });
    await page.tab.close();
  });

  test(`React ${react}, production: what exists is given, and what does not is said`, async () => {
    const page = await visit(`/${react}-built/`);
    const host = await page.json('react_get_component_by_dom_element', { element: '#help' });
    const [, { uid }] = await page.json('react_get_parent_stack', { uid: host.uid });
    const help = await page.json('react_get_component_by_uid', { uid, includeHooks: true });
    assert.deepEqual([help.hooks[0].name, briefHooks(help.hooks)[1][2]], ['Ref', [[1, 'State', false]]]);
    assert.match(help.note, /production build/);
    assert.equal((await page.json('react_get_component_source', { uid })).original.line, lineOf('shop/parts.jsx', 'function Help'));
    assert.match(await page.ok('react_get_owner_stack', { uid }), /^\[\]\nThis is a production build/);
    assert.match(
      await page.ok('react_which', { element: '#row-3 b' }),
      new RegExp(`${at('List.jsx', 'function Row')}\nProps: .*Product 3`),
    );

    const text = await page.ok('react_profile', { steps: KEYSTROKE[0], traceName: 'built' });
    assert.match(text, new RegExp(`1\\. \\S+ ×13: memo defeated by \`onSelect\`.*${at('List.jsx', 'function Row')}`));
    assert.match(text, /context Theme[^]*production build/);
    const [commit] = await page.json('react_get_trace_overview', { traceName: 'built' });
    assert.deepEqual([commit.renderDuration, commit.layoutDuration, commit.passiveDuration], [null, null, null]);
    await page.tab.close();
  });
}
