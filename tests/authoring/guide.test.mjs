// Follows docs/writing-a-pack.md outside the checkout. Each test goes on from where the one before left the crate.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { withFixture } from '../host/fixture.mjs';
import { BINARY, ROOT, Sandbox, launchChromium, packPath, serve, until } from '../lib/index.mjs';

const guide = readFileSync(join(ROOT, 'docs/writing-a-pack.md'), 'utf8');
const blocks = (language) => [...guide.matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, 'g'))].map(([, text]) => text);

const wasmPath = execFileSync('bash', ['-c', '. tests/lib/wasm-toolchain.sh; echo "$wasm_path"'], { cwd: ROOT, encoding: 'utf8' });
/** The author's own toolchain, and the checkout's build folder so that little is compiled twice. */
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(CARGO|RUST|SSL_CERT)|_proxy$/i.test(name))),
  CARGO_HOME: process.env.CARGO_HOME ?? join(homedir(), '.cargo'),
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
  CARGO_TARGET_DIR: join(ROOT, 'target/packs'),
  CARGO_PROFILE_DEV_DEBUG: 'false',
  PATH: `${dirname(BINARY)}:${wasmPath.trim()}`,
};
const sandbox = new Sandbox({ env });
const crate = join(sandbox.cwd, 'ruler');
const browser = await launchChromium();
const site = await serve({ routes: { '/': '<nav style="width: 120px">Menu</nav>' } });
await browser.tab.load(site.origin);
after(async () => {
  await sandbox.close();
  [browser, site].forEach((each) => each.close());
});

const shell = async (script, cwd) => (await promisify(execFile)('bash', ['-ec', script], { cwd, env: sandbox.env })).stdout;
const hashOf = (path) => createHash('sha256').update(readFileSync(path)).digest('hex');
const edit = (from, to) => writeFileSync(join(crate, 'src/lib.rs'), blocks('rust')[0].replace(from, to));

test('a new pack passes its test, installs and answers', async () => {
  // The checkout's versions are those that are downloaded and built already.
  const script = blocks('sh')[0].replace('cd ruler\n', `$&cp '${join(ROOT, 'Cargo.lock')}' .\n`);
  assert.match(await shell(script, sandbox.cwd), /1 passed[^]*Hello from ruler\n$/);
});

test("the guide's tool passes its tests, and works on a server that was running before", async () => {
  const mcp = await sandbox.connect({ args: ['--cdp', browser.url] });
  writeFileSync(join(crate, 'src/width.js'), blocks('js')[0]);
  writeFileSync(join(crate, 'src/lib.rs'), blocks('rust')[0]);
  assert.match(await shell(blocks('sh')[1], crate), /2 passed[^]*ruler has no problems[^]*Say how wide/);
  await until(async () => (await mcp.client.listTools()).tools.some(({ name }) => name === 'ruler_width'));
  assert.equal(await mcp.ok('ruler_width', { element: 'nav' }), 'nav is 120 px wide');
});

test('pack dev reloads on save, and keeps the last install through a failed build', async (t) => {
  const mcp = await sandbox.connect({ args: ['--cdp', browser.url] });
  const { child, printed } = sandbox.start(['pack', 'dev', 'ruler', '--yes']);
  t.after(() => child.kill());
  const builds = async (count) => {
    while ((printed.stderr.match(/Watching/g) ?? []).length < count) await once(child.stderr, 'data');
  };
  await builds(1);
  edit('Reply::text', 'Reply::txet');
  await builds(2);
  assert.match(printed.stderr, /txet[^]*Not installed/);
  assert.equal(await mcp.ok('ruler_width', { element: 'nav' }), 'nav is 120 px wide');
  edit('{width} px wide', '{width} px across');
  await builds(3);
  await until(async () => (await mcp.call('ruler_width', { element: 'nav' })).text === 'nav is 120 px across');
});

test('the same source runs as a native library, but only when pinned and trusted', async (t) => {
  edit('    let element =', '    assert!(args.element.to_string() != "#odd", "an odd element");\n$&');
  const path = join(sandbox.cwd, 'ruler.library');
  copyFileSync((await sandbox.ok(['pack', 'build', 'ruler', '--native'])).trim(), path);
  const sha256 = hashOf(path);
  const user = (settings) => {
    const each = new Sandbox({ cdp: browser.url, packs: { ruler: { path, grants: ['page_observe', 'page_script'], ...settings } } });
    t.after(() => each.close());
    return each;
  };

  await shell(blocks('sh')[2], crate);
  assert.match(await sandbox.ok(['pack', 'list']), /ruler.*(native|sandbox)/);
  const mcp = await sandbox.connect({ args: ['--cdp', browser.url] });
  assert.match((await mcp.fails('pack-crashed', 'ruler_width', { element: '#odd' })).text, /an odd element/);
  assert.equal(await mcp.ok('ruler_width', { element: 'nav' }), 'nav is 120 px wide');
  assert.equal((await user({ sha256, trusted: true, grants: [] }).run(['ruler-width', 'nav'])).kind, 'policy');
  for (const settings of [{}, { sha256 }, { trusted: true }, { sha256: '0'.repeat(64), trusted: true }]) {
    const { code, stderr } = await user(settings).run(['ruler-width', 'nav']);
    assert.notEqual(code, 0);
    assert.match(stderr, /trusted|pins/);
  }
});

test('a native pack reads and writes files and calls tools as a component does', async (t) => {
  const path = (await sandbox.ok(['pack', 'build', join(ROOT, 'tests/host/fixture'), '--native'])).trim();
  const user = withFixture(t, { path, sha256: hashOf(path), trusted: true, deadline_seconds: 2 });
  const mcp = await user.connect();
  const written = await mcp.ok('fx_write', { text: 'café', out: 'note.txt' });
  assert.deepEqual(await mcp.json('fx_list', { path: user.cwd }), ['note.txt']);
  assert.equal(await mcp.ok('fx_read', { path: user.cwd, child: 'note.txt' }), 'café');
  await mcp.fails('policy', 'fx_read', { path: user.output, instead: written });
  assert.equal(await mcp.ok('fx_call', { tool: 'fx_say', arguments: '{"text":"a hushed word","secret":"hushed"}' }), 'a <masked> word');
  await mcp.fails('timeout', 'fx_nap');
  assert.equal(await mcp.ok('fx_count'), '1');
});

test('pack new refuses a bad name or a folder in use, and takes hyphens', async () => {
  for (const name of ['Loud', '9lives', 'two words', 'a--b', 'é', 'a'.repeat(33)]) {
    assert.match((await sandbox.run(['pack', 'new', name])).stderr, /no name for a pack/);
    assert.ok(!existsSync(join(sandbox.cwd, name)));
  }
  mkdirSync(join(sandbox.cwd, 'used'));
  writeFileSync(join(sandbox.cwd, 'used/Cargo.toml'), 'mine');
  assert.match((await sandbox.run(['pack', 'new', 'used'])).stderr, /exists already/);
  assert.equal(readFileSync(join(sandbox.cwd, 'used/Cargo.toml'), 'utf8'), 'mine');

  await sandbox.ok(['pack', 'new', 'deep/my-kit']);
  assert.match(readFileSync(join(sandbox.cwd, 'deep/my-kit/src/lib.rs'), 'utf8'), /name = "my-kit"[^]*fn my_kit_hello/);
});

test('pack check names what is wrong', async () => {
  const { kind, stderr } = await sandbox.run(['pack', 'check', packPath('fixture')]);
  assert.equal(kind, 'pack-flawed');
  assert.match(stderr, /fx_count: its name should start with `fixture_`/);
  assert.match((await sandbox.run(['pack', 'check', 'used/Cargo.toml'])).stderr, /not WebAssembly/);
});
