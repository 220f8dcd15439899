// The accessibility engine against Chrome's own tree.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { ROOT, scratchFolder, until } from '../lib/index.mjs';
import { setUp } from './setup.mjs';

const CONTROL = /^(button|checkbox|combobox|link|listbox|menuitem\w*|option|radio|searchbox|slider|spinbutton|switch|tab|textbox|treeitem)$/;
const PAGES = { radix: ['', '?select', '?menu', '?dialog'], shoelace: [''], native: [''] };

const folder = scratchFolder();
await build({
  entryPoints: ['radix.jsx', 'shoelace.js', 'native.js'].map((name) => join(ROOT, 'tests/look/libraries', name)),
  outdir: folder,
  bundle: true,
  jsx: 'automatic',
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'error',
});
const { tab, show, allPages } = await setUp({ folder });

/** Each control as `role name`. The options of a closed `select` are set through it, and are no controls of their own. */
async function chromes() {
  const { nodes } = await tab.send('Accessibility.getFullAXTree');
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));
  const inDropdown = (node) => node && (node.role?.value === 'MenuListPopup' || inDropdown(byId.get(node.parentId)));
  const role = (node) => node.role?.value.replace('DisclosureTriangle', 'button');
  const controls = nodes.filter((node) => !node.ignored && CONTROL.test(role(node)) && !inDropdown(node));
  return controls.map((node) => `${role(node)} ${(node.name?.value ?? '').replaceAll(/\s+/g, ' ').trim()}`);
}

async function ours() {
  const lines = (await allPages('perceive', { interactive: true })).join('\n').matchAll(/^(\w+)(?: ("(?:[^"\\]|\\.)*"))? @\d+/gm);
  return [...lines].filter(([, role]) => CONTROL.test(role)).map(([, role, name = '""']) => `${role} ${JSON.parse(name)}`);
}

for (const [library, queries] of Object.entries(PAGES)) {
  test(`roles and names agree with Chrome's on at least 99% of ${library} controls`, async (t) => {
    const [missed, extra] = [[], []];
    let agreed = 0;
    for (const query of queries) {
      await show(`<link rel="stylesheet" href="/${library}.css"><main></main><script src="/${library}.js"></script>`, query);
      let expected = [];
      await until(async () => {
        const earlier = expected;
        await tab.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
        expected = await chromes();
        return expected.length > 0 && String(earlier) === String(expected);
      }, 'the page to settle');
      for (const control of await ours()) {
        const at = expected.indexOf(control);
        if (at < 0) extra.push(control);
        else agreed += expected.splice(at, 1).length;
      }
      missed.push(...expected);
    }
    const total = agreed + Math.max(missed.length, extra.length);
    t.diagnostic(`${agreed} of ${total} agree`);
    assert.ok(total >= 40 && agreed / total >= 0.99, JSON.stringify({ agreed, missed, extra }, null, 1));
  });
}
