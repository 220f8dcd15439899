import assert from 'node:assert/strict';
import { test } from 'node:test';
import { body, examine, refOf, setUp } from './setup.mjs';

const swatch = '<button aria-label="Teal" style="width: 200px; height: 100px; margin-left: 30px; border: 0; background: teal"></button>';
const gap = (height) => `<div style="height: ${height}px"></div>`;
const [TEAL, MARK] = ['0,128,128', '220,0,60'];
const { tab, site, mcp, show } = await setUp({ routes: { '/swatch': gap(400) + swatch }, env: { CDP_FRAME_SITES: 'localhost' } });

/** A reply's text, and its picture's size and how many pixels it has of each colour. */
async function look(tool, args) {
  const { text, images, isError } = await mcp.call(tool, args);
  assert.ok(!isError, text);
  return { text, ...(await examine(tab, images[0])) };
}

test('shot shows the viewport, or the whole page up to a limit', async () => {
  await show(gap(2000) + swatch);
  const window = await look('shot');
  assert.deepEqual([window.size, window.colours[TEAL]], [await tab.evaluate('[innerWidth, innerHeight]'), undefined]);
  assert.equal((await look('shot', { full: true })).colours[TEAL], 200 * 100);
  await show(gap(9000));
  assert.match(await mcp.ok('shot', { full: true }), /x8000, cut from \d+x90\d\d/);
});

test('an annotated shot boxes the controls in view, and leaves the page alone', async () => {
  await show(`${gap(1000)}${swatch}${gap(2000)}<button>Below</button>`);
  await tab.evaluate('scrollTo(0, 900); new MutationObserver(() => (window.touched = true)).observe(document, { subtree: true, childList: true })');
  const { text, colours } = await look('shot', { annotate: true });
  assert.deepEqual(body(text), ['button "Teal" @']);
  assert.ok(colours[MARK] > 1000 && colours[TEAL] < 196 * 96, 'the box is on the edge of the control');
  assert.equal(refOf(text, 'Teal'), refOf(await mcp.ok('perceive'), 'Teal'));
  assert.equal(await tab.evaluate('window.touched'), undefined);
});

const PLACES = {
  'far down': gap(2200) + swatch + gap(900),
  'in a scrolling box': `<div style="height: 150px; overflow: auto">${gap(900)}${swatch}</div>`,
  'under a sticky header': `<p style="position: fixed; inset: 0 0 auto; height: 140px; margin: 0; background: red"></p>${gap(1500)}${swatch}${gap(1500)}`,
  'in a frame': `${gap(100)}<iframe src="/swatch" style="border: 9px solid; padding: 7px"></iframe>`,
  'in a cross-site frame': `${gap(100)}<iframe src="${site.otherOrigin}/swatch" style="border: 9px solid; padding: 7px"></iframe>`,
};

for (const [place, html] of Object.entries(PLACES)) {
  test(`elshot shows an element ${place}, and scrolls back`, async () => {
    await show(html);
    const { size, colours } = await look('elshot', { element: refOf(await mcp.ok('perceive'), 'Teal') });
    assert.deepEqual([size, colours], [[200, 100], { [TEAL]: 200 * 100 }]);
    assert.equal(await tab.evaluate('scrollY + document.querySelector("div").scrollTop'), 0);
  });
}

test('elshot takes all of an element that is taller than the window, and refuses one that is not displayed', async () => {
  await show('<div style="width: 50px; height: 2000px; background: teal"></div><p hidden>No</p>');
  assert.deepEqual((await look('elshot', { element: 'div' })).colours, { [TEAL]: 50 * 2000 });
  await mcp.fails('not-visible', 'elshot', { element: 'p' });
});

test('diff_shot names the elements whose pixels changed', async () => {
  await show('<h1>Bees</h1><p class="lead">They huddle.</p><p>They <b>shiver</b>.</p>');
  assert.match(await mcp.ok('diff_shot'), /^Baseline saved/);
  assert.equal(await mcp.ok('diff_shot'), 'No pixel has changed');
  await tab.evaluate('document.querySelector(".lead").style.background = "gold"; document.querySelector("b").style.color = "red"');
  const { text, colours } = await look('diff_shot');
  assert.deepEqual(body(text), ['p.lead "They huddle."', 'b "shiver"']);
  assert.ok(colours[MARK] > 1000);
  await mcp.ok('viewport', { size: '500x400' });
  assert.match(await mcp.ok('diff_shot'), /^Not compared: the size went from \S+ to 500x400/);
  assert.match(await mcp.ok('diff_shot', { reset: true }), /^Baseline saved/);
});

test('responsive_audit blames what sticks out, and puts the size back', async () => {
  await show(`<div id="wide" style="width: 600px"><p>Table</p></div><div style="overflow: auto"><p style="width: 2000px">Scrolls</p></div>
    <button style="width: 16px; height: 16px" aria-label="Tiny"></button><small style="font-size: 9px">Terms</small>`);
  await mcp.ok('viewport', { size: '900x600' });
  const { text, images } = await mcp.call('responsive_audit', { viewport: ['390x700', '1280x800'], shots: true });
  assert.deepEqual(text.split('\n').slice(0, 6), [
    '390x700: scrolls sideways by 218px',
    '  past the edge (1): div#wide "Table" by 218px',
    '  targets under 24px (1): button "Tiny" 16x16',
    '  text under 12px (1): small "Terms" 9px',
    '1280x800: fits',
    '  text under 12px (1): small "Terms" 9px',
  ]);
  assert.match(text, /no viewport meta tag/);
  assert.deepEqual([images.length, await tab.evaluate('innerWidth')], [2, 900]);
  await mcp.fails('invalid-arguments', 'responsive_audit', { viewport: ['wide'] });
});
