import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ask, mcp, sandbox, trace } from './setup.mjs';

const CAUSES = {
  'reserves-a-seat': /^Likely cause: POST \/api\/reservations answered 500.*\n {2}- response body: .*locked by a migration/m,
  renamed: /^Likely cause: no button "Pay now safely"; there is button "Pay now securely"$/m,
  covered: /^Cause: <div .*id="consent".* covers locator\('#book'\)/m,
  exception: /^Likely cause: the page threw TypeError.*\n {2}- at remember /m,
  dropped: /^Likely cause: POST \/api\/postage failed with net::ERR_EMPTY_RESPONSE$/m,
  reordered: /^Likely cause: responses came out of order: GET \/api\/shows\?q=Ham was sent before/m,
  'timed-out': /^Likely cause: GET \/api\/fees was never answered[^]*^Symptom: .* stayed disabled$/m,
  race: /^Possible cause: click .*'Join'.* before GET \/api\/places\?held was answered$/m,
  'outline-only': /^Likely cause: no link "Enter"; there is button "Enter"$/m,
  'unexplained-b-': /^The evidence names no cause\.\nAlso failed, at line \d+: .*Row G/m,
};

for (const [name, cause] of Object.entries(CAUSES)) {
  test(`triage explains ${name}`, async () => {
    const text = await mcp.ok('triage', { trace_path: trace(name) });
    assert.match(text, /^Verdict: failed\n[^]*^Failed at: .*\.js:\d+:\d+\n[^]*^ {2}> +\d+ \| [^]*^Page: /m);
    assert.match(text, cause);
    assert.ok(Buffer.byteLength(text) < 4000);
  });
}

test('triage of a passing test blames nothing, and --json has the facts', async () => {
  assert.match(await sandbox.ok(['triage', trace('styles')]), /^Verdict: passed\nTest: .* › styles\n$/);
  const { cause } = JSON.parse(await sandbox.ok(['triage', trace('covered'), '--json']));
  assert.deepEqual([cause.kind, cause.confidence], ['covered', 'certain']);
});

test('the causal chain runs from the input through the request to the failure', async () => {
  const { chain } = await ask('get_causal_chain_for_failure', 'same-fault', { lookback_ms: 600_000 });
  const kinds = chain.map(({ kind }) => kind);
  assert.deepEqual([kinds.slice(0, 2), kinds.slice(2, -1).sort(), kinds.at(-1)], [['action', 'action'], ['console_error', 'network_error'], 'failed_action']);
  assert.deepEqual((await ask('get_causal_chain_for_failure', 'slow')).chain, []);
});

test('analyze_race_conditions flags a click only while its data is in flight', async () => {
  const raced = async (name) => {
    const { race_conditions: found } = await ask('analyze_race_conditions', name);
    return found.filter(({ waits }) => !waits).map(({ pending_requests: [first] }) => new URL(first.url).pathname);
  };
  assert.deepEqual([await raced('race'), await raced('race-retry1')], [['/api/places'], []]);
});

test('a signature is shared by one fault in two tests, and by no other', async () => {
  const signature = async (name) => (await ask('generate_error_signature', name)).signature;
  assert.match(await signature('same-fault'), /^[0-9a-f]{12}$/);
  assert.equal(await signature('same-fault'), await signature('reserves-a-seat'));
  assert.equal(new Set(await Promise.all(Object.keys(CAUSES).map(signature))).size, Object.keys(CAUSES).length);
  assert.equal(await signature('slow'), null);
});

test('compare_traces finds the slow request and the changed page, whatever the port', async () => {
  const found = await mcp.json('compare_traces', { passing_trace_path: trace('race-retry1'), failing_trace_path: trace('race') });
  const { timing_changes: slower, only_in_failing: added, only_in_passing: gone } = found.network_summary;
  assert.ok(slower.some(({ request }) => request === 'GET /api/places?held'));
  assert.deepEqual([added, gone], [[], []]);
  assert.match(found.error_divergence.failing_error, /Sold out/);
  assert.match(found.first_structural_divergence.description, /waitForTimeout/);
  assert.deepEqual(found.page_at_failure, { only_in_failing: ['status "Sold out"'], only_in_passing: ['status "Joined"'] });
});
