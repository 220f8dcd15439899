// Times the trace tools beside Playwright's own `trace` command, on a large trace and on a folder of 1,000 small ones.
//
//     cargo build --release && host/builtin/refresh && (cd tests/traces && npm ci)
//     node tests/bench/trace.mjs [TRACE]
//
// Without TRACE it records one first, at SCALE (default 1). TABSCOPE_BIN names another binary. Needs GNU time.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

process.env.TABSCOPE_BIN ??= fileURLToPath(new URL('../../target/release/tabscope', import.meta.url));
const { BINARY, ROOT, Sandbox, scratchFolder } = await import('../lib/index.mjs');
const { PLAYWRIGHT, record } = await import('../traces/record.mjs');

const recordLarge = () => Object.values(record(scratchFolder(), ['large.spec'], { SCALE: process.env.SCALE ?? '1' }))[0];
const trace = process.argv[2] ? resolve(process.argv[2]) : recordLarge();
const sandbox = new Sandbox();
const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];
const round = (value) => Math.round(value * 10) / 10;

/** Runs commands one after another as new processes, and gives their time and their largest peak of memory. */
function measure(...commands) {
  const began = performance.now();
  const peaks = commands.map((words) => {
    const { status, stderr } = spawnSync('time', ['-f', '%M', ...words], { cwd: sandbox.cwd, env: sandbox.env, encoding: 'utf8' });
    if (status !== 0) throw new Error(`${words.join(' ')}\n${stderr}`);
    return Number(stderr.trim().split('\n').at(-1)) / 1024;
  });
  return { ms: performance.now() - began, peakMiB: Math.max(...peaks) };
}

function repeat(times, ...commands) {
  const runs = Array.from({ length: times }, () => measure(...commands));
  return { ms: round(median(runs.map(({ ms }) => ms))), peakMiB: round(median(runs.map(({ peakMiB }) => peakMiB))) };
}

const small = readdirSync(join(ROOT, 'tests/traces/formats')).filter((name) => name.endsWith('.zip'));
const many = scratchFolder();
for (let n = 0; n < 1000; n++) {
  mkdirSync(join(many, `test-${n}`));
  copyFileSync(join(ROOT, 'tests/traces/formats', small[n % small.length]), join(many, `test-${n}/trace.zip`));
}

// The first command compiles the pack, which is done once per installation.
measure([BINARY, 'triage', join(ROOT, 'host/demo/trace.zip')]);
const playwright = (...words) => [process.execPath, PLAYWRIGHT, 'trace', ...words];
const ours = repeat(15, [BINARY, 'triage', trace]);
const peer = repeat(3, playwright('open', trace), playwright('errors'));
console.log(`A trace of ${round(statSync(trace).size / 1e6)} MB, as new processes:`);
console.table({
  'tabscope triage': ours,
  'playwright trace open, errors': peer,
  ratio: { ms: round(peer.ms / ours.ms), peakMiB: round(peer.peakMiB / ours.peakMiB) },
  'tabscope triage, 1,000 small traces': repeat(3, [BINARY, 'triage', many]),
});

const mcp = await sandbox.connect({ args: ['--packs', 'playwright-trace'] });
const { total_actions: actions } = await mcp.json('get_trace_summary', { trace_path: trace });
const ARGUMENTS = {
  get_dom_mutation_delta: { action_index: actions >> 1 },
  get_trace_request: { request_index: 100 },
  search_trace: { text: 'not in the trace' },
};
const { tools } = await mcp.client.listTools();
const rows = {};
for (const { name, inputSchema } of tools) {
  if (!inputSchema.properties.trace_path || inputSchema.properties.output) continue;
  const times = [];
  for (let run = 0; run < 12; run++) {
    const began = performance.now();
    await mcp.ok(name, { trace_path: trace, ...ARGUMENTS[name] });
    times.push(performance.now() - began);
  }
  rows[name] = { firstMs: round(times[0]), warmMs: round(median(times.slice(1))) };
}
console.log('Over MCP, with the trace in the cache:');
console.table(rows);
await sandbox.close();
