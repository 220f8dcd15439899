// Builds the apps with real React, and starts what a test file needs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Sandbox, launchChromium, serve, until } from '../lib/index.mjs';

export const APPS = fileURLToPath(new URL('apps', import.meta.url));

/** The number of the one line of an app's file that holds the text. */
export function lineOf(file, text) {
  const lines = readFileSync(join(APPS, file), 'utf8').split('\n');
  const found = lines.flatMap((line, index) => (line.includes(text) ? [index + 1] : []));
  assert.equal(found.length, 1, `${text} in ${file}`);
  return found[0];
}

/** A browser, a site and an MCP client, which end with the test file. */
export async function start({ routes, flags, env } = {}) {
  const [browser, site] = await Promise.all([launchChromium({ flags }), serve({ routes })]);
  const sandbox = new Sandbox({ cdp: browser.url, env });
  after(async () => {
    await sandbox.close();
    site.close();
    browser.close();
  });
  const mcp = await sandbox.connect();

  /** Opens a tab that tabscope has never touched, and gives the tools bound to it. */
  async function visit(url, ready = "document.querySelector('li') && document.querySelector('.count')") {
    const tab = await browser.open(new URL(url, site.origin).href);
    const holds = (expression) => until(() => tab.evaluate(`Boolean(${expression})`).catch(() => false), expression);
    await holds(ready);
    const bound = (args) => ({ target: tab.id, ...args });
    const page = {
      tab,
      holds,
      ok: (tool, args) => mcp.ok(tool, bound(args)),
      json: (tool, args) => mcp.json(tool, bound(args)),
      call: (tool, args) => mcp.call(tool, bound(args)),
      fails: (kind, tool, args) => mcp.fails(kind, tool, bound(args)),
      async uid(name) {
        const { results } = await page.json('react_find_components', { name, pageSize: 100 });
        return results.find((node) => node.name === name).uid;
      },
      inspect: async (name, args) => page.json('react_get_component_by_uid', { uid: await page.uid(name), ...args }),
      /** The report of each commit that the steps cause. */
      async record(steps, done) {
        const { traceName } = await page.json('react_start_profiling');
        await page.ok('flow', { steps });
        await holds(done);
        const { commits } = await page.json('react_stop_profiling');
        const report = (_, commitIndex) => page.json('react_get_commit_report', { traceName, commitIndex });
        return Promise.all(Array.from({ length: commits }, report));
      },
    };
    return page;
  }
  return { browser, site, sandbox, mcp, visit };
}

/** Hooks as `[id, name, value or inner hooks]`. */
export const briefHooks = (hooks) =>
  hooks.map(({ id, name, value, subHooks }) => [id, name, subHooks.length > 0 ? briefHooks(subHooks) : value]);

/** The reasons of the first component of each name in a commit report. */
export const reasonsIn = ({ components }) => Object.fromEntries(components.toReversed().map(({ name, reasons }) => [name, reasons]));
