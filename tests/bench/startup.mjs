// Times spawn to `tools/list`, beside agent-browser's MCP mode in the same run, and what the host adds to a command.
//
//     tests/run admin/edits    # builds the blank pack, of which twenty copies are installed
//     cargo build --release && (cd tests/bench && npm install) && node tests/bench/startup.mjs [BINARY]
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { component, fileOf, tool } from '../admin/packs.mjs';
import { ROOT, scratchFolder } from '../lib/index.mjs';

const RUNS = 41;
const tabscope = resolve(process.argv[2] ?? join(ROOT, 'target/release/tabscope'));
const peer = join(ROOT, `tests/bench/node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
chmodSync(peer, 0o755);
const home = scratchFolder();
const env = { PATH: process.env.PATH, HOME: home, AGENT_BROWSER_SOCKET_DIR: home, AGENT_BROWSER_NO_VERSION_CHECK: '1' };

// Twenty installed packs, each with five tools of three arguments.
const crowded = ['--config', join(home, 'twenty.toml')];
const argument = { type: 'string', description: 'A ref or a selector, such as @12 or #save.' };
const schema = { type: 'object', properties: { target: argument, element: argument, within: argument } };
const description = 'Show what the framework knows about an element: its component, its inputs and its source.';
for (let number = 1; number <= 20; number++) {
  const tools = ['tree', 'which', 'state', 'graph', 'profile'].map((name) => tool(`kit${number}_${name}`, { schema, description }));
  const file = fileOf(component(`kit${number}`, { tools, needs: ['page_observe', 'page_script'] }));
  execFileSync(tabscope, ['pack', 'install', file, '--yes', ...crowded], { env });
}

async function listTools(program, words) {
  const began = performance.now();
  const server = spawn(program, words, { env, cwd: home, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'bench', version: '1' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
  await lines.next();
  send({ method: 'notifications/initialized' });
  send({ id: 2, method: 'tools/list' });
  const { value: listing } = await lines.next();
  const { tools } = JSON.parse(listing).result;
  const ms = performance.now() - began;
  const rssMiB = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(server.pid)])) / 1024;
  server.stdin.end();
  await once(server, 'exit');
  return { ms, rssMiB, tools: tools.length, bytes: Buffer.byteLength(listing) };
}

function command(program, words) {
  const began = performance.now();
  spawnSync(program, words, { env, cwd: home });
  return { ms: performance.now() - began };
}

const rows = {
  'tabscope serve': () => listTools(tabscope, ['serve']),
  'tabscope serve, 20 more packs': () => listTools(tabscope, ['serve', ...crowded]),
  'agent-browser mcp': () => listTools(peer, ['mcp']),
  'agent-browser mcp --tools all': () => listTools(peer, ['mcp', '--tools', 'all']),
  'floor: spawn `true`': () => command('true', []),
  'tabscope --version': () => command(tabscope, ['--version']),
  // The pack is loaded and called, and has nothing to do.
  'tabscope triage (no such file)': () => command(tabscope, ['triage', 'missing.zip']),
};

// The rows take turns, so that a busy moment hurts them alike. The first round fills the caches.
const samples = Object.fromEntries(Object.keys(rows).map((name) => [name, []]));
for (let run = 0; run <= RUNS; run++) {
  for (const [name, measure] of Object.entries(rows)) samples[name].push(await measure());
}

const median = (values) => Number(values.toSorted((one, other) => one - other)[values.length >> 1].toFixed(1));
const medians = ([first, ...runs]) => Object.fromEntries(Object.keys(first).map((key) => [key, median(runs.map((run) => run[key]))]));
const table = Object.fromEntries(Object.entries(samples).map(([name, runs]) => [name, medians(runs)]));
console.table(table);
console.log(`Twenty installed packs add ${(table['tabscope serve, 20 more packs'].ms - table['tabscope serve'].ms).toFixed(1)} ms.`);
console.log(`Medians of ${RUNS}. Start-up, as a share of agent-browser's: ${(table['tabscope serve'].ms / table['agent-browser mcp'].ms).toFixed(2)}`);
