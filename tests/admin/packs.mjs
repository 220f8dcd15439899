// Packs made to order, and users who have none yet.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, Sandbox, packPath, scratchFolder } from '../lib/index.mjs';

const MARK = '{"name":"blank"}';
const ROOM = 16 << 10;
const BUILT_IN = readFileSync(join(ROOT, 'plugins.toml'), 'utf8').match(/^\[packs\..*\]$/gm);

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
export const tool = (name, more) => ({ name, description: `Does ${name}.`, class: 'read', schema: { type: 'object' }, ...more });

/** The bytes of a component with that manifest. Its tools answer `{ tool, version, settings }`. */
export function component(name, manifest = {}) {
  const bytes = readFileSync(packPath('blank'));
  const tools = [tool(`${name.replaceAll('-', '_')}_hello`)];
  const at = bytes.indexOf(MARK.padEnd(ROOM));
  assert.ok(at > 0, 'the blank pack has room for a manifest');
  bytes.write(JSON.stringify({ name, version: '1.0.0', tools, ...manifest }), at, ROOM);
  return bytes;
}

export function fileOf(bytes, path = join(scratchFolder(), 'pack.wasm')) {
  writeFileSync(path, bytes);
  return path;
}

/** Each new component must be compiled, so the tests share these. */
export const RULER = component('ruler', { description: 'Measures things', needs: ['page_observe', 'page_script'] });
export const RULER_2 = component('ruler', { version: '2.0.0', needs: ['page_observe', 'page_script'] });
export const LEVEL = component('level', { tools: [tool('level_hello'), tool('level_tilt')] });

/** A user whose plugins.toml has that text, and who ends with the test. */
export class User extends Sandbox {
  constructor(test, text = '', options = {}) {
    super(options);
    this.config = text;
    test.after(() => this.close());
  }

  get config() {
    return readFileSync(this.configFile, 'utf8');
  }

  set config(text) {
    writeFileSync(this.configFile, text);
  }

  /** The installed files. */
  get kept() {
    const folder = this.configFile.replace(/toml$/, 'packs');
    return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  }

  /** Runs a `pack` command that must succeed, and gives its JSON. */
  async pack(...words) {
    return JSON.parse(await this.ok(['pack', ...words, '--json']));
  }

  install(bytes, path) {
    return this.pack('install', fileOf(bytes, path), '--yes');
  }

  /** Runs a `pack` command that must fail for that cause, and change nothing. */
  async refuses(words, kind, cause, options) {
    const before = [this.config, this.kept];
    const outcome = await this.run(['pack', ...words], options);
    assert.deepEqual([outcome.code > 0, outcome.kind, outcome.stdout], [true, kind, ''], `${words.join(' ')}\n${outcome.stderr}`);
    assert.match(outcome.stderr, cause);
    assert.deepEqual([this.config, this.kept], before);
    return outcome;
  }
}

export const NO_BUILT_INS = BUILT_IN.map((header) => `${header}\nenabled = false\n`).join('');
