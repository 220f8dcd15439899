import assert from 'node:assert/strict';
import { chmodSync, existsSync, lstatSync, renameSync, statSync, symlinkSync, watch } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { LEVEL, RULER, RULER_2, User, fileOf } from './packs.mjs';

const COMMENTED = `# My settings
version = 1 # the format

# Too chatty
[packs.page-tools] # for now
enabled = true   # or false
grants = [
    "page_observe", # harmless
    # risky
    "page_interact",
    "page_script", # riskier
]

[policy]
# deny_actions = ["eval"]
`;

test('an edit changes only its own value, and removing undoes installing', async (t) => {
  for (const text of [COMMENTED, COMMENTED.replaceAll('\n', '\r\n'), '# Nothing yet\n']) {
    const user = new User(t, text);
    await user.install(RULER);
    assert.ok(user.config.startsWith(text), user.config);
    await user.pack('remove', 'ruler');
    assert.deepEqual([user.config, user.kept], [text, []]);
  }
  const user = new User(t, COMMENTED);
  await user.pack('disable', 'page-tools');
  assert.equal(user.config, COMMENTED.replace('true', 'false'));
  assert.deepEqual((await user.pack('revoke', 'page-tools', 'page_interact', 'page-script')).has, ['page_observe']);
  assert.deepEqual(user.config.match(/#.*/g), COMMENTED.match(/#.*/g));
});

test('every way to write a table is edited in place', async (t) => {
  const file = fileOf(LEVEL);
  const path = `path = ${JSON.stringify(file)}`;
  for (const text of [
    `[packs.level]\n${path}`,
    `\uFEFF[packs."level"]\n${path}\n[packs.level.settings]\na = 1\n[policy]\n`,
    `[packs]\nlevel = { ${path} }\n`,
    `[packs]\nlevel.${path}\n`,
    `packs.level.${path}\n[policy]\ndeny_actions = []\n`,
    `packs = { level = { ${path} } }\n`,
  ]) {
    const user = new User(t, text.replace(/^\uFEFF?/, '$&# Mine\n'));
    assert.equal((await user.pack('disable', 'level')).enabled, false, text);
    await user.install(RULER);
    await user.pack('remove', 'level');
    const { packs } = await user.pack('list');
    assert.deepEqual(packs.filter((pack) => !pack.built_in).map((pack) => pack.name), ['ruler'], text);
    assert.match(user.config, /# Mine/, text);
  }
  assert.ok(existsSync(file), 'a file that the user named is not deleted');
});

test('single tools are switched, and rights are added to the defaults', async (t) => {
  const user = new User(t);
  await user.install(LEVEL);
  await user.pack('disable', 'level', 'level-tilt');
  assert.equal((await user.run(['level-tilt'])).kind, 'unknown-tool');
  await user.ok(['level-hello']);
  await user.pack('enable', 'level', 'level_tilt');
  await user.ok(['level-tilt']);

  assert.deepEqual((await user.pack('revoke', 'page-tools', 'page_script')).has, ['page_observe', 'page_interact']);
  assert.equal((await user.pack('grant', 'page-tools', 'page_script')).has.length, 3);
  await user.pack('revoke', 'page-tools', '--origin', '*');
  assert.deepEqual((await user.pack('grant', 'page-tools', '--origin', 'https://a.test')).origins, ['https://a.test']);
  assert.deepEqual((await user.pack('grant', 'react-devtools', '--tool', 'level')).may_call, ['cdp-actions', 'level']);
});

test('a change that would not do what it says is refused', async (t) => {
  const user = new User(t, COMMENTED);
  for (const [words, kind, cause] of [
    ['info page-tool', 'unknown-pack', /did you mean `page-tools`/],
    ['remove nothing', 'unknown-pack', /no pack `nothing`/],
    ['remove page-tools', 'invalid-arguments', /built in/],
    ['grant page-tools page_scrpt', 'invalid-arguments', /did you mean `page_script`/],
    ['grant page-tools example.com', 'invalid-arguments', /--origin/],
    ['grant page-tools read_files', 'invalid-arguments', /does not ask for read_files/],
    ['grant page-tools --origin a/b/c', 'invalid-arguments', /not an origin/],
    ['grant page-tools --tool clik', 'invalid-arguments', /did you mean `click`/],
    ['revoke page-tools --origin example.com', 'invalid-arguments', /not among the origins.*: \*/],
    ['disable cdp-actions clik', 'invalid-arguments', /did you mean `click`/],
    ['disable page-tools --config absent.toml', 'config', /absent\.toml/],
  ]) {
    await user.refuses(words.split(' '), kind, cause);
  }
  for (const [text, cause] of [['version = 2', /format 2/], ['[packs', /line 1/], ['[packs.page-tools]\nsha256 = "ab"', /64 hex/]]) {
    user.config = text;
    await user.refuses(['install', fileOf(RULER), '--yes'], 'config', cause);
  }
});

test('a link stays a link, and permissions are kept and respected', async (t) => {
  const user = new User(t, COMMENTED);
  const real = `${user.home}/dotfile.toml`;
  renameSync(user.configFile, real);
  symlinkSync(real, user.configFile);
  chmodSync(real, 0o600);
  await user.install(RULER);
  await user.ok(['ruler-hello']);
  assert.deepEqual([lstatSync(user.configFile).isSymbolicLink(), statSync(real).mode & 0o777], [true, 0o600]);
  chmodSync(real, 0o400);
  await user.refuses(['install', fileOf(LEVEL), '--yes'], 'io', /read-only/);
});

test('commands at once all take effect', async (t) => {
  const user = new User(t, COMMENTED);
  const origins = Array.from({ length: 8 }, (_, index) => `site${index}.test`);
  const grants = origins.map((origin) => user.pack('grant', 'page-tools', '--origin', origin));
  await Promise.all([user.install(RULER), user.install(LEVEL), ...grants]);
  assert.deepEqual((await user.pack('info', 'page-tools')).origins.toSorted(), ['*', ...origins]);
  await Promise.all([user.ok(['ruler-hello']), user.ok(['level-hello'])]);
});

test('a kill at any write leaves the old pack or the new, and no lock', async (t) => {
  const user = new User(t, COMMENTED);
  const update = fileOf(RULER_2);
  let killed = 0;
  for (let writes = 1; writes <= 8; writes++) {
    await user.install(RULER);
    const { child, finished } = user.start(['pack', 'install', update, '--yes']);
    let left = writes;
    const watchers = [user.configFile, user.kept[0]].map((file) => watch(dirname(file), () => --left || child.kill('SIGKILL')));
    if ((await finished).code === null) killed++;
    watchers.forEach((watcher) => watcher.close());
    assert.match(JSON.parse(await user.ok(['ruler-hello'])).version, /^[12]\.0\.0$/);
    assert.ok(user.config.startsWith(COMMENTED));
  }
  assert.ok(killed > 0);
});
