import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { start } from './setup.mjs';

const { tab, sandbox, mcp, show, ref, hits } = await start({ env: () => ({ CDP_SECRET_CARD: '4000123412341234' }) });
const fill = (element, value) => mcp.ok('fill', { element, value });
const valueOf = (selector) => tab.evaluate(`$('${selector}').value`);

test('fill replaces and clears text of any kind, as the page hears it', async () => {
  await show(`<label>Name <input value="old" oninput="heard = this.value"></label><textarea>old</textarea>
    <div id="rich" contenteditable><p>one</p><p>two</p></div><input id="day" type="date">`);
  const name = await ref('Name');
  assert.equal(await fill(name, '𠮷野家 👩‍👧'), `Filled textbox "Name" ${name} = "𠮷野家 👩‍👧"`);
  await fill(name, '');
  assert.equal(await tab.evaluate('heard'), '');
  await fill('textarea', 'a\nb');
  await fill('#rich', 'bees');
  await fill('#day', '2031-04-09');
  assert.deepEqual([await valueOf('textarea'), await tab.evaluate('rich.innerText.trim()'), await valueOf('#day')], ['a\nb', 'bees', '2031-04-09']);
  await mcp.fails('value-mismatch', 'fill', { element: '#day', value: '9 April' });
  assert.equal(await valueOf('#day'), '2031-04-09');
});

test('a mask may reformat', async () => {
  await show(`<input oninput="this.value = this.value.replace(/(\\d{3})(\\d+)/, '($1) $2')">`);
  assert.match(await fill('input', '5550104'), /= "\(555\) 0104", as the page formats it/);
});

for (const [name, attributes] of [
  ['cut', 'maxlength="3"'],
  ['refused', 'onbeforeinput="return false"'],
  ['undone in the next frame', `oninput="requestAnimationFrame(() => (this.value = ''))"`],
  ['undone by a timer', `oninput="setTimeout(() => (this.value = ''), 60)"`],
  ['moved to another field', `oninput="other.value = this.value; this.value = ''"`],
]) {
  test(`text that is ${name} is no success`, async () => {
    await show(`<input id="field" ${attributes}><input id="other">`);
    await mcp.fails('value-mismatch', 'fill', { element: '#field', value: 'kettle' });
  });
}

test('a field that cannot be typed into gets nothing, and nor does any other', async () => {
  await show(`<input id="fixed" readonly><input id="off" disabled><input id="unseen" hidden><input id="shy" onfocus="other.focus()">
    <input id="other"><button>Go</button><input id="vanishing" oninput="this.remove()">`);
  for (const [kind, element] of [['read-only', '#fixed'], ['disabled', '#off'], ['no-click-box', '#unseen'], ['misdirected', '#shy'], ['not-editable', 'button'], ['unverified', '#vanishing']]) {
    await mcp.fails(kind, 'fill', { element, value: 'x' });
  }
  assert.deepEqual(await tab.evaluate(`[...document.querySelectorAll('input')].filter((field) => field.value)`), []);
});

test('a typed secret is masked in every later reply, also as the page has reformatted it', async () => {
  await show(`<input id="card" oninput="this.value = this.value.replace(/(\\d{4})(?=\\d)/g, '$1 ')"><input id="word" type="password">`);
  assert.match(await mcp.ok('fill', { element: '#card', secret: 'CARD' }), /<secret:CARD>/);
  assert.doesNotMatch(await fill('#word', 'plum-otter'), /plum/);
  assert.equal(await valueOf('#card'), '4000 1234 1234 1234');
  const later = await sandbox.ok(['eval', tab.id, '[card.value, card.value.replaceAll(" ", ""), word.value]', '--unsafe-full'], { env: { CDP_SECRET_CARD: '' } });
  assert.doesNotMatch(later + (await mcp.ok('perceive')), /1234|plum/);
  await mcp.fails('no-secret', 'fill', { element: '#card', secret: 'OTHER' });
});

test('what the user typed or stored is masked unless asked for', async () => {
  await show(`<input type="password" value="hunter-green"><script>document.cookie = 'sid=k3y9v7m2q8x4'; document.cookie = 'theme=dark'</script>`);
  const script = `document.cookie + ' ' + $('input').value + ' dark'`;
  assert.doesNotMatch(await mcp.ok('eval', { script }), /k3y9|hunter|theme=dark/);
  assert.equal(await mcp.ok('eval', { script, unsafe_full: true }), 'sid=k3y9v7m2q8x4; theme=dark hunter-green dark');
});

test('type adds to the focused field key by key', async () => {
  await show(`<input onkeydown="hits.push(event.key)" maxlength="6">`);
  await mcp.fails('not-editable', 'type', { text: 'a' });
  await fill('input', 'x');
  await mcp.ok('type', { text: 'A é' });
  assert.deepEqual([await valueOf('input'), await hits()], ['xA é', ['A', ' ', 'é']]);
  await mcp.fails('value-mismatch', 'type', { text: 'too long' });
});

test('press reaches the focused element, chords included', async () => {
  await show(`<form onsubmit="hit($('input').value); return false"><input aria-label="Search"></form><a href="/search?q=kettle" onclick="hit('link'); return false">See all results</a>`);
  await fill('input', 'kettle');
  assert.match(await mcp.ok('press', { key: 'Enter' }), /^Pressed Enter on <input> "Search": shows "Hit kettle"/);
  assert.match(await mcp.ok('press', { key: 'Enter', search_submit: true }), /^Clicked <a> "See all results"/);
  await fill('input', 'other');
  await mcp.fails('no-element', 'press', { key: 'Enter', search_submit: true });
  await mcp.ok('press', { key: 'Control+A' });
  await mcp.ok('press', { key: 'Backspace' });
  assert.deepEqual([await valueOf('input'), await hits()], ['', ['kettle', 'link']]);
  await mcp.fails('invalid-arguments', 'press', { key: 'Entr' });
});

test('a key that no listener could see is not delivered', async () => {
  await show(`<script>addEventListener('keydown', (event) => event.stopImmediatePropagation(), true)</script>`);
  await mcp.fails('press-not-delivered', 'press', { key: 'a' });
});

test('select chooses by label or value, and reads the choice back', async () => {
  await show(`<select id="size" onchange="hit(this.value)"><option value="s">Small<option value="l">Large<option disabled>Huge</select>
    <select id="many" multiple><option selected>A<option>B<option>C</select><select id="stubborn" onchange="this.value = 'A'"><option>A<option>B</select>`);
  assert.match(await mcp.ok('select', { element: '#size', value: 'large' }), /= "Large"/);
  await mcp.ok('select', { element: '#size', value: 's' });
  assert.match((await mcp.fails('no-option', 'select', { element: '#size', value: 'Tiny' })).text, /"Small", "Large"/);
  await mcp.fails('disabled', 'select', { element: '#size', value: 'Huge' });
  assert.deepEqual(await hits(), ['l', 's']);
  assert.match(await mcp.ok('select', { element: '#many', value: 'C', also: ['B'] }), /= "B, C"/);
  await mcp.fails('value-mismatch', 'select', { element: '#stubborn', value: 'B' });
});

test('a field that takes no text does not hold up the next one', async () => {
  await show(`<select><option>A<option>B</select><input id="day" type="date"><input id="note">`);
  await mcp.ok('flow', { steps: 'select select B; fill #note one; fill #day 2031-04-09; fill #note two' });
  assert.equal(await valueOf('#note'), 'two');
});

test('over MCP, upload reads only plain files of the working directory', async () => {
  await show(`<label>Attach <input type="file" hidden multiple onchange="hit([...this.files].map((file) => file.name + file.size).join()); this.value = ''"></label>`);
  const outside = join(sandbox.home, 'diary.txt');
  mkdirSync(join(sandbox.cwd, '.private'));
  for (const file of [outside, 'a.txt', 'b.txt', '.private/key']) writeFileSync(file === outside ? file : join(sandbox.cwd, file), 'abc');
  symlinkSync(outside, join(sandbox.cwd, 'link.txt'));
  for (const file of [outside, '../home/diary.txt', 'link.txt', '.private/key', '../home/absent.txt']) {
    await mcp.fails('policy', 'upload', { element: 'input', files: [file] });
  }
  await mcp.fails('policy', 'flow', { steps: `upload input ${outside}` });
  await mcp.fails('not-found', 'upload', { element: 'input', files: ['absent.txt'] });
  assert.match(await mcp.ok('upload', { element: 'Attach', files: ['a.txt', 'b.txt'] }), /^Gave "a.txt", "b.txt"/);
  await sandbox.ok(['upload', tab.id, 'input', outside]);
  assert.deepEqual(await hits(), ['a.txt3,b.txt3', 'diary.txt3']);
});
