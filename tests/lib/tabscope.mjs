import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { atExit, kill, scratchFolder } from './util.mjs';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BINARY = resolve(process.env.TABSCOPE_BIN ?? join(ROOT, 'target/debug/tabscope'));
const PACKS = resolve(process.env.TABSCOPE_PACKS ?? join(ROOT, 'target/packs/wasm32-unknown-unknown/pack'));
/** Shared by all tests, so that each pack is compiled once. */
const CACHE = process.env.TABSCOPE_CACHE_DIR ?? join(ROOT, 'target/test-cache');

/** Where `tabscope pack build` leaves the component of that crate. */
export const packPath = (name) => join(PACKS, `${name.replaceAll('-', '_')}.component.wasm`);

/** A user of tabscope with an empty home, a broker of their own, and the packs as built from today's source. */
export class Sandbox {
  #clients = [];
  #stopBrokers;

  /**
   * `packs` holds settings by pack, `config` any other text for plugins.toml, and `env` variables.
   * With `cdp`, a browser's address, every command and server is given `--cdp`.
   */
  constructor({ packs = {}, config = '', env = {}, cdp } = {}) {
    const folder = scratchFolder();
    [this.home, this.cwd, this.runtime, this.output, this.temp] = ['home', 'work', 'run', 'output', 'tmp'].map((name) => {
      mkdirSync(join(folder, name));
      return join(folder, name);
    });
    this.configFile = join(folder, 'plugins.toml');
    writeFileSync(this.configFile, `${config}\n${packTables(packs)}`);
    this.flags = cdp ? ['--cdp', cdp] : [];
    this.env = {
      PATH: process.env.PATH,
      HOME: this.home,
      TMPDIR: this.temp,
      TABSCOPE_CONFIG: this.configFile,
      TABSCOPE_CACHE_DIR: CACHE,
      TABSCOPE_RUNTIME_DIR: this.runtime,
      TABSCOPE_OUTPUT_DIR: this.output,
      ...env,
    };
    this.#stopBrokers = atExit(() => this.brokerPids().forEach((pid) => kill(pid)));
  }

  /** Starts a command. Its `finished` gives `{ code, stdout, stderr, kind, next }`. */
  start(words, { env, cwd = this.cwd } = {}) {
    const child = spawn(BINARY, [...this.flags, ...words], { cwd, env: { ...this.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
    const printed = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (printed[name] += text));
    const finished = new Promise((done, failed) => {
      child.on('error', failed).on('close', (code) => done({ code, ...printed, ...verdict(`${printed.stdout}\n${printed.stderr}`) }));
    });
    return { child, printed, finished };
  }

  /** Runs a command to its end: `await sandbox.run(['click', '@3'])`. */
  run(words, options) {
    return this.start(words, options).finished;
  }

  /** Runs a command that must succeed, and gives its standard output. */
  async ok(words, options) {
    const { code, stdout, stderr } = await this.run(words, options);
    assert.equal(code, 0, `tabscope ${words.join(' ')}\n${stderr}`);
    return stdout;
  }

  /** Starts `tabscope serve`, and connects the official MCP client to it. */
  async connect({ args = [], env } = {}) {
    const server = { command: BINARY, args: ['serve', ...this.flags, ...args], cwd: this.cwd, env: { ...this.env, ...env } };
    const mcp = new Mcp(new StdioClientTransport({ ...server, stderr: 'pipe' }));
    this.#clients.push(mcp.client);
    await mcp.client.connect(mcp.transport, { timeout: 300_000 });
    return mcp;
  }

  brokerPids() {
    const files = readdirSync(this.runtime).filter((name) => name.endsWith('.pid'));
    return files.map((name) => parseInt(readFileSync(join(this.runtime, name), 'utf8'), 10)).filter((pid) => pid > 1);
  }

  /** Ends the servers and brokers. A browser that tabscope started is the test's to `stop`. */
  async close() {
    await Promise.all(this.#clients.map((client) => client.close()));
    this.#stopBrokers();
  }
}

class Mcp {
  client = new Client({ name: 'tabscope-tests', version: '1' });
  stderr = '';

  constructor(transport) {
    this.transport = transport;
    transport.stderr.on('data', (text) => (this.stderr += text));
  }

  /** Gives `{ text, blocks, images, isError, kind, next }`. `options` are the SDK's, such as `signal` and `onprogress`. */
  async call(name, args = {}, options = {}) {
    const { content, isError = false } = await this.client.callTool({ name, arguments: args }, undefined, options);
    const blocks = content.filter(({ type }) => type === 'text').map(({ text }) => text);
    const pictures = content.filter(({ type }) => type === 'image');
    const images = pictures.map(({ mimeType, data }) => ({ mimeType, bytes: Buffer.from(data, 'base64') }));
    const text = blocks.join('\n');
    return { text, blocks, images, isError, ...verdict(text) };
  }

  /** The text of a call that must succeed. */
  async ok(name, args) {
    return (await this.#succeed(name, args)).text;
  }

  /** The parsed first block of a call that must succeed. */
  async json(name, args) {
    return JSON.parse((await this.#succeed(name, args)).blocks[0]);
  }

  /** The reply of a call that must fail with that kind. */
  async fails(kind, name, args) {
    const reply = await this.call(name, args);
    assert.deepEqual([reply.isError, reply.kind], [true, kind], `${name} ${JSON.stringify(args)}\n${reply.text}`);
    return reply;
  }

  /** Makes the call that a reply's `Next:` line names. */
  follow({ next }) {
    const [, name, args] = next.match(/^(\w+) (\{.*\})(?: {2}# .*)?$/);
    return this.call(name, JSON.parse(args));
  }

  async #succeed(name, args) {
    const reply = await this.call(name, args);
    assert.ok(!reply.isError, `${name} ${JSON.stringify(args)}\n${reply.text}`);
    return reply;
  }
}

function verdict(text) {
  return { kind: text.match(/^Kind: (.*)$/m)?.[1], next: text.match(/^Next: (.*)$/m)?.[1] };
}

function packTables(settings) {
  const isBuiltIn = (name) => !existsSync(join(ROOT, 'plugins', name, 'Cargo.lock'));
  const built = readdirSync(join(ROOT, 'plugins')).filter((name) => isBuiltIn(name) && existsSync(packPath(name)));
  const table = (name) => {
    const keys = { ...(existsSync(packPath(name)) && { path: packPath(name) }), ...settings[name] };
    return [`[packs.${name}]`, ...Object.entries(keys).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)].join('\n');
  };
  return [...new Set([...built, ...Object.keys(settings)])].map(table).join('\n');
}
