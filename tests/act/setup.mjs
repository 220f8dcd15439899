import { after } from 'node:test';
import { Sandbox, launchChromium, serve } from '../lib/index.mjs';

/** `hit(name)` notes that something was activated, and shows it. */
export const KIT = `<!doctype html><meta charset="utf-8"><title>Test</title><script>
  var hits = [];
  var $ = (selector) => document.querySelector(selector);
  function hit(name) {
    hits.push(name);
    (document.getElementById('log') ?? document.body.appendChild(Object.assign(document.createElement('p'), { id: 'log' }))).textContent = 'Hit ' + hits;
  }
</script>`;

/** A browser, a site and an MCP client for one test file. */
export async function start(options = {}) {
  const routes = {
    '/never': () => {},
    '/broken': (_, response) => response.destroy(),
    '/ok': (_, response) => response.end('{}'),
    '/plain': `${KIT}<title>Plain</title><h1>Plain page</h1>`,
  };
  const [browser, site] = await Promise.all([launchChromium(options.browser), serve({ routes })]);
  const sandbox = new Sandbox({ cdp: browser.url, env: options.env?.(site), config: options.config });
  const mcp = await sandbox.connect();
  after(async () => {
    await sandbox.close();
    site.close();
    browser.close();
  });

  let pages = 0;
  /** Serves a page, and gives its path. */
  const page = (html) => {
    routes[`/page${++pages}`] = KIT + html;
    return `/page${pages}`;
  };
  const { tab } = browser;
  /** Loads a page as the person at the browser would, and makes its tab the current one. */
  const show = async (html) => {
    await tab.load(site.origin + page(html));
    await mcp.ok('dialog', { target: tab.id });
  };
  /** The ref that `perceive` gives the element of that name. */
  const ref = async (name) => (await mcp.ok('perceive')).match(new RegExp(`"${name}" (@\\d+)`))[1];
  const closeOthers = async () => {
    const others = (await browser.tabs()).filter(({ targetId }) => !targetId.startsWith(tab.id));
    await Promise.all(others.map(({ targetId }) => browser.send('Target.closeTarget', { targetId })));
  };
  return { browser, tab, site, sandbox, mcp, page, show, ref, closeOthers, hits: () => tab.evaluate('hits') };
}
