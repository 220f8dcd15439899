import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../lib/index.mjs';
import { start } from './setup.mjs';

const { tab, site, sandbox, mcp, page, show, hits } = await start();
const evaluate = (script, more) => mcp.ok('eval', { script, ...more });

test('hover rests the pointer on an element', async () => {
  await show(`<style>nav a { display: none } nav:hover a { display: block }</style><nav><button>Account</button><a href="#out" onclick="hit('out')">Sign out</a></nav>`);
  await mcp.ok('hover', { element: 'Account' });
  await mcp.ok('click', { element: 'Sign out' });
  assert.deepEqual(await hits(), ['out']);
});

test('drag works by drag and drop and by pointer, and fails where nothing takes it', async () => {
  await show(`<style>div { width: 120px; height: 60px; margin: 20px; user-select: none }</style>
    <div id="card" draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
    <div id="lane" ondragover="return false" ondrop="hit(event.dataTransfer.getData('text'))">Lane</div>
    <div id="knob" onpointerdown="lane.onpointerup = () => hit('knob')">Knob</div><div id="wall">Wall</div>`);
  await mcp.ok('drag', { from: '#card', to: '#lane' });
  await mcp.fails('drag-no-change', 'drag', { from: '#card', to: '#wall' });
  await mcp.fails('drag-no-change', 'drag', { from: '#wall', to: '#card' });
  await mcp.ok('drag', { from: '#knob', to: '#lane' });
  assert.deepEqual(await hits(), ['card', 'knob']);
});

test('scroll picks what can scroll on that axis', async () => {
  await show(`<div id="wrapper" style="overflow: hidden"><div style="width: 3000px; height: 9px"></div>
    <div id="strip" style="width: 500px; overflow-x: auto"><div style="width: 2500px; height: 99px"></div></div></div>`);
  assert.match(await mcp.ok('scroll', { direction: 'right' }), /<div#strip>: scrollLeft 0 → 400/);
  assert.match(await mcp.ok('scroll', { direction: 'right', pixels: 30, scroll_container: '#wrapper' }), /scrollLeft 0 → 30/);
  assert.match((await mcp.fails('not-scrollable', 'scroll', { direction: 'down' })).next, /\(Kind: not-scrollable\)$/);
  await show(`<div style="height: 5000px"></div>`);
  await sandbox.ok(['scroll', tab.id, 'to', 'bottom']);
  assert.ok(await tab.evaluate('scrollY > 4000'));
  await mcp.fails('not-scrollable', 'scroll', { direction: 'down' });
});

test('dismiss_modal closes without accepting, or says that it could not', async () => {
  const offer = `<button onclick="hit('accepted')">Cancel subscription</button>`;
  await show(`<p>Article</p><div style="position: fixed; inset: 0">${offer}<button onclick="this.parentNode.remove()">No, thanks</button></div><dialog>${offer}</dialog>`);
  await tab.evaluate(`$('dialog').showModal()`);
  assert.match(await mcp.ok('dismiss_modal'), /with Escape/);
  assert.match(await mcp.ok('dismiss_modal'), /No, thanks/);
  await mcp.fails('no-modal', 'dismiss_modal');
  await tab.evaluate((html) => document.body.insertAdjacentHTML('beforeend', html), `<div role="dialog">${offer}</div>`);
  await mcp.fails('modal-not-dismissed', 'dismiss_modal');
  assert.deepEqual(await hits(), []);
});

test("a dialog that opens between calls is the user's, until a call answers it", async () => {
  await show(`<button onclick="hit(prompt('Name?'))">Ask</button>`);
  await tab.evaluate(`void setTimeout(() => hit(confirm('Leave?')))`);
  await until(async () => (await mcp.ok('dialog')).includes('"Leave?"'));
  await mcp.fails('native-dialog', 'perceive');
  await mcp.fails('native-dialog', 'click', { element: 'button' });
  await mcp.ok('dialog', { answer: 'accept' });
  await mcp.ok('dialog', { answer: 'accept', text: 'Fern' });
  await mcp.ok('click', { element: 'Ask' });
  await mcp.ok('dialog', { answer: 'reset' });
  await mcp.fails('native-dialog', 'click', { element: 'Ask' });
  assert.deepEqual(await hits(), [true, 'Fern', null]);
});

test('waitfor waits for text, elements and addresses, also across a navigation', async () => {
  await show(`<p id="spinner">Loading</p><p hidden>Shipped</p>`);
  await mcp.fails('timeout', 'waitfor', { text: 'Shipped', timeout_ms: 50 });
  const waits = [{ text: 'shipped  today' }, { element: 'Track' }, { element: '#spinner', gone: true }, { url: '?done' }].map((args) => mcp.ok('waitfor', args));
  await tab.load(`${site.origin}${page('<h1>Shipped today</h1><button>Track</button>')}?done`);
  assert.deepEqual((await Promise.all(waits)).map((text) => text.split(' ')[0]), ['Found', 'Found', 'Gone', 'Found']);
  assert.match(await mcp.ok('waitfor'), /loaded page/);
  assert.equal(await mcp.ok('wait', { ms: 1 }), 'Waited 1 ms');
});

test('eval scopes let, const and class to the call, and gives the last expression', async () => {
  await show(`<meta http-equiv="Content-Security-Policy" content="script-src 'none'">`);
  const script = 'let a = 20; const b = 22; class C {}; var kept = a + b; kept';
  assert.deepEqual([await evaluate(script), await evaluate(script), await tab.evaluate('kept')], ['42', '42', 42]);
  assert.equal(await evaluate(btoa('kept * 3'), { b64: true }), '126');
  assert.equal(await sandbox.ok(['eval64', tab.id, btoa('"a" + kept')]), 'a42\n');
});

test('eval gives any value in a readable form', async () => {
  for (const [script, result] of [
    ['{ a: 1 }', '{"a":1}'],
    ['await Promise.resolve(1) + 1', '2'],
    ['Promise.resolve([1])', '[1]'],
    ['if (kept) return "early"', 'early'],
    ['void 0', 'undefined'],
    ['""', '""'],
    ['null', 'null'],
    ['"a\\ud83d"', 'a\ufffd'],
    ['const o = { m: new Map([[1, 2n]]), e: document.body }; o.o = o; o', '{"m":[[1,"2n"]],"e":"<body>","o":"[circular]"}'],
  ]) {
    assert.equal(await evaluate(script), result, script);
  }
});

test('a script that throws, spins or never settles fails, and leaves the page usable', async () => {
  assert.match((await mcp.fails('script-error', 'eval', { script: 'throw new Error("out of ink")' })).text, /out of ink/);
  await mcp.fails('script-error', 'eval', { script: 'Promise.reject("no")' });
  await mcp.fails('script-error', 'eval', { script: '{ kept++; JSON.parse("{") }' });
  await mcp.fails('timeout', 'eval', { script: 'for (;;);', timeout_ms: 200 });
  await mcp.fails('timeout', 'eval', { script: 'new Promise(() => {})', timeout_ms: 50 });
  await mcp.fails('native-dialog', 'eval', { script: 'confirm("Sure?")' });
  assert.equal(await evaluate('kept'), '43');
});

test('call awaits a function and returns JSON', async () => {
  assert.deepEqual(await mcp.json('call', { function: 'async (a, b) => ({ sum: a + b })', args: '[1, 2]' }), { sum: 3 });
  assert.equal(await mcp.json('call', { function: 'document.body.matches', args: '["body"]' }), true);
});

test('flow runs steps in order, stops at a failure, and never has them repeated', async () => {
  await show(`<form onsubmit="hit($('input').value); return false"><input></form><button type="button" onclick="confirm('Sure?') && hit('sure')">Ask</button>`);
  assert.match(await mcp.ok('flow', { steps: 'fill input "a;  b"; press Enter; eval let n = 1; hits.length + n' }), /\n3\. 2$/);
  const failure = await mcp.fails('native-dialog', 'flow', { steps: 'fill input   two  words; press Enter; click Ask; press Enter' });
  assert.match(failure.text, /step 3 of 4/);
  await mcp.follow(failure);
  await mcp.fails('invalid-arguments', 'flow', { steps: 'press Enter; clik Ask' });
  assert.deepEqual(await hits(), ['a;  b', 'two words', 'sure']);
  assert.match(await sandbox.ok(['help', 'flow']), /opens only at the start of a word/);
});

test('batch takes JSON or steps split by a bar', async () => {
  await tab.evaluate('hits = []');
  await mcp.ok('batch', { steps: JSON.stringify([{ tool: 'fill', args: { element: 'input', value: '--x' } }, { cmd: 'press', args: ['Enter'] }]) });
  assert.match(await sandbox.ok(['batch', tab.id, 'fill input "y | z" | press Enter | eval 0 || 7']), /3\. 7/);
  await mcp.fails('invalid-arguments', 'batch', { steps: [{ tool: 'press', args: { key: 'Enter', kye: 1 } }] });
  assert.deepEqual(await hits(), ['--x', 'y | z']);
});
