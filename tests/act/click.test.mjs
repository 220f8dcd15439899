import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { start } from './setup.mjs';

const { tab, site, sandbox, mcp, page, show, ref, hits } = await start({ env: () => ({ CDP_FRAME_SITES: 'localhost' }) });
const click = (element, more) => mcp.ok('click', { element, ...more });
const refused = (kind, element, more) => mcp.fails(kind, 'click', { element, ...more });

test('a receipt names what was hit, what changed, the URL and what to do next', async () => {
  await show(`<div style="height: 4000px"></div><button onclick="hit(event.isTrusted)">Accept</button>`);
  const accept = await ref('Accept');
  const receipt = await click(accept);
  assert.match(receipt, new RegExp(`^Clicked button "Accept" ${accept}: shows "Hit true" \\(${site.origin}/page\\d+\\)\nNext: perceive `));
  assert.deepEqual(await hits(), [true]);
});

test('double, right and scripted clicks', async () => {
  await show(`<button ondblclick="hit('double')" oncontextmenu="hit('right'); return false" onclick="event.isTrusted || hit('script')">Go</button>`);
  await click('Go', { double: true });
  await click('Go', { right: true });
  await click('Go', { js: true });
  assert.deepEqual(await hits(), ['double', 'right', 'script']);
});

test('what a person could not click is refused, and nothing is hit', async () => {
  await show(`<button id="off" disabled>Off</button><div aria-disabled="true"><a id="aria" href="#a">Aria</a></div>
    <button id="ghost" onclick="hit(1)" style="all: unset; width: 0; height: 0; overflow: hidden; display: block">Ghost</button>
    <input id="file" type="file">
    <p style="position: relative"><button id="under" onclick="hit(2)">Under</button><i id="veil" onclick="hit(3)" style="position: absolute; inset: 0"></i></p>`);
  await refused('disabled', '#off');
  await refused('disabled', '#aria');
  await refused('no-click-box', '#ghost');
  await refused('file-input', '#file');
  assert.match((await refused('covered', '#under')).text, /<i#veil>/);
  await refused('covered', 'Under', { js: true });
  assert.deepEqual(await hits(), []);
});

test('a cover that appears as the pointer arrives takes no click', async () => {
  await show(`<button onclick="hit('go')" onpointerover="$('div').hidden = false">Go</button>
    <div hidden onpointerdown="hit('advert')" style="position: fixed; inset: 0">Advert</div>`);
  await refused('covered', 'Go');
  assert.deepEqual(await hits(), []);
});

test('a button that the press itself moves away is not reported as clicked', async () => {
  await show(`<input onblur="$('p').hidden = false"><p hidden onclick="hit('warning')" style="height: 200px; margin: 0">Required</p>
    <div><button onclick="hit('send')">Send</button></div><script>$('input').focus()</script>`);
  const failure = await refused('misdirected', 'Send');
  assert.deepEqual(await hits(), []);
  assert.equal((await mcp.follow(failure)).isError, false);
  assert.deepEqual(await hits(), ['send']);
});

test('a button that the press renders anew gets no click, and that is said', async () => {
  await show(`<button onmousedown="this.outerHTML += ''" onclick="hit('send')">Send</button>`);
  await refused('misdirected', 'Send');
  assert.deepEqual(await hits(), []);
});

test('a selector is looked up again when hovering replaces its element', async () => {
  await show(`<p><button onpointerover="$('p').innerHTML = $('template').innerHTML">Send</button></p>
    <template><button onclick="hit('send')">Send</button></template>`);
  await click('button');
  assert.deepEqual(await hits(), ['send']);
});

test('a toggle that the page refuses or puts back is no success', async () => {
  await show(`<input id="refusing" type="checkbox" onclick="return false">
    <input id="undoing" type="checkbox" onchange="setTimeout(() => (this.checked = false), 20)">`);
  await refused('click-no-change', '#refusing');
  assert.match((await refused('click-no-change', '#undoing')).text, /put it back: checked true → false/);
});

test('moving, half-covered and nested targets get exactly their own click', async () => {
  await show(`<style>@keyframes arrive { from { margin-left: 900px } }</style>
    <div style="animation: arrive 600ms"><button onclick="hit('keep')">Keep</button><button onclick="hit('drop')">Drop</button></div>
    <div role="button" aria-label="Card" onclick="event.target === this && hit('card')" style="width: 300px; padding: 30px; text-align: center"><button onclick="hit('delete')">Delete</button></div>
    <label><input type="checkbox" style="position: absolute; opacity: 0; width: 0"> Send news</label>`);
  await click('Keep');
  await click('Card');
  assert.match(await click('Send news'), /checked false → true/);
  assert.deepEqual(await hits(), ['keep', 'card']);
});

test('controls in shadow roots and frames', async () => {
  const inner = page(`<div style="height: 900px"></div><button onclick="hit(1); top.postMessage(location.hostname, '*')">Pay</button>`);
  for (const origin of [site.origin, site.otherOrigin]) {
    await show(`<div style="height: 2000px"></div><iframe src="${origin}${inner}" style="margin: 80px; border: 9px solid; padding: 7px"></iframe>
      <script>var paid = new Promise((resolve) => (onmessage = ({ data }) => resolve(data)))</script>`);
    await click(await ref('Pay'));
    assert.equal(await tab.evaluate('paid'), new URL(origin).hostname);
  }
  await show(`<p>Slotted</p><script>$('p').attachShadow({ mode: 'closed' }).innerHTML = '<button onclick="hit(1)"><slot></slot></button>'</script>`);
  await click(await ref('Slotted'));
  assert.deepEqual(await hits(), [1]);
});

test('a label or selector must fit one element, which may come late', async () => {
  await show(`<button>Edit</button><button>Edit</button><button>Proceed to payment</button>`);
  assert.match((await refused('ambiguous', 'Edit')).text, /@\d+, button "Edit" @\d+/);
  await refused('ambiguous', 'button');
  assert.match((await refused('no-element', 'Proceed to pay', { wait_ms: 0 })).text, /there is button "Proceed to payment"/);
  const waiting = click('#late', { wait_ms: 30_000 });
  await tab.evaluate(`document.body.insertAdjacentHTML('beforeend', '<button id="late" onclick="hit(1)">Late</button>')`);
  await waiting;
  assert.deepEqual(await hits(), [1]);
});

test('a ref follows its own click, and is refused once its node is gone', async () => {
  await show(`<button onclick="this.textContent = 'Count ' + ++count">Count 0</button><script>var count = 0</script>`);
  const counter = await ref('Count 0');
  assert.match(await click(counter), /is now button "Count 1"/);
  await click(counter);
  await tab.evaluate(`document.body.innerHTML += ''`);
  await refused('stale-ref', counter);
  assert.equal(await tab.evaluate('count'), 2);
});

for (const [name, handler, receipt] of [
  ['its own state', `this.ariaPressed = true`, /aria-pressed unset → true/],
  ['a request', `fetch('/never', { method: 'POST' })`, /requested POST \S+\/never/],
  ['a change after a timer', `setTimeout(() => hit('late'), 400)`, /soon after, shows "Hit late"/],
  ['a change in two steps', `setTimeout(hit, 0, 'saving'); setTimeout(hit, 250, 'saved')`, /soon after, shows "Hit saving/],
  ['a long render', `setTimeout(() => { for (const end = Date.now() + 2500; end > Date.now(); ); hit('done') })`, /shows "Hit done"/],
  ['a request after a timer', `setTimeout(() => fetch('/ok'), 300)`, /soon after, requested GET/],
  ['a cleared field', `$('input').value = ''`, /value of <input> changed/],
  ['a moved focus', `$('input').focus()`, /focus on <input>/],
  ['a new address', `history.pushState(0, '', '/orders/7')`, /address changed.*\/orders\/7/],
  ['a scroll', `window.scrollTo(0, 500)`, /scrolled/],
  ['a stored value', `localStorage.draft = Math.random()`, /wrote to web storage/],
]) {
  test(`${name} is a reaction`, async () => {
    await show(`<button onclick="${handler}">Go</button><input value="a"><div style="height: 3000px"></div>`);
    assert.match(await click('Go'), receipt);
  });
}

for (const [name, background] of [
  ['nothing', ''],
  ['a fast ticker and polling', `setInterval(() => { $('p').textContent = Math.random(); fetch('/ok') }, 40)`],
  ['a clock', `setInterval(() => $('p').append(Date.now()), 1000)`],
  ['an animation', `(function spin(time) { $('p').style.rotate = time + 'deg'; requestAnimationFrame(spin) })()`],
  ['a ripple', `$('button').onpointerdown = ({ target }) => { target.className = 'pressed'; target.append(document.createElement('span')) }`],
  ['the field that it blurs', `$('input').focus(); $('input').onblur = () => ($('input').className = 'touched')`],
]) {
  test(`a dead button is not excused by ${name}`, async () => {
    await show(`<button>Dead</button><input><p></p><script>${background}</script>`);
    await refused('click-no-change', 'Dead');
  });
}

test('a handler that only throws is a failure that quotes it', async () => {
  await show(`<button onclick="missing.save()">Save</button>`);
  assert.match((await refused('click-no-change', 'Save')).text, /threw "ReferenceError: missing is not defined"/);
});

test('a form that the browser will not send is a failure', async () => {
  await show(`<form onsubmit="hit(1); return false"><label>Email <input required></label><button>Send</button></form>`);
  assert.match((await refused('form-invalid', 'Send')).text, /<input> "Email" is invalid/);
});

test('a link is followed until its page has loaded, or has failed to', async () => {
  await show(`<a href="/plain">Good</a>`);
  assert.match(await click('Good'), /loaded a new page \(\S+\/plain\)/);
  await show(`<form action="/broken"><button onclick="this.textContent = 'Sending'">Bad</button></form>`);
  assert.match((await refused('navigation-failed', 'Bad')).text, /ERR_EMPTY_RESPONSE/);
});

test('a confirm is accepted only on request, and an alert holds nothing up', async () => {
  await show(`<button onclick="confirm('Erase 3 files?') && hit('erased')">Erase</button><button onclick="alert('Queued'); hit('saved')">Save</button>`);
  const failure = await refused('native-dialog', 'Erase');
  assert.match(failure.text, /Erase 3 files/);
  assert.deepEqual(await hits(), []);
  assert.match((await mcp.follow(failure)).text, /accepted confirm/);
  assert.match(await click('Save'), /dismissed alert "Queued"/);
  assert.deepEqual(await hits(), ['erased', 'saved']);
});

test('an expected download is saved beside, never over, what is there', async () => {
  site.routes['/report'] = (_, response) => response.writeHead(200, { 'content-disposition': 'attachment; filename=report.csv' }).end('abc');
  await show(`<a href="/report">Export</a>`);
  writeFileSync(join(sandbox.cwd, 'report.csv'), 'mine');
  const receipt = await click('Export', { expect_download: true, out: sandbox.cwd });
  assert.match(receipt, /report-1\.csv, 3 bytes, sha256 ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad/);
  assert.deepEqual(['report.csv', 'report-1.csv'].map((name) => readFileSync(join(sandbox.cwd, name), 'utf8')), ['mine', 'abc']);
  assert.match(await click('Export'), /began to download "report.csv"/);
});
