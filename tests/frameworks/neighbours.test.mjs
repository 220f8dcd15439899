// Beside the tools that developers already run: Vite, the React DevTools extension, and Next.js.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import react from '@vitejs/plugin-react';
import { createServer } from 'vite';
import { scratchFolder, until } from '../lib/index.mjs';
import { atExit, kill } from '../lib/util.mjs';
import { bundle } from './bundle.mjs';
import { APPS, briefHooks, lineOf, start } from './fixtures.mjs';

/** Acts as the extension's script does: it comes after init scripts, yields to an own hook, and cannot be replaced. */
function extension() {
  const NAME = '__REACT_DEVTOOLS_GLOBAL_HOOK__';
  if (Object.hasOwn(window, NAME)) return;
  const renderers = new Map();
  const inject = (renderer) => renderers.set(renderers.size + 1, renderer).size;
  const hook = { renderers, inject, supportsFiber: true, commits: 0, onCommitFiberRoot: () => hook.commits++ };
  Object.defineProperty(window, NAME, { get: () => hook });
}

const { visit } = await start({ routes: await bundle('shop', { head: `<script>(${extension})()</script>` }) });

/** A copy of an app to edit, below this folder so that its imports are found. */
function copyOf(app) {
  const parent = join(APPS, '../dist');
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, `${app}-`));
  atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  cpSync(join(APPS, app), folder, { recursive: true });
  return folder;
}

const edit = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));

test('the DevTools extension keeps its hook and hears every commit, before and after a reload', async () => {
  const page = await visit('/shop/');
  for (const step of ['late', 'reloaded']) {
    const heard = () => page.tab.evaluate('__REACT_DEVTOOLS_GLOBAL_HOOK__.commits');
    const before = await heard();
    const commits = await page.record('click #help', "document.querySelector('#popup')");
    assert.deepEqual([commits.map(({ priority }) => priority), await heard()], [['Sync'], before + 1], step);
    assert.match(await page.ok('react_profile', { steps: 'reload; waitfor li; waitfor .count' }), /Row ×40/);
  }
});

test("Vite's hot reload works, uids and state survive it, and sources follow the edit", async (t) => {
  const root = copyOf('shop');
  const vite = await createServer({
    root,
    configFile: false,
    cacheDir: join(root, 'node_modules/.vite'),
    plugins: [react()],
    logLevel: 'silent',
    server: { host: '127.0.0.1', port: 0 },
  });
  t.after(() => vite.close());
  await vite.listen();
  const page = await visit(vite.resolvedUrls.local[0]);
  const file = join(root, 'parts.jsx');

  for (const added of [0, 1]) {
    await page.ok('click', { element: '#help' });
    const uid = await page.uid('Help');
    const source = async () => (await page.json('react_get_component_source', { uid })).original;
    const line = lineOf('shop/parts.jsx', 'function Help') + added;
    assert.deepEqual([(await source()).file, (await source()).line], ['parts.jsx', line]);
    edit(file, '</h2>', '</h2>\n<hr />');
    await page.holds(`document.querySelectorAll('hr').length === ${added + 1}`);
    assert.equal((await source()).line, line + 1);
    assert.match(
      await page.ok('react_which', { element: '#help' }),
      new RegExp(`at parts.jsx:${lineOf('shop/parts.jsx', 'id="help"') + added + 1}\n`),
    );
    assert.deepEqual(briefHooks((await page.json('react_get_component_by_uid', { uid, includeHooks: true })).hooks)[1], [
      null,
      'Toggle',
      [[1, 'State', true]],
    ]);
    // The second round has tabscope's hook in place before Vite's preamble.
    await page.ok('reload');
    await page.holds("document.querySelector('#help')");
  }
});

test('Next.js: Server Components, hooks, sources and a profile', async (t) => {
  const cwd = copyOf('next');
  const env = { PATH: process.env.PATH, HOME: scratchFolder(), NEXT_TELEMETRY_DISABLED: '1', NO_COLOR: '1' };
  // Next.js asks a registry whether it is out of date; the test reaches nothing but this machine.
  env.NODE_OPTIONS = `--import ${join(APPS, 'offline.mjs')}`;
  const words = [join(APPS, '../node_modules/next/dist/bin/next'), 'dev', '--hostname', '127.0.0.1', '--port', '0'];
  const next = spawn(process.execPath, words, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  t.after(atExit(() => kill(-next.pid)));
  let printed = '';
  next.stdout.on('data', (text) => (printed += text));
  const [origin] = await until(() => printed.includes('Ready') && printed.match(/http:\/\/127\.0\.0\.1:\d+/), 'Next.js', 120_000);
  assert.ok((await fetch(origin)).ok);
  const page = await visit(origin, 'window.hydrated');
  const at = (file, text) => `\\S*app/${file}:${lineOf(`next/app/${file}`, text)}`;

  const outline = await page.ok('react_outline');
  assert.match(outline, /^hydrateRoot\(\) #document r\d+ > RootLayout \[server\][^]*Home \[server\] > Article \[server\] > Like r\d+$/m);
  assert.doesNotMatch(outline, /RedirectBoundary/);
  assert.match(await page.ok('react_outline', { full: true }), /RedirectBoundary/);
  const which = await page.ok('react_which', { element: '#like' });
  assert.match(
    which,
    new RegExp(`by Like \\(r\\d+\\) at ${at('Like.jsx', '<button')}\nDefined at ${at('Like.jsx', 'function Like')}\nProps: {"start":3}`),
  );
  assert.match(
    which,
    new RegExp(
      `Article \\(Server Component\\) at ${at('page.jsx', '<Like')}\n {2}Home \\(Server Component\\) at ${at('page.jsx', '<Article')}`,
    ),
  );
  assert.match(
    await page.ok('react_which', { element: 'h1' }),
    new RegExp(`by Article \\(Server Component\\) at ${at('page.jsx', '<h1')}`),
  );
  assert.deepEqual(await page.json('react_get_owner_stack', { uid: await page.uid('Like') }), []);

  const profile = await page.ok('react_profile', { steps: 'click #like' });
  assert.match(profile, /Like ×1, [\d.]+ ms: state changed \(hook 0\)/);
  assert.deepEqual(briefHooks((await page.inspect('Like', { includeHooks: true })).hooks)[0], [0, 'State', 4]);
});
