import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { BINARY, until } from '../lib/index.mjs';
import { withFixture } from './fixture.mjs';

test('a tool is a command with positionals, flags and aliases', async (t) => {
  const sandbox = withFixture(t);
  assert.deepEqual(JSON.parse(await sandbox.ok(['fx-right', 'AB12CD34', '@3', '-5', '-id', '8', '--root-uid', ''])), {
    target: 'AB12CD34',
    element: '@3',
    value: '-5',
    depth: 8,
    button: 'right',
    rootUid: '',
    only_controls: true,
  });
  assert.equal(await sandbox.ok(['--packs', 'fixture', 'fx_say', 'two', 'words', '--', '--json']), 'two words --json\n');
});

test('the exit code tells a failure from a usage mistake', async (t) => {
  const sandbox = withFixture(t);
  for (const [words, code, kind, next] of [
    [['fx-fail', 'odd'], 1, 'odd', 'tabscope fx-fail odd  # once the cause is dealt with'],
    [['fx-args'], 2, 'invalid-arguments', 'tabscope help fx-args'],
    [['fx-args', '--detph', '1'], 2, 'invalid-arguments', 'tabscope help fx-args'],
    [['fx-args', '#a', '-d', '12'], 2, 'invalid-arguments', "tabscope fx-args '#a' --depth 9"],
    [['fx-sey', 'hi', '--packs=fixture'], 2, 'unknown-tool', 'tabscope fx-say hi --packs fixture'],
    [['zzzzzz'], 2, 'unknown-tool', 'tabscope help'],
    [['completions'], 2],
    [['fx-count', '--config'], 2, 'invalid-arguments', 'tabscope help'],
  ]) {
    const ran = await sandbox.run(words);
    assert.deepEqual([ran.code, ran.kind, ran.next, ran.stdout], [code, kind, next, '']);
  }
});

test('Next runs in a shell as it is printed, whatever the arguments hold', async (t) => {
  const sandbox = withFixture(t);
  const env = { ...sandbox.env, PATH: `${dirname(BINARY)}:${process.env.PATH}` };
  for (const message of ['it\'s $(touch x) `id` "q" \\ *', 'two\nlines\t\x7f é', '--json', '-h', '~', '']) {
    const { next } = await sandbox.run(['fx-fail', 'needs-force', '--target=AB12', `--message=${message}`]);
    assert.deepEqual(JSON.parse(execFileSync('bash', ['-c', next], { env, cwd: sandbox.cwd })), ['AB12', message], next);
  }
});

test('--json gives the data, uncut, and failures as JSON too', async (t) => {
  const sandbox = withFixture(t);
  const json = async (...words) => JSON.parse((await sandbox.run([...words, '--json'])).stdout);
  assert.deepEqual(await json('fx-say', 'hi'), { said: 'hi' });
  assert.deepEqual(await json('fx-count'), { text: '1', next: null });
  assert.equal((await json('fx-say', 'item', '--as-list', '--times', '5000')).items.length, 5000);
  assert.deepEqual(await json('fx-fail', 'lost'), { error: 'it went wrong', kind: 'lost', next: 'tabscope fx-args body' });
  assert.equal((await json('fx-count', '--packs', 'none')).kind, 'config');

  const { stdout, stderr } = await sandbox.run(['fx-say', 'item', '--as-list', '--times', '5000']);
  assert.deepEqual([JSON.parse(stdout)._cut, stderr.startsWith('[Cut')], [true, true]);
});

test('a picture is saved in the output folder', async (t) => {
  const sandbox = withFixture(t);
  const [first, second] = ['fx-picture.png', 'fx-picture-2.png'].map((name) => join(sandbox.output, name));
  assert.equal(await sandbox.ok(['fx-picture']), `a picture\nPicture: ${first}\nNext: tabscope fx-count\n`);
  assert.deepEqual(JSON.parse(await sandbox.ok(['fx-picture', '--json'])).pictures, [second]);
  assert.equal(readFileSync(second, 'latin1'), '\x89PNG');
});

test('terminal escapes are spelt out', async (t) => {
  const sandbox = withFixture(t);
  assert.equal(await sandbox.ok(['fx-say', '\x1b]0;owned\x07\x9b2J']), '\\u001b]0;owned\\u0007\\u009b2J\n');
  assert.ok(!(await sandbox.run(['fx-fail', 'odd', '\x1b[2J'])).stderr.includes('\x1b'));
});

test('help is grouped by pack, and a command has its own', async (t) => {
  const sandbox = withFixture(t);
  assert.match(await sandbox.ok(['--help']), /^ {2}serve [^]*^fixture: Tools that misbehave.*\n[^]*fx-args +Show the arguments\n/m);
  const help = await sandbox.ok(['help', 'fx-args']);
  assert.equal(await sandbox.ok(['fx-right', '--help']), help);
  for (const part of ['fx-args [TARGET] <ELEMENT> [VALUE]', '-d, --depth', '[1 to 9] [default: 3]', '[left, right]', 'These are the details.']) {
    assert.ok(help.includes(part), `${part}\n${help}`);
  }
  assert.match(await sandbox.ok(['serve', '--help']), /--cdp/);
  assert.equal(await sandbox.ok(['skill']), '# Fixture skill\n');
});

test('Ctrl-C cancels a busy call', async (t) => {
  const { child, printed, finished } = withFixture(t).start(['fx-spin'], { env: { TABSCOPE_LOG: '1' } });
  await until(() => printed.stderr.includes('spinning'));
  child.kill('SIGINT');
  const { code, kind } = await finished;
  assert.deepEqual([code, kind], [130, 'cancelled']);
});

test('a terminal shows a progress bar, and a pipe does not', { skip: process.platform !== 'linux' }, async (t) => {
  const sandbox = withFixture(t);
  const env = { ...sandbox.env, TERM: 'xterm' };
  const screen = execFileSync('script', ['-qec', `'${BINARY}' fx-steps`, '/dev/null'], { env, encoding: 'utf8' });
  assert.match(screen, /67% step 2[^]*counted/);
  assert.equal((await sandbox.run(['fx-steps'])).stderr, '');
});
