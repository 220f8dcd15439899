import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { put, withFixture } from './fixture.mjs';

test('a path may be absolute, relative, under ~ or a file URL', async (t) => {
  const sandbox = withFixture(t);
  const mcp = await sandbox.connect();
  const file = put(sandbox.home, 'my träce #1.txt', 'found');
  for (const path of [file, '../home/my träce #1.txt', '~/my träce #1.txt', pathToFileURL(file).href]) {
    assert.equal(await mcp.ok('fx_read', { path }), 'found');
  }
  const { text } = await mcp.fails('file-not-found', 'fx_read', { path: 'none.txt' });
  assert.ok(text.includes(join(sandbox.cwd, 'none.txt')), text);
});

test('a pack reads only what this call names', async (t) => {
  const sandbox = withFixture(t);
  const mcp = await sandbox.connect();
  const [path, other] = [put(sandbox.cwd, 'named.txt', 'named'), put(sandbox.cwd, 'default.txt', 'private')];
  await mcp.fails('policy', 'fx_read', { path, instead: other });
  await mcp.fails('policy', 'fx_read');
  assert.equal(await mcp.ok('fx_keep', { path: other }), 'kept');
  await mcp.fails('policy', 'fx_keep', { path });
});

test('a folder gives what is inside it, and nothing beyond', async (t) => {
  const sandbox = withFixture(t);
  const mcp = await sandbox.connect();
  const path = join(sandbox.cwd, 'results');
  mkdirSync(join(path, 'b'), { recursive: true });
  const outside = put(sandbox.cwd, 'outside.txt', 'private');
  ['b/deep.txt', 'c.txt', 'a.txt'].forEach((name) => put(path, name, name));
  symlinkSync(outside, join(path, 'link.txt'));
  symlinkSync(sandbox.cwd, join(path, 'up'));
  execFileSync('mkfifo', [join(path, 'pipe')]);

  assert.deepEqual(await mcp.json('fx_list', { path }), ['a.txt', 'b/deep.txt', 'c.txt']);
  assert.equal(await mcp.ok('fx_read', { path, child: 'b/deep.txt' }), 'b/deep.txt');
  for (const child of ['../outside.txt', outside, 'link.txt', 'up/outside.txt', '../none.txt']) {
    await mcp.fails('policy', 'fx_read', { path, child });
  }
  for (const args of [{ path, child: 'pipe' }, { path: join(path, 'pipe') }, { path: '/dev/zero' }, { path }]) {
    await mcp.fails('not-a-file', 'fx_read', args);
  }
});

test('an output replaces only what tabscope wrote and nobody has changed', async (t) => {
  const sandbox = withFixture(t);
  const write = (out, text) => sandbox.run(['fx-write', '--out', out, '--text', text]);
  const out = join(sandbox.cwd, 'new', 'report.txt');
  assert.equal((await write('new/report.txt', 'first')).stdout, `${out}\n`);
  assert.equal((await write(out, 'second')).code, 0);
  appendFileSync(out, ' and edited');
  assert.equal((await write(out, 'third')).kind, 'file-exists');
  assert.equal(readFileSync(out, 'utf8'), 'second and edited');

  const mine = put(sandbox.cwd, 'mine.txt', 'mine');
  symlinkSync(mine, join(sandbox.cwd, 'link.txt'));
  for (const path of [mine, 'link.txt', 'new']) assert.equal((await write(path, 'lost')).kind, 'file-exists');
  assert.equal(readFileSync(mine, 'utf8'), 'mine');
  assert.equal((await write(put(sandbox.cwd, 'empty.md', ''), 'summary')).code, 0);
});

test("an output never lands on an input, outside its folder, or in tabscope's own", async (t) => {
  const sandbox = withFixture(t);
  const mcp = await sandbox.connect();
  const beside = await mcp.ok('fx_write', { text: 'input', out: 'input.txt' });
  assert.equal(await mcp.ok('fx_write', { text: 'copy', beside, name: 'copy.txt' }), join(sandbox.cwd, 'copy.txt'));
  await mcp.fails('file-exists', 'fx_write', { text: 'lost', beside, name: 'input.txt' });
  for (const name of ['../up.txt', '.bashrc', '']) await mcp.fails('policy', 'fx_write', { text: 'a', beside, name });
  for (const out of ['~/.config/tabscope/plugins.toml', '~/new/../.config/tabscope', join(sandbox.env.TABSCOPE_CACHE_DIR, 'packs/a.code')]) {
    await mcp.fails('policy', 'fx_write', { text: 'a', out });
  }
});

test('an output appears whole or not at all, and takes a free name in the output folder', async (t) => {
  const sandbox = withFixture(t);
  const mcp = await sandbox.connect();
  await mcp.fails('pack-crashed', 'fx_write', { text: 'half', crash: true });
  await Promise.all(['a', 'b', 'c'].map((text) => mcp.ok('fx_write', { text })));
  assert.deepEqual(readdirSync(sandbox.output).sort(), ['note-2.txt', 'note-3.txt', 'note.txt']);
});
