// A ref is refused once its element stands for something else, and only then.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { refOf, setUp } from './setup.mjs';

const { tab, mcp, show } = await setUp();

/** Rewrites texts in place, as a framework does with a list whose keys are its indexes. */
const rewrite = (replacements) =>
  tab.evaluate((replacements) => {
    const walker = document.createTreeWalker(document.querySelector('#host')?.inner ?? document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) walker.currentNode.data = replacements[walker.currentNode.data] ?? walker.currentNode.data;
  }, replacements);

const listOf = (tag) => (...rows) => `<div>${rows.map((texts) => `<${tag}>${texts.map((text) => `<span>${text}</span>`).join(' ')}<button>Go</button></${tag}>`).join('')}</div>`;
const [items, divs] = [listOf('li'), listOf('div')];
const closed = (html) => `<div id="host"></div><script>(host.inner = host.attachShadow({ mode: 'closed' })).innerHTML = '${html}'</script>`;

const REFUSED = {
  'its label changed': ['<button>Go</button>', { Go: 'Erase all' }, /was button "Go" and is now button "Erase all"/],
  'its row names another thing': [items(['Budget'], ['Letter']), { Budget: 'Taxes', Letter: 'Budget' }, /row of "Budget", which now says "Taxes"/],
  'only digits differ': [items(['Invoice 1001'], ['Invoice 1002']), { 'Invoice 1001': 'Invoice 1003' }, /Invoice 1003/],
  'the row is a plain div': [divs(['Budget'], ['Letter']), { Budget: 'Taxes' }, /Taxes/],
  'the row is the only one': [items(['Budget']), { Budget: 'Taxes' }, /Taxes/],
  'the row starts with its position': [items(['1', 'Budget'], ['2', 'Letter']), { Budget: 'Taxes' }, /Taxes/],
  'the row starts with a status': [items(['Open', 'Ana'], ['Done', 'Bo'], ['Done', 'Cy']), { Ana: 'Di' }, /Di/],
  'rows differ only in a time': [items(['Slot', '10:30'], ['Slot', '11:00']), { '10:30': '12:00' }, /12:00/],
  'rows differ only in an amount': [items(['Ana $20'], ['Ana $30']), { 'Ana $20': 'Ana $40' }, /\$40/],
  'its own list is inside the row': ['<table><tr><td>Budget<td><ul><li><button>Go</button><li><button>Edit</button></ul></table>', { Budget: 'Taxes' }, /Taxes/],
  'its dialog asks about another thing': ['<div role="dialog"><p>Erase Budget?</p><button>Go</button></div>', { 'Erase Budget?': 'Erase Taxes?' }, /Taxes/],
  'the row is in a closed shadow root': [closed(items(['Budget'], ['Letter'])), { Budget: 'Taxes' }, /Taxes/],
  'its label element changed': ['<label for="a">Go</label><input id="a">', { Go: 'Stay' }, /now textbox "Stay"/],
};

for (const [why, [html, replacements, message]] of Object.entries(REFUSED)) {
  test(`a ref is refused when ${why}`, async () => {
    await show(html);
    const element = refOf(await mcp.ok('perceive'), 'Go');
    await mcp.ok('html', { element });
    await rewrite(replacements);
    const refusal = await mcp.fails('stale-ref', 'html', { element });
    assert.match(refusal.text, message);
    assert.doesNotMatch((await mcp.follow(refusal)).text, new RegExp(`${element}\\b`), 'a new perceive does not revive it');
    await mcp.fails('stale-ref', 'html', { element });
  });
}

const KEPT = {
  'a price after the name ticks': [items(['AAPL', '191.20'], ['MSFT', '402.75']), { '191.20': '191.35' }],
  'a price before the name ticks': [divs(['$191', 'AAPL'], ['$402', 'MSFT']), { $191: '$192' }],
  'a price in the same text ticks': [items(['AAPL 191.20'], ['MSFT 402.75']), { 'AAPL 191.20': 'AAPL 190.05' }],
  'a time ticks': [items(['12:00:01', '5 seconds ago', 'Build'], ['12:00:09', '1 min ago', 'Test']), { '12:00:01': '12:00:02', '5 seconds ago': '1 minute ago' }],
  'a count or status later in the row changes': [items(['Apples', '1', 'Open'], ['Pears', '2', 'Done']), { 1: '3', Open: 'Done' }],
  'a count in a row that is like the others changes': [divs(['Count 0'], ['Count 0']), { 'Count 0': 'Count 1' }],
  'text outside any row changes': ['<div><p>Idle</p><button>Go</button></div>', { Idle: 'Running' }],
  'another row changes': [closed(items(['Budget'], ['Letter'])), { Letter: 'Taxes' }],
};

for (const [why, [html, replacements]] of Object.entries(KEPT)) {
  test(`a ref is kept when ${why}`, async () => {
    await show(html);
    const element = refOf(await mcp.ok('perceive'), 'Go');
    await rewrite(replacements);
    assert.match(await mcp.ok('html', { element }), /<button>Go<\/button>/);
  });
}

test('values, states and new neighbours leave refs alone', async () => {
  await show(`<li>Ana <input aria-label="Note"> <input aria-label="Done" type="checkbox"> <button>Go</button></li>
    <b id="age">Age</b><div id="own" role="combobox" aria-labelledby="age own">Ten</div>`);
  const outline = await mcp.ok('perceive');
  await tab.evaluate(() => {
    const [note, done] = document.querySelectorAll('input');
    [note.value, done.checked, document.querySelector('#own').textContent] = ['Call back', true, 'Twenty'];
    document.querySelector('li').insertAdjacentHTML('beforebegin', '<li>Bo <button>Go</button></li>');
  });
  for (const name of ['Note', 'Done', 'Go', 'Age Ten']) await mcp.ok('html', { element: refOf(outline, name) });
});

test('a ref follows the label that its own click changed', async () => {
  await show('<button onclick="this.textContent = this.textContent === `Play` ? `Pause` : `Play`">Play</button>');
  const element = refOf(await mcp.ok('perceive'), 'Play');
  assert.match(await mcp.ok('click', { element }), /Pause/);
  await mcp.ok('click', { element });
  assert.equal(await tab.evaluate('document.querySelector("button").textContent'), 'Play');
});

test('a label finds a control by its name, then loosely, then any element by its text', async () => {
  await show(`<h1>Save</h1><button id="exact">Save</button><button id="upper">SAVE</button><button hidden>Send now</button>
    <button id="loose">Send  NOW</button><label>Email: <input id="mail"></label><div><p id="words">設定を<b>保存</b></p></div>
    <button id="shown" aria-label="Dismiss"><span>Not now</span></button>`);
  const ids = { Save: 'exact', 'send now': 'loose', Email: 'mail', 設定を保存: 'words', 'Not now': 'shown' };
  for (const [label, id] of Object.entries(ids)) assert.match(await mcp.ok('html', { element: `text=${label}` }), new RegExp(`^<\\w+ id="${id}"`, 'm'));
  assert.match((await mcp.fails('no-element', 'html', { element: 'text=Send it now' })).text, /button "Send NOW"/);
});
