// The story on a real React app: failures recorded against a faulty back end, and repeated against a healthy one.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Sandbox, launchChromium, until } from '../lib/index.mjs';
import { buildShop, expectVerdict, record, reproduce, serveShop } from './setup.mjs';

let browser, sandbox, mcp, local, traces;
const servers = [];
const start = async (folder, options) => servers[servers.push(await serveShop(folder, options)) - 1];
const against = (site, title, more) => ({ trace_path: traces[title], base_url: site.origin, ...more });

before(async () => {
  const shop = buildShop();
  const ci = await start(shop, { faulty: true });
  ({ traces } = await record('shop.spec.js', { use: { baseURL: ci.origin } }));
  ci.close();
  [local, browser] = await Promise.all([start(shop), launchChromium()]);
  sandbox = new Sandbox({ cdp: browser.url });
  mcp = await sandbox.connect();
});

after(async () => {
  await sandbox?.close();
  [...servers, browser].forEach((each) => each?.close());
});

for (const [title, what, cause, got] of [
  ['coupon', 'a 500', 'POST /api/coupon gets 500', '"$20"'],
  ['note', 'a dropped request', 'POST /api/note fails with net::ERR_', '"Not saved"'],
  ['search', 'a race', 'is answered after GET /api/search?q=se', '"Sencha, Shincha"'],
]) {
  test(`${what} that only CI had comes back ten times out of ten, and not with the live back end`, async () => {
    const sent = local.requests.length;
    // Two clients, so that runs also overlap.
    const fiveRuns = async (client) => {
      for (let run = 0; run < 5; run++) {
        const text = await expectVerdict(client, 'reproduced', against(local, title));
        for (const part of [cause, `It fails as recorded: it got ${got}`, 'Page: the same as recorded']) assert.ok(text.includes(part), text);
      }
    };
    await Promise.all([mcp, await sandbox.connect()].map(fiveRuns));
    assert.deepEqual(local.requests.slice(sent).filter(({ url }) => url.startsWith('/api/')).map(({ url }) => url), []);

    assert.match(await expectVerdict(mcp, 'not reproduced', against(local, title, { network: 'live' })), /passes here[^]*Network: live/);
  });
}

test('a front-end bug is reproduced, traced to its line, and gone once fixed', async () => {
  await expectVerdict(mcp, 'reproduced', against(local, 'total', { network: 'live' }));
  const { verdict, element, text } = await reproduce(mcp, against(local, 'total'));
  assert.equal(verdict, 'reproduced', text);
  assert.match(text, /^Step \d+ \(shop\.spec\.js:36\): expect toHaveText getByLabel\('Total'\) "\$28"$/m);
  assert.match(await mcp.ok('react_which', { element }), /rendered by Total .*Total\.jsx:4/);
  await mcp.ok('closetab');
  await expectVerdict(mcp, 'reproduced', against(local, 'total by value'));

  const fixed = await start(buildShop({ 'Total.jsx': ['+ item.price', '+ item.price * item.count'] }));
  assert.match(await expectVerdict(mcp, 'not reproduced', against(fixed, 'total')), /^- .*\$20.*\n\+ .*\$28/m);
  await expectVerdict(mcp, 'not reproduced', against(fixed, 'total by value'));
});

test('a fixed race and a retry are proved under the same recorded answers', async () => {
  const fixed = await start(
    buildShop({
      'Search.jsx': ['api(`search?q=${target.value}&_=${Date.now()}`).then(setFound)', '((q) => api(`search?q=${q}&_=${Date.now()}`).then((teas) => q === target.value && setFound(teas)))(target.value)'],
      'Note.jsx': ["api('note', { text })", "api('note', { text }).catch(() => api('note', { text }))"],
    }),
  );
  await expectVerdict(mcp, 'not reproduced', against(fixed, 'search'));
  assert.match(await expectVerdict(mcp, 'not reproduced', against(fixed, 'note')), /^No recording, so sent to the app: POST \/api\/note$/m);
});

test('an app that has changed diverges, with the step and the difference', async () => {
  const changed = await start(buildShop({ 'Basket.jsx': ['>Apply<', '>Redeem<'], 'Total.jsx': ['+ item.price', '+ item.price * 2'] }));
  const [renamed, other] = await Promise.all([
    expectVerdict(mcp, 'diverged', against(changed, 'coupon')),
    expectVerdict(await sandbox.connect(), 'diverged', against(changed, 'total')),
  ]);
  assert.match(renamed, /click getByRole\('button', \{ name: 'Apply' \}\)\nIt passed in the recording, and fails here: no element/);
  assert.match(renamed, /^- button "Apply"$[^]*^\+ button "Redeem"$/m);
  assert.match(other, /It fails in another way: it got "\$40"\nIn the recording: it got "\$20"/);
});

test('until stops early and leaves the tab current, at the shell too', async () => {
  const script = JSON.parse(await sandbox.ok(['get_replay_script', traces.coupon, '--json']));
  const fill = script.steps.findIndex(({ method }) => method === 'fill');
  const text = await sandbox.ok(['reproduce_trace', traces.coupon, local.origin, '--until', String(fill)]);
  assert.match(text, /^Verdict: not reproduced\n.*fill getByLabel\('Coupon'\) "SPRING"\nStopped here by `until`/);
  const page = await sandbox.ok(['perceive']);
  assert.match(page, /textbox "Coupon" @\d+ = "SPRING"/);
  assert.doesNotMatch(page, /could not be checked/);
  // The rules outlive the call.
  await sandbox.ok(['click', 'Apply']);
  await sandbox.ok(['waitfor', 'The coupon could not be checked']);
  await sandbox.ok(['closetab']);
});

test('bad input is refused by name, and leaves nothing open', async () => {
  const stopped = await start(buildShop());
  stopped.close();
  assert.match((await mcp.fails('app-unreachable', 'reproduce_trace', against(stopped, 'total'))).text, /app must be running/);
  await mcp.fails('invalid-arguments', 'reproduce_trace', against(local, 'total', { base_url: 'file:///srv/shop' }));
  await mcp.fails('invalid-arguments', 'reproduce_trace', against(local, 'total', { until: 999 }));
  await mcp.fails('invalid-arguments', 'reproduce_trace', against(local, 'total', { timezone: 'Mars/Olympus' }));
  await mcp.fails('not-a-trace', 'reproduce_trace', against(local, 'total', { trace_path: sandbox.configFile }));
  await until(async () => (await browser.send('Target.getBrowserContexts')).browserContextIds.length === 0);
});
