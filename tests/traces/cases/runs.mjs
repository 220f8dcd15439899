import assert from 'node:assert/strict';
import { cpSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { launchChromium, scratchFolder, serve } from '../../lib/index.mjs';
import { mcp, project, results, sandbox, trace } from './setup.mjs';

const VERDICT = /^Verdict: 11 broken, 1 flaky, 2 passed \(15 traces, 11 distinct failures\)\n\n1\. 2 broken tests, /;
const filesOf = (folder) => readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());

test('results, a report and an artifact that holds both give the same groups', async () => {
  const names = ['test-results', 'playwright-report'].flatMap((folder) => filesOf(join(project, folder)).map((name) => join(folder, name)));
  const artifact = join(sandbox.cwd, 'artifact.zip');
  writeFileSync(artifact, zipSync(Object.fromEntries(names.map((name) => [name, readFileSync(join(project, name))])), { level: 0 }));
  for (const path of [results, join(project, 'playwright-report'), artifact]) {
    const text = await mcp.ok('triage', { trace_path: path });
    assert.match(text, VERDICT, path);
    assert.match(text, /^11\. 1 flaky test, .*\n {2}- .* › race$/m);
  }
});

test('a tool for one trace takes a folder with one, and points a folder of many to triage', async () => {
  assert.equal((await mcp.json('get_trace_summary', { trace_path: dirname(trace('covered')) })).status, 'failed');
  assert.match((await mcp.follow(await mcp.fails('many-traces', 'get_trace_summary', { trace_path: results }))).text, VERDICT);
});

test('a bad file stops nothing, and a retry alone shows a flaky test', async () => {
  const folder = scratchFolder();
  cpSync(results, folder, { recursive: true });
  writeFileSync(join(folder, 'faults-covered/trace.zip'), '<html>Sign in</html>');
  rmSync(join(folder, 'faults-race'), { recursive: true });
  let steps = 0;
  const { text } = await mcp.call('triage', { trace_path: folder }, { onprogress: () => steps++ });
  assert.match(text, /^Verdict: 10 broken, 1 flaky, 2 passed \(13 traces, 9 distinct failures; 1 unreadable\)/);
  assert.match(text, /passing retry only:\n {2}- .* › race\n\nUnreadable:\n {2}- faults-covered\/trace\.zip is not a zip but an HTML page/);
  assert.ok(steps > 0);
});

test('a failure in a run that passed is flaky, though its retry left no trace', async () => {
  const folder = scratchFolder();
  cpSync(dirname(trace('race')), join(folder, 'race'), { recursive: true });
  assert.match(await mcp.ok('triage', { trace_path: folder }), /^Verdict: 1 broken, 0 flaky[^]*^Possible cause: click/m);
  writeFileSync(join(folder, '.last-run.json'), '{"status":"passed","failedTests":[]}');
  assert.match(await mcp.ok('triage', { trace_path: folder }), /^Verdict: 0 broken, 1 flaky/);
});

test("the HTML report stands alone, and a trace's text stays text in both reports", async (t) => {
  await sandbox.ok(['triage', results, '--html', 'report.html', '--markdown', 'summary.md']);
  const [browser, site] = [await launchChromium(), await serve({ folder: sandbox.cwd })];
  t.after(() => [browser, site].forEach((each) => each.close()));
  await browser.tab.load(`${site.origin}/report.html`);
  const seen = await browser.tab.evaluate(() => ({
    sections: document.querySelectorAll('section[id]').length,
    pictures: [...document.images].map((image) => image.src.startsWith('data:image/jpeg') && image.naturalWidth > 0),
    faults: [...document.querySelectorAll('#failure-1 .row.bad > span')].map((label) => label.textContent),
    shownAsText: document.body.innerText.includes('<img src=x onerror=alert(1)>'),
  }));
  assert.deepEqual([seen.sections, seen.pictures, seen.shownAsText], [11, Array(10).fill(true), true]);
  assert.ok(seen.faults.includes('POST /api/reservations'));
  assert.deepEqual(site.requests.map(({ url }) => url).filter((url) => url !== '/favicon.ico'), ['/report.html']);

  const markdown = readFileSync(join(sandbox.cwd, 'summary.md'), 'utf8');
  assert.match(markdown, /^## Playwright triage: 11 broken, 1 flaky, 2 passed\n\n### 1\. 2 broken tests/);
  assert.match(markdown, /^````text\n[^`]*<img src=x onerror=alert\(1\)> ``` 東口[^`]*\n````$/m);
});
