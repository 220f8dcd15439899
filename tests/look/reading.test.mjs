import assert from 'node:assert/strict';
import { test } from 'node:test';
import { transform } from 'esbuild';
import { until } from '../lib/index.mjs';
import { body, setUp } from './setup.mjs';

const routes = { '/inner': '<p>Framed</p><iframe name="deep" srcdoc="Deeper"></iframe>' };
const { tab, site, sandbox, mcp, show, allPages } = await setUp({ routes });

test('text is what a person sees, with blocks, cells and preformatted text kept apart', async () => {
  await show(`<h1>Bees</h1><p>They <b>huddle</b>\n  close.<br>All winter.</p><p hidden>Unseen</p><pre> a\n  b</pre>
    <table><tr><td>Hive<td>3<tr><td>Queen<td>1</table><input value="Typed"><input type="password" value="hunter2"><iframe src="/inner"></iframe>`);
  assert.deepEqual(body(await mcp.ok('text')), ['Bees', 'They huddle close.', 'All winter.', ' a', '  b', 'Hive\t3', 'Queen\t1', 'Typed', 'Framed', 'Deeper']);
  assert.deepEqual(body(await mcp.ok('text', { element: 'h1' })), ['Bees']);
});

test('text auto finds the main content, with or without a landmark', async () => {
  const prose = '<p>The colony huddles around the queen.</p><p>It shivers to keep warm.</p>';
  for (const main of [`<main>${prose}<nav>Related</nav></main>`, `<article>${prose}</article>`, `<div>${prose}</div>`]) {
    await show(`<div><a href="#">Visit our shop</a></div>${main}<div>Imprint</div>`);
    assert.deepEqual(body(await mcp.ok('text', { auto: true })), ['The colony huddles around the queen.', 'It shivers to keep warm.']);
  }
});

test('long text and markup come in pages that lose nothing', async () => {
  await show(`<p>${'蜂の巣'.repeat(4000)}</p>${'<p>巣</p>'.repeat(1000)}`);
  for (const tool of ['text', 'html']) assert.equal((await allPages(tool)).join('').match(/巣/g).length, 5000);
});

test('html is live, includes shadow roots and hides passwords', async () => {
  await show(`<form><input value="hunter2" title="a>b" type="password"><input name="city" value="Kobe"><p id="host"></p></form>
    <script>host.attachShadow({ mode: 'closed' }).innerHTML = '<i>Inside</i>'</script>`);
  const markup = await mcp.ok('html', { element: 'form' });
  assert.match(markup, /value="Kobe".*<template shadowrootmode="closed"><i>Inside/);
  assert.doesNotMatch(markup, /hunter2/);
  assert.match(await mcp.ok('html', { unsafe_full: true }), /<title>Test[^]*hunter2/);
  await mcp.fails('no-element', 'html', { element: '#absent' });
});

test('frame gives the tree', async () => {
  const url = await show('<iframe src="/inner"></iframe>');
  assert.deepEqual(body(await mcp.ok('frame')), [url, `  ${site.origin}/inner`, '    about:srcdoc name="deep"']);
});

test('summary is short', async () => {
  await show(`<h1>Stock</h1><p role="alert">Sold out</p><p>All parts</p><input aria-label="Find">${'<button>Order</button>'.repeat(500)}`);
  assert.deepEqual(body(await mcp.ok('summary')), ['Alerts: "Sold out"', 'Headings: "Stock"', 'Text: "All parts"', 'Controls: textbox "Find", 500 buttons']);
});

test('console formats, folds, filters, masks and maps to sources', async () => {
  const source = '\n\nconst fail = (why: string) => {\n  throw new Error(why);\n};\nfail("out of ink");';
  routes['/app.js'] = (await transform(source, { loader: 'ts', sourcefile: 'printer.ts', sourcemap: 'inline', minify: true })).code;
  await show(`<script>
    console.log('%c%s has %d', 'color: red', 'Ana', 3, { a: 1, b: 'x' }, [1, 2], null, undefined);
    for (let i = 0; i < 3; i++) console.warn('again');
    console.error('lookup failed; Authorization: Bearer c2FtcGxlLW9ubHktMTIzNDU2');
    </script><script src="/app.js"></script><img src="/absent.png">`);
  const log = await until(() => mcp.ok('console').then((log) => log.includes('absent.png') && log));
  assert.match(log, /^log "Ana has 3 \{a: 1, b: \\"x\\"\} \[1, 2\] null undefined" at \S+:3:13$/m);
  assert.match(log, /^warning "again" \(3 times\)/m);
  assert.match(log, /^uncaught "Error: out of ink" at \S*printer\.ts:4:\d+\n {2}at \S*printer\.ts:6/m);
  assert.doesNotMatch(log, /c2FtcGxl/);
  assert.match(await mcp.ok('console', { unsafe_full: true }), /c2FtcGxlLW9ubHk/);
  assert.doesNotMatch(await mcp.ok('console', { level: 'error' }), /Ana|again/);
  assert.equal(body(await mcp.ok('console', { search: 'LOOKUP' })).length, 1);

  await show('<script>for (let i = 0; i < 300; i++) console.log(`line ${i}`)</script>');
  const pages = await allPages('console');
  assert.match(pages[0], /line 299/);
  assert.deepEqual([pages.join('').match(/"line \d+"/g).length, pages.join('').includes('lookup')], [300, false]);
});

test('status gives the state, and each console entry once', async () => {
  await show('<script>console.error("first")</script>');
  assert.match(await mcp.ok('status'), /^Page: loaded, visible, viewport \d+x\d+.*\nNetwork: 1 request, 0 failed, 0 pending\nConsole: 1 new.*\nerror "first"/m);
  assert.match(await mcp.ok('status'), /Console: nothing new$/);
});

test('cookies and checkpoint hide values unless asked', async () => {
  routes['/in'] = (_, response) => response.writeHead(200, { 'set-cookie': ['sid=q7; HttpOnly; SameSite=Lax', 'theme=z9; Max-Age=600'] }).end('in');
  await tab.load(`${site.origin}/in`);
  await tab.evaluate('localStorage.authToken = "k3"; localStorage.layout = "grid"; sessionStorage.step = "2"');
  const cookies = await mcp.ok('cookies');
  assert.match(cookies, /^sid=\S+; Domain=127\.0\.0\.1; Path=\/; SameSite=Lax; HttpOnly\ntheme=\S+; .*Max-Age=\d+$/m);
  assert.doesNotMatch(cookies, /q7|z9/);
  assert.match(await mcp.ok('cookies', { unsafe_full: true }), /sid=q7;/);

  const masked = await mcp.json('checkpoint');
  assert.deepEqual([masked.url, masked.localStorage.layout, masked.sessionStorage], [`${site.origin}/in`, 'grid', { step: '2' }]);
  assert.doesNotMatch(JSON.stringify(masked), /q7|z9|k3/);
  const full = JSON.parse(await sandbox.ok(['checkpoint', '--unsafe-full']));
  assert.deepEqual([full.cookies[0].value, full.localStorage.authToken], ['q7', 'k3']);
});

test('cascade names the winner, the losers and their lines', async () => {
  routes['/site.css'] = 'p { color: blue }\n@media (min-width: 1px) {\n  .lead { color: rgb(120, 40, 0); margin: 4px }\n}\np { margin-inline-start: 9px !important }';
  const url = await show(`<link rel="stylesheet" href="/site.css">
<style>@layer one, two; @layer two { p { top: 2px !important } } @layer one { p { top: 1px !important } } body { font-size: 21px; border: 1px solid }</style>
<p class="lead" style="top: 3px; margin-left: 1px">Bees</p>`);
  const cascade = async (property) => body(await mcp.ok('cascade', { element: '.lead', property }));
  assert.deepEqual(await cascade('color'), [
    'color: rgb(120, 40, 0)',
    `  wins: @media (min-width: 1px) .lead { color: rgb(120, 40, 0) } (${site.origin}/site.css:3:11)`,
    `  loses: p { color: blue } (${site.origin}/site.css:1:5)`,
  ]);
  assert.match((await cascade('top')).join('\n'), /^top: 1px\n {2}wins: @layer one.*\n {2}loses: @layer two.*\n {2}loses: style .*on the element/);
  assert.match((await cascade('margin')).join('\n'), /^margin-left: 9px\n {2}wins: p \{ margin-inline-start[^]*browser default/m);
  assert.equal((await cascade('font-size'))[1], `  wins: body { font-size: 21px } (${url}:3:114, inherited)`);
  assert.equal((await cascade('border-top-style'))[1], '  no rule sets it');
  assert.equal((await cascade()).length, 4);
  await mcp.fails('invalid-arguments', 'cascade', { element: '.lead', property: 'colour' });
});
