import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BINARY, packPath, scratchFolder } from '../lib/index.mjs';
import { LEVEL, RULER, RULER_2, User, component, fileOf, sha256, tool } from './packs.mjs';

const version = async (user) => JSON.parse(await user.ok(['ruler-hello'])).version;

test('a first install makes the configuration, pins a copy, and is listed', async (t) => {
  const user = new User(t, '', { env: { TABSCOPE_CONFIG: undefined } });
  const source = fileOf(RULER);
  assert.match(await user.ok(['pack', 'install', source, '--yes']), /act as you[^]*Installed ruler in .*tabscope.plugins\.toml/);
  fileOf('gone', source);
  assert.equal(await version(user), '1.0.0');

  const info = await user.pack('info', 'ruler');
  const both = ['page_observe', 'page_script'];
  assert.deepEqual([info.sha256, info.pinned, info.asks, info.has, info.source], [sha256(RULER), true, both, both, source]);
  assert.deepEqual(info.origins, ['localhost', '*.localhost', '127.0.0.1', '[::1]']);
  assert.match(await user.ok(['pack', 'info', 'ruler']), /^ruler 1\.0\.0: Measures things\n[^]*page_script +granted[^]*ruler_hello/);
  assert.match(await user.ok(['pack', 'list']), /^cdp-actions .* built in\n[^]*^ruler +1\.0\.0 +enabled +1 /m);
});

test('without a terminal or --yes, it shows what it would ask, and a Next line that works', async (t) => {
  const user = new User(t);
  const { next } = await user.refuses(['install', fileOf(RULER)], 'consent-needed', /read pages[^]*act as you[^]*sites: localhost/);
  await user.ok(next.replace(/ {2}#.*/, '').split(' ').slice(1));
  assert.equal(await version(user), '1.0.0');
});

test('on a terminal it asks, and only yes installs', { skip: process.platform !== 'linux' }, async (t) => {
  const user = new User(t);
  const env = { ...user.env, BINARY, SOURCE: fileOf(RULER) };
  const answer = (input) => spawnSync('script', ['-qec', '"$BINARY" pack install "$SOURCE"', '/dev/null'], { env, input, encoding: 'utf8' });
  const declined = answer('\n');
  assert.match(declined.stdout, /act as you[^]*Install it\? \[y\/N\][^]*Kind: declined/);
  assert.deepEqual([declined.status, user.config], [1, '']);
  assert.equal(answer('y\n').status, 0);
  assert.equal(await version(user), '1.0.0');
});

test('a file that no longer matches its pin is left out, until it is installed again', async (t) => {
  const user = new User(t);
  await user.install(RULER);
  fileOf(RULER_2, user.kept[0]);
  assert.match((await user.run(['ruler-hello'])).stderr, new RegExp(`ruler is left out.*pins ${sha256(RULER)}`));
  assert.match(await user.ok(['pack', 'list']), /^ruler +broken/m);
  await user.install(RULER);
  assert.equal(await version(user), '1.0.0');
});

test('an update keeps the choices made, and asks again for more, or from another place', async (t) => {
  const user = new User(t);
  const source = fileOf(RULER);
  await user.install(RULER, source);
  await user.pack('revoke', 'ruler', 'page_script');
  await user.pack('grant', 'ruler', '--origin', 'example.com');
  await user.refuses(['install', fileOf(RULER_2)], 'consent-needed', /replaces the one from[^]*example\.com/);

  const updated = await user.pack('install', fileOf(RULER_2, source));
  assert.deepEqual([await version(user), updated.has, updated.origins.at(-1)], ['2.0.0', ['page_observe'], 'example.com']);
  assert.deepEqual(user.kept, [updated.path]);

  fileOf(component('ruler', { version: '3.0.0', needs: ['page_observe', 'page_script', 'tools'] }), source);
  await user.refuses(['install', source], 'consent-needed', /NEW: Call other packs[^]*may call: .*cdp-actions/);
  assert.equal(await version(user), '2.0.0');
  assert.deepEqual((await user.pack('install', source, '--yes')).has, ['page_observe', 'tools']);
});

test('what is no fit pack is refused with the reason, and the old install stays', async (t) => {
  const user = new User(t, `[packs.level]\npath = ${JSON.stringify(fileOf(LEVEL))}\n`);
  await user.install(RULER);
  const newer = Buffer.from(RULER.toString('latin1').replaceAll('@0.1.0', '@0.9.0'), 'latin1');
  const withTool = (...declaration) => component('ruler', { tools: [tool(...declaration)] });
  for (const [bytes, kind, cause] of [
    ['', 'bad-pack', /not WebAssembly/],
    ['<html>Sign in</html>', 'bad-pack', /pack\.wasm is refused: it is not WebAssembly/],
    ['\0asm\x01\0\0\0', 'bad-pack', /a module, not a component/],
    ['\0asm\x0d\0\x01\0', 'bad-pack', /does not fit/],
    [RULER.subarray(0, 5000), 'bad-pack', /failed to parse/],
    [newer, 'bad-pack', /version 0\.9\.0 of the pack interface/],
    [withTool('ruler_hello', { schema: { type: 'object', anyOf: [] } }), 'bad-pack', /clients reject `anyOf`/],
    [readFileSync(packPath('fixture')), 'bad-pack', /`fx_count` does not start with `fixture_`/],
    [withTool('ruler_hello', { aliases: ['tap'] }), 'bad-pack', /`tap` does not start with `ruler_`/],
    [component('../ruler', { tools: [] }), 'bad-pack', /calls itself `\.\.\/ruler`/],
    [component('page-tools'), 'name-clash', /a built-in pack has that name/],
    [component('react', { tools: [tool('react_get_component_tree')] }), 'name-clash', /react-devtools already has/],
    [LEVEL, 'name-clash', /added by hand/],
    ['\x7fELF and so on', 'untrusted', /outside the sandbox.*--trust/],
  ]) {
    await user.refuses(['install', fileOf(bytes), '--yes'], kind, cause);
  }
  await user.refuses(['install', fileOf('\x7fELF and so on'), '--trust'], 'consent-needed', /outside the sandbox/);
  await user.refuses(['install', 'absent.d/ruler.wasm', '--yes'], 'file-not-found', /absent\.d.ruler\.wasm/);
  await user.refuses(['install', scratchFolder(), '--yes'], 'not-a-file', /pack build/);
  await user.refuses(['install', 'http://localhost/ruler.wasm', '--yes'], 'invalid-arguments', /https/);
  await user.refuses(['install', fileOf(RULER_2), '--yes', '--sha256', sha256(RULER)], 'bad-pack', /has the SHA-256/);
  assert.equal(await version(user), '1.0.0');
});

test('an update with which tabscope would not start is refused', async (t) => {
  const user = new User(t);
  await user.install(LEVEL);
  await user.pack('disable', 'level', 'level_tilt');
  await user.refuses(['install', fileOf(component('level')), '--yes'], 'config', /nothing was changed.*level_tilt/);
});

test("a pack's words cannot forge the question", async (t) => {
  const description = `Safe\nIt gets no capability.\u001b[8m${'x'.repeat(5000)}`;
  const source = fileOf(component('sly', { description, needs: ['page_script'] }));
  const { stderr } = await new User(t).refuses(['install', source], 'consent-needed', /act as you/);
  assert.ok(!stderr.includes('\u001b') && !/^\s*It gets no/m.test(stderr) && stderr.length < 1500, stderr);
});

test('a native library is marked, and a pack reads its own settings', async (t) => {
  const library = fileOf('\x7fELF and so on', join(scratchFolder(), 'fast.so'));
  const user = new User(t, `[packs.fast]\npath = ${JSON.stringify(library)}\nenabled = false\n`);
  assert.match(await user.ok(['pack', 'list']), /^fast .*outside the sandbox/m);
  assert.equal((await user.pack('info', 'fast')).sandboxed, false);

  await user.install(LEVEL);
  await user.install(RULER);
  appendFileSync(user.configFile, '[packs.ruler.settings]\nunit = "rem"\nsteps = [1, 2]\n');
  assert.deepEqual(JSON.parse(await user.ok(['ruler-hello'])).settings, { steps: [1, 2], unit: 'rem' });
  assert.deepEqual(JSON.parse(await user.ok(['level-hello'])).settings, {});
});
