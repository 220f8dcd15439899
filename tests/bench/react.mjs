// Times the React tools at 5,000 rows beside agent-browser's, through MCP and the shell, and what recording adds to a commit.
//
//     cargo build --release && (cd tests/bench && npm install) && (cd tests/frameworks && npm ci)
//     TABSCOPE_BIN=target/release/tabscope node tests/bench/react.mjs
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { bundle } from '../frameworks/bundle.mjs';
import { ROOT, Sandbox, launchChromium, scratchFolder, serve, until } from '../lib/index.mjs';

const [ROWS, RUNS, COMMITS] = [5000, 15, 21];
// Up to 19.1, React's own timers run only under a DevTools hook, such as Vite's, or while tabscope records.
const HOOK = '<script>__REACT_DEVTOOLS_GLOBAL_HOOK__ = { supportsFiber: true, inject: () => 1 }</script>';
const BUILDS = { 19: {}, '19-production': { production: true }, '18-hooked': { react: '18', head: HOOK }, 18: { react: '18' } };

const routes = await Promise.all(Object.entries(BUILDS).map(([at, options]) => bundle('shop', { at, ...options })));
const site = await serve({ routes: Object.assign({}, ...routes) });
const address = (build) => `${site.origin}/${build}/?rows=${ROWS}&cost=0`;
const hasRows = `document.querySelectorAll('li').length === ${ROWS}`;
const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];
const tidy = (number) => Number(number.toFixed(1));

// Each has a browser of its own, since agent-browser puts React DevTools' backend into the page.
const browser = await launchChromium();
const sandbox = new Sandbox({ cdp: browser.url });
const mcp = await sandbox.connect();

async function startPeer() {
  const program = join(ROOT, `tests/bench/node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  chmodSync(program, 0o755);
  const [home, own] = [scratchFolder(), await launchChromium()];
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    DO_NOT_TRACK: '1',
    AGENT_BROWSER_SOCKET_DIR: home,
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    AGENT_BROWSER_CDP: new URL(own.url).port,
    AGENT_BROWSER_ENABLE: 'react-devtools',
  };
  const run = async (...words) => (await promisify(execFile)(program, words, { env, cwd: home, maxBuffer: 64 << 20 })).stdout;
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: program, args: ['mcp', '--tools', 'react'], env, cwd: home }));
  async function call(name, args = {}) {
    const { content, isError } = await client.callTool({ name: `agent_browser_react_${name}`, arguments: args });
    assert.ok(!isError, content[0].text);
    return content[0].text;
  }
  const close = async () => void (await client.close(), await run('close'), own.close());
  return { run, call, close };
}

async function compareReading(peer) {
  await browser.tab.load(address(19));
  await until(() => browser.tab.evaluate(hasRows));
  await peer.run('open', address(19));
  await peer.run('wait', '--fn', hasRows);
  const [{ uid }] = (await mcp.json('react_find_components', { name: 'Row', page: ROWS / 2, pageSize: 1 })).results;
  const rowLines = (await peer.run('react', 'tree')).split('\n').filter((line) => /\bRow\b/.test(line));
  const id = rowLines[rowLines.length >> 1].match(/\d+/g)[1];

  // agent-browser cannot search, so its nearest command is the tree, for the caller to read through.
  const tree = [() => peer.call('tree'), () => peer.run('react', 'tree')];
  const jobs = {
    outline: [() => mcp.ok('react_outline'), () => sandbox.ok(['react-outline']), ...tree],
    find: [() => mcp.ok('react_find_components', { name: 'Row' }), () => sandbox.ok(['react-find-components', 'Row']), ...tree],
    inspect: [
      () => mcp.ok('react_get_component_by_uid', { uid, includeHooks: true }),
      () => sandbox.ok(['react-get-component-by-uid', uid, '--include-hooks']),
      () => peer.call('inspect', { id: Number(id) }),
      () => peer.run('react', 'inspect', id),
    ],
  };
  const table = {};
  for (const [job, ways] of Object.entries(jobs)) {
    const [times, bytes] = [ways.map(() => []), []];
    // The ways take turns, so that a busy moment hurts them alike. The first round is not counted.
    for (let run = 0; run <= RUNS; run++) {
      for (const [way, perform] of ways.entries()) {
        const began = performance.now();
        const text = await perform();
        if (run > 0) times[way].push(performance.now() - began);
        assert.match(text, /Row/);
        bytes[way] = Buffer.byteLength(text);
      }
    }
    for (const [way, through] of ['MCP', 'shell'].entries()) {
      const [ours, theirs] = [median(times[way]), median(times[way + 2])];
      table[`${job}, ${through}`] = {
        ms: tidy(ours),
        'peer ms': tidy(theirs),
        'times as fast': tidy(theirs / ours),
        bytes: bytes[way],
        'peer bytes': bytes[way + 2],
      };
    }
  }
  console.table(table);
}

/** Renders all rows again, and gives the time until React has committed. */
async function keystroke() {
  const field = document.getElementById('search');
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(field, field.value ? '' : 'P');
  const began = performance.now();
  field.dispatchEvent(new Event('input', { bubbles: true }));
  await Promise.resolve();
  return performance.now() - began;
}

async function measureRecording() {
  const table = {};
  for (const build of Object.keys(BUILDS)) {
    // A new tab, which has none of tabscope's init scripts.
    const tab = await browser.open(address(build));
    await until(() => tab.evaluate(hasRows));
    const times = { plain: [], recorded: [], stop: [] };
    const commit = async () => (await tab.evaluate('new Promise(requestIdleCallback)'), tab.evaluate(keystroke));
    for (let run = 0; run < COMMITS; run++) {
      times.plain.push(await commit());
      await mcp.ok('react_start_profiling', { target: tab.id, traceName: 'bench' });
      times.recorded.push(await commit());
      const began = performance.now();
      assert.ok((await mcp.json('react_stop_profiling', { target: tab.id })).commits > 0);
      times.stop.push(performance.now() - began);
    }
    const [plain, recorded, stop] = Object.values(times).map(median);
    table[`React ${build}`] = {
      'commit ms': tidy(plain),
      'recorded ms': tidy(recorded),
      'added %': tidy((recorded / plain - 1) * 100),
      'stop ms': tidy(stop),
    };
    await tab.close();
  }
  console.table(table);
}

const peer = await startPeer();
await compareReading(peer).finally(peer.close);
await measureRecording();
console.log(`Medians of ${RUNS} calls and of ${COMMITS} commits. "stop" includes working out the reasons.`);
await sandbox.close();
process.exit();
