// The packs that are not built in, and apps to try them on. Each is built when it is first asked for.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { after } from 'node:test';
import { promisify } from 'node:util';
import { BINARY, ROOT, Sandbox, launchChromium, serve, until } from '../lib/index.mjs';

/** What the Angular and Vue packs ask for. Their profilers' steps also need `tools = ["cdp-actions"]`. */
export const GRANTS = ['page_observe', 'page_script', 'page_interact', 'tools'];

async function built(name) {
  const env = { ...process.env, TABSCOPE_BIN: BINARY };
  return (await promisify(execFile)(join(ROOT, 'tests/guests/build'), [name], { env })).stdout.trim();
}

/** The path of the component of `angular`, `vue` or `python`. */
export const guestPath = async (name) => join(await built(name), `${name}.wasm`);

/**
 * Serves the shop that is written in `angular` or `vue`. Its `load(tab, build, query)` waits until the app has rendered.
 * The builds are `development` and `production`, and for Angular also `jit`. `?rows=N` sets the length of its list.
 */
export async function serveApp(framework) {
  const routes = { '/plain': '<h1>No framework</h1>' };
  routes['/framed'] = '<h1>Around</h1><iframe src="/development?rows=2"></iframe>';
  for (const build of ['development', 'production', 'jit']) {
    routes[`/${build}`] =
      `<!doctype html><base href="/"><shop-app></shop-app><footer>Outside</footer><script type="module" src="${build}.js"></script>`;
  }
  const site = await serve({ folder: await built(`${framework}-app`), routes });
  async function load(tab, build = 'development', query = '') {
    await tab.load(`${site.origin}/${build}${query}`);
    await until(() => tab.evaluate(`document.querySelector('#row-1 button')?.textContent`), 'the shop to render');
  }
  return { ...site, load };
}

/** A browser, that framework's shop, and a server with its pack. `withGrants` makes a user who grants the pack less. */
export async function setUp(framework) {
  const [path, site] = [await guestPath(framework), await serveApp(framework)];
  const browser = await launchChromium();
  const sandboxes = [];
  function withGrants(grants) {
    sandboxes.push(new Sandbox({ cdp: browser.url, packs: { [framework]: { path, grants, tools: ['cdp-actions'] } } }));
    return sandboxes.at(-1);
  }
  after(async () => {
    await Promise.all(sandboxes.map((sandbox) => sandbox.close()));
    site.close();
    browser.close();
  });
  const sandbox = withGrants(GRANTS);
  const load = (build, query) => site.load(browser.tab, build, query);
  return { tab: browser.tab, site, sandbox, mcp: await sandbox.connect(), load, withGrants };
}
