import assert from 'node:assert/strict';
import { after } from 'node:test';
import { Sandbox, launchChromium, serve } from '../lib/index.mjs';

/** A browser, a site and a connected client for one file of tests. */
export async function setUp({ routes = {}, folder, env, browser: options } = {}) {
  const [browser, site] = await Promise.all([launchChromium(options), serve({ routes, folder })]);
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

/** A picture's size, and how many pixels it has of each colour. The browser decodes it. */
export const examine = (tab, { bytes }) =>
  tab.evaluate(async (base64) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const colours = {};
    for (let at = 0; at < data.length; at += 4) {
      const colour = data[at + 1] === 255 ? 'white' : `${data[at]},${data[at + 1]},${data[at + 2]}`;
      colours[colour] = (colours[colour] ?? 0) + 1;
    }
    return { size: [image.width, image.height], colours };
  }, bytes.toString('base64'));

/** The ref on the nth line with that name. */
export function refOf(outline, name, nth = 0) {
  const line = outline.split('\n').filter((line) => line.includes(`${JSON.stringify(name)} @`))[nth];
  assert.ok(line, `no ref for "${name}" in:\n${outline}`);
  return line.match(/" (@\d+)/)[1];
}

/** A reply's lines after its first, with the numbers of refs left out. */
export const body = (reply) => reply.replaceAll(/@\d+/g, '@').split('\n').slice(1);
