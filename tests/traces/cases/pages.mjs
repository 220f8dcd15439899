import assert from 'node:assert/strict';
import { test } from 'node:test';
import { actionIndex, ask, mcp, trace } from './setup.mjs';

test('the tree leaves out what the recorded stylesheets hide, as the browser did', async () => {
  assert.equal((await ask('get_trace_summary', 'styles')).status, 'passed');
  const { aria_tree: tree } = await ask('get_aria_accessibility_tree', 'styles');
  const shown = ['wide', 'screen', 'tab', 'checked', 'has', 'again', 'inline', 'slot', 'shadow', 'frame'];
  assert.deepEqual([...tree.matchAll(/- button "(.*)"/g)].map(([, name]) => name), shown.map((name) => `Yes ${name}`));
  assert.match(tree, /checkbox "More" \[checked\]/);
  const loaded = await ask('get_aria_accessibility_tree', 'styles', { action_index: await actionIndex('styles', /^goto/) });
  assert.doesNotMatch(loaded.aria_tree, /Yes checked/);
});

test("the tree is the page at the end of the failure, or Playwright's own where there is no DOM", async () => {
  const { aria_tree: tree, total_lines: lines } = await ask('get_aria_accessibility_tree', 'reserves-a-seat');
  assert.match(tree, /- main:\n {2}- heading "Reserve a seat" \[level=1\]\n {2}- textbox "Seat" = "F12"\n[^]*alert "Something went wrong/);
  assert.equal((await ask('get_aria_accessibility_tree', 'reserves-a-seat', { offset: lines - 1 })).aria_tree, tree.split('\n').at(-1));
  assert.match((await ask('get_aria_accessibility_tree', 'outline-only')).aria_tree, /button "Enter"/);
});

test('get_dom_mutation_delta shows what one action changed, and refuses an index past the end', async () => {
  const { added, removed } = await ask('get_dom_mutation_delta', 'reserves-a-seat', { action_index: await actionIndex('reserves-a-seat', /^fill/) });
  assert.deepEqual([added, removed], [['textbox "Seat" = "F12"'], ['textbox "Seat"']]);
  const refusal = await mcp.fails('not-found', 'get_dom_mutation_delta', { trace_path: trace('reserves-a-seat'), action_index: 999 });
  assert.equal((await mcp.follow(refusal)).isError, false);
});

test('correlate_dom_and_network pairs a response with the change that followed', async () => {
  const { correlations: [found, ...others] } = await ask('correlate_dom_and_network', 'reserves-a-seat');
  assert.deepEqual([found.response_status_code, others], [500, []]);
  assert.deepEqual(found.resulting_dom_mutations, [{ type: 'added', selector: 'alert "Something went wrong. Please try again."' }]);
});

test('get_element_state_at_failure says what stood in the way', async () => {
  const state = (name) => ask('get_element_state_at_failure', name);
  const covered = await state('covered');
  assert.deepEqual([covered.state, /id="consent"/.test(covered.covered_by)], ['covered', true]);
  const hidden = await state('exception');
  assert.deepEqual([hidden.state, hidden.element.visible, hidden.element.hidden_by], ['hidden', false, '<div id="drawer" class="gone">']);
  assert.deepEqual((await state('renamed')).near_matches, ['button "Pay now securely"']);
  assert.equal((await state('timed-out')).state, 'disabled');
  assert.equal((await state('slow')).message, 'No failure found in trace');
});

test('pictures come as images, and the frames include the one at the failure', async () => {
  const args = { trace_path: trace('reserves-a-seat') };
  const shot = await mcp.call('get_screenshot_at_failure', args);
  assert.deepEqual([shot.images.length, shot.images[0].mimeType, shot.images[0].bytes.readUInt16BE(0)], [1, 'image/jpeg', 0xffd8]);
  assert.ok(JSON.parse(shot.text).delta_ms >= 0 && shot.text.length < 500);
  for (const limit of [1, 2]) {
    const { text, images } = await mcp.call('extract_critical_frames', { ...args, limit, lookback_ms: 600_000 });
    assert.equal(images.length, limit);
    assert.deepEqual(images[JSON.parse(text).findIndex((frame) => frame.at_failure)].bytes, shot.images[0].bytes);
  }
  await mcp.fails('not-found', 'get_screenshot_at_failure', { ...args, screenshot_index: 999 });
  await mcp.fails('not-found', 'get_screenshot_at_failure', { trace_path: trace('outline-only') });
});
