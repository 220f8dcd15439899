import assert from 'node:assert/strict';
import { after } from 'node:test';
import { Sandbox, launchChromium, serve } from '../lib/index.mjs';

/** A browser, a site and a connected client for one file of tests. */
export async function setUp({ routes = {}, folder, env } = {}) {
  const [browser, site] = await Promise.all([launchChromium(), serve({ routes, folder })]);
  const sandbox = new Sandbox({ cdp: browser.url, env });
  const mcp = await sandbox.connect();
  after(async () => {
    await sandbox.close();
    browser.close();
    site.close();
  });
  // Events are recorded from a tab's first use.
  await mcp.ok('status');

  let pages = 0;
  /** Loads a new document with that body, and gives its address. */
  const show = async (body, query = '') => {
    const path = `/page-${++pages}`;
    routes[path] = `<!doctype html><title>Test</title>\n${body}`;
    await browser.tab.load(site.origin + path + query);
    return site.origin + path;
  };

  /** Every reply of a call that has pages. */
  const allPages = async (tool, args) => {
    const replies = [await mcp.call(tool, args)];
    while (replies.at(-1).next?.includes('"offset"')) replies.push(await mcp.follow(replies.at(-1)));
    for (const { isError, text } of replies) assert.ok(!isError && Buffer.byteLength(text) <= 10 * 1024, text);
    return replies.map(({ text }) => text);
  };

  return { browser, tab: browser.tab, site, sandbox, mcp, show, allPages };
}

/** The ref on the nth line with that name. */
export function refOf(outline, name, nth = 0) {
  const line = outline.split('\n').filter((line) => line.includes(`${JSON.stringify(name)} @`))[nth];
  assert.ok(line, `no ref for "${name}" in:\n${outline}`);
  return line.match(/" (@\d+)/)[1];
}

/** A reply's lines after its first, with the numbers of refs left out. */
export const body = (reply) => reply.replaceAll(/@\d+/g, '@').split('\n').slice(1);
