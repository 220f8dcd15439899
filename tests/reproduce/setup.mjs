import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { findProgram } from '../lib/chromium.mjs';
import { scratchFolder, serve } from '../lib/index.mjs';

export const HERE = fileURLToPath(new URL('.', import.meta.url));
const TEAS = ['Sencha', 'Shincha', 'Assam', 'Oolong'];

/** A folder from which the tests' packages can be imported. */
export function projectFolder() {
  const folder = scratchFolder();
  symlinkSync(join(HERE, 'node_modules'), join(folder, 'node_modules'));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  return folder;
}

/** Builds the shop for development. `edits` holds, by file, a text and what replaces it. */
export function buildShop(edits = {}) {
  const folder = projectFolder();
  cpSync(join(HERE, 'shop'), join(folder, 'src'), { recursive: true });
  for (const [name, [from, to]] of Object.entries(edits)) {
    const source = readFileSync(join(folder, 'src', name), 'utf8');
    assert.ok(source.includes(from), `${name} has no ${from}`);
    writeFileSync(join(folder, 'src', name), source.replace(from, to));
  }
  buildSync({ absWorkingDir: folder, entryPoints: ['src/main.jsx'], outfile: 'main.js', bundle: true, sourcemap: true, jsx: 'automatic', jsxDev: true });
  writeFileSync(join(folder, 'index.html'), '<!doctype html><title>Tea shop</title><div id="root"></div><script src="/main.js"></script>');
  return folder;
}

export const json = (response, body, status = 200) => response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

/** Serves a build of the shop. With `faulty`, its back end behaves as it does only in CI. */
export function serveShop(folder, { faulty = false } = {}) {
  let held;
  const search = (request, response) => {
    const query = new URL(request.url, 'http://localhost').searchParams.get('q');
    const answer = () => json(response, TEAS.filter((tea) => tea.toLowerCase().startsWith(query)));
    if (faulty && query === 's') return (held = answer);
    answer();
    if (held) setTimeout(held, 150);
    held = undefined;
  };
  const routes = {
    '/api/basket': (_, response) => json(response, [{ name: 'Sencha', price: 12, count: 1 }, { name: 'Assam', price: 8, count: 1 }]),
    '/api/coupon': (_, response) => (faulty ? json(response, { error: 'pool exhausted' }, 500) : json(response, { percent: 10 })),
    '/api/note': (request, response) => (faulty ? request.socket.destroy() : json(response, {})),
    '/api/search': search,
  };
  return serve({ folder, routes });
}

/** Runs the specs in a folder under real Playwright. Gives its exit code and output, and each trace by its test's title. */
export async function runPlaywright(folder, { use = {}, env = {}, expectMs = 30_000 } = {}) {
  const args = ['--disable-gpu', '--disable-quic', '--no-proxy-server', '--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const config = {
    workers: 1,
    // Only the step that is meant to fail has a short timeout, so a busy machine records the same story.
    timeout: 240_000,
    expect: { timeout: expectMs },
    reporter: [['line'], ['json', { outputFile: 'report.json' }]],
    use: { trace: { mode: 'on', screenshots: false }, actionTimeout: 30_000, launchOptions: { executablePath: findProgram(), args }, ...use },
  };
  writeFileSync(join(folder, 'playwright.config.js'), `export default ${JSON.stringify(config)};`);
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, ...env } };
  const { code, output } = await new Promise((done) => {
    const finished = (error, stdout, stderr) => done({ code: error?.code ?? 0, output: stdout + stderr });
    execFile(process.execPath, [join(HERE, 'node_modules/playwright/cli.js'), 'test'], options, finished);
  });
  assert.ok(existsSync(join(folder, 'report.json')), output);
  const specs = JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8')).suites.flatMap((suite) => suite.specs);
  const trace = ({ tests }) => tests[0].results[0].attachments.find(({ name }) => name === 'trace')?.path;
  return { code, output, traces: Object.fromEntries(specs.map((spec) => [spec.title, trace(spec)])) };
}

/** Records one of `specs/`. */
export async function record(spec, options) {
  const folder = projectFolder();
  cpSync(join(HERE, 'specs', spec), join(folder, spec));
  return { folder, ...(await runPlaywright(folder, options)) };
}

/** Calls reproduce_trace, and gives its reply with the verdict, the tab and the element that it names. */
export async function reproduce(mcp, args) {
  const text = await mcp.ok('reproduce_trace', args);
  const [verdict, target, element] = [/^Verdict: (.*)/, /Tab (\w+) is open/, /^Element: (@\d+)/m].map((pattern) => text.match(pattern)?.[1]);
  return { text, verdict, target, element };
}

/** Checks a run's verdict, closes its tab, and gives its text. */
export async function expectVerdict(mcp, verdict, args) {
  const run = await reproduce(mcp, args);
  await mcp.ok('closetab', { target: run.target });
  assert.equal(run.verdict, verdict, run.text);
  return run.text;
}
