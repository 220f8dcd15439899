import assert from 'node:assert/strict';
import { test } from 'node:test';
import { actionIndex, ask, mcp, sandbox, trace } from './setup.mjs';

test('get_test_metadata names the test and its browser', async () => {
  const { testTitle, browser, viewport, wallTime } = await ask('get_test_metadata', 'reserves-a-seat');
  assert.deepEqual([testTitle, browser, viewport], ['reserve.spec.js:3 › a visitor reserves a seat', 'chromium', { width: 720, height: 420 }]);
  assert.ok(Math.abs(Date.now() - wallTime) < 3_600_000);
});

test('get_trace_summary gives the innermost failing action, not the caught one', async () => {
  const { status, failed_action: action, errors } = await ask('get_trace_summary', 'renamed');
  assert.deepEqual([status, action.type, action.steps], ['failed', 'Frame.click', ['Check out', 'Pay']]);
  assert.equal(action.locator, "getByRole('button', { name: 'Pay now safely' })");
  assert.deepEqual(errors.map(({ message }) => message), ['TimeoutError: locator.click: Timeout 500ms exceeded.']);
});

test('retried errors are no failure, soft ones all are, and a timeout is one', async () => {
  const passed = await ask('get_trace_summary', 'slow');
  assert.deepEqual([passed.status, passed.has_errors, passed.failed_action, passed.caught_errors], ['passed', false, null, 1]);
  const soft = await ask('get_trace_summary', 'unexplained-b-');
  assert.deepEqual(soft.errors.map(({ message }) => /東口 🎭|Row G/.exec(message)[0]), ['東口 🎭', 'Row G']);
  const { errors, failed_action: action } = await ask('get_trace_summary', 'timed-out');
  assert.equal(errors.length, 1);
  assert.match(errors[0].message, /^[^\n]*Test timeout of \d+ms exceeded\.$/);
  assert.match(action.locator, /Accept/);
});

test('get_action_timeline joins each step with its call, and pages', async () => {
  const { actions, total, has_more: more } = await ask('get_action_timeline', 'reserves-a-seat');
  assert.deepEqual([actions.length, more], [total, false]);
  assert.deepEqual(actions.filter(({ locator }) => locator).map(({ title }) => title), [
    `fill getByLabel('Seat') "F12"`,
    "click getByRole('button', { name: 'Reserve' })",
    `expect toHaveText getByRole('status') "Seat reserved"`,
  ]);
  const page = await ask('get_action_timeline', 'reserves-a-seat', { offset: 2, limit: 3 });
  assert.deepEqual([page.actions, page.has_more, page.next_offset], [actions.slice(2, 5), true, 5]);
  await mcp.fails('invalid-arguments', 'get_action_timeline', { trace_path: trace('reserves-a-seat'), limit: 501 });
});

test('get_filtered_network_logs lists refused, dropped and unanswered requests, and no assets', async () => {
  const failed = async (name) => (await ask('get_filtered_network_logs', name)).error_requests;
  assert.deepEqual((await failed('renamed')).map(({ url, status }) => [new URL(url).pathname, status]), [['/api/offers', 404]]);
  assert.equal((await failed('reserves-a-seat'))[0].body_snippet, '{"error":"the seat map is locked by a migration"}');
  assert.equal((await failed('dropped'))[0].failure, 'net::ERR_EMPTY_RESPONSE');
  assert.equal((await failed('timed-out'))[0].never_answered, true);
});

test('get_trace_request shows a request by URL or index', async () => {
  const request = await ask('get_trace_request', 'reserves-a-seat', { url: 'reservations' });
  assert.deepEqual([request.method, request.status, request.request_body], ['POST', 500, '{"seat":"F12"}']);
  assert.ok(request.response_headers.includes('content-type: application/json'));
  const again = await ask('get_trace_request', 'reserves-a-seat', { request_index: request.request_index, offset: 10 });
  assert.equal(again.response_body, request.response_body.slice(10));
  await mcp.fails('not-found', 'get_trace_request', { trace_path: trace('reserves-a-seat'), request_index: 99 });
});

test('get_console_errors has exceptions and warnings, but no logs', async () => {
  const { errors: [thrown] } = await ask('get_console_errors', 'exception');
  assert.match(`${thrown.uncaught} ${thrown.text} ${thrown.stack}`, /^true TypeError: .*'push'\) at remember /);
  const { warnings, errors } = await ask('get_console_errors', 'renamed');
  assert.deepEqual(warnings.map(({ text }) => text), ['old price list']);
  assert.ok(errors.every(({ text }) => text.includes('404')));
});

test('extract_trace_metadata_strict takes the attempt from the folder, not from the numbered files', async () => {
  const first = await ask('extract_trace_metadata_strict', 'race');
  assert.deepEqual([first.format_version, first.har_mode, first.retry_attempt_index, first.failed_session_id], [10, 'attach', 0, 's1']);
  const retry = await ask('extract_trace_metadata_strict', 'race-retry1');
  assert.deepEqual([retry.retry_attempt_index, retry.session_count, retry.failed_session_id], [1, 1, null]);
});

test('map_locator_to_source goes through a page object to the test', async () => {
  const { stack, source } = await ask('map_locator_to_source', 'renamed');
  assert.deepEqual(stack.slice(0, 2).map(({ file }) => file.split('/').at(-1)), ['fixtures.js', 'faults.spec.js']);
  assert.match(source.find((line) => line.startsWith('>')), /Pay now safely/);
  const caught = await ask('map_locator_to_source', 'renamed', { action_index: await actionIndex('renamed', /#survey/) });
  assert.match(caught.source.find((line) => line.startsWith('>')), /#survey/);
});

test('search_trace finds a text in each part, with the action at which it appeared', async () => {
  const sources = async (text, more) => (await ask('search_trace', 'reserves-a-seat', { text, ...more })).matches.map(({ source }) => source);
  assert.deepEqual(await sources('LOCKED BY'), ['response_body']);
  assert.deepEqual(await sources('failed with 500'), ['console']);
  assert.deepEqual(await sources('F12', { only: 'network' }), ['request_body']);
  assert.deepEqual(await sources('no such text'), []);
  const { matches } = await ask('search_trace', 'reserves-a-seat', { text: 'f12', only: 'dom' });
  assert.deepEqual(matches.map(({ snippet, action }) => [snippet, action]), [['value="F12"', `fill getByLabel('Seat') "F12"`]]);
  assert.match(await sandbox.ok(['search-trace', trace('unexplained-b-'), '東口', '🎭']), /東口 🎭/);
});

test('detect_performance_anomalies tells a blocked page from a full queue and from an idle page', async () => {
  const causes = async (name, pattern) => {
    const { anomalies } = await ask('detect_performance_anomalies', name, { slow_action_threshold_ms: 400 });
    return anomalies.filter(({ action }) => pattern.test(action)).map((anomaly) => anomaly.suspected_cause);
  };
  assert.deepEqual(await causes('slow', /#plan/), ['main_thread_blocked']);
  assert.ok((await causes('slow', /#posters|All hung/)).includes('network_saturation'));
  assert.deepEqual(await causes('covered', /#book/), ['timeout_or_navigation']);
});
