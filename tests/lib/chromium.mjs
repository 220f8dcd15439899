import { spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { atExit, kill, scratchFolder, until } from './util.mjs';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome'];
const QUIET = ['--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
const LOOPBACK_ONLY = ['--no-proxy-server', '--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];

/**
 * Starts a real browser. tabscope reaches it at `url`; the test reads the truth through a pipe of its own.
 * For a window, pass `headless: false` and a DISPLAY in `env`.
 */
export async function launchChromium({ headless = true, flags = [], env = {}, profile = scratchFolder() } = {}) {
  const words = [
    ...(headless ? ['--headless'] : []),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...QUIET,
    ...LOOPBACK_ONLY,
    ...['--disable-gpu', '--disable-quic', '--site-per-process', '--window-size=1280,900'],
    ...['--remote-debugging-port=0', '--remote-debugging-pipe', `--user-data-dir=${profile}`, ...flags, 'about:blank'],
  ];
  const home = scratchFolder();
  const child = spawn(findProgram(), words, {
    detached: true,
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, ...env },
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  const browser = new Browser(child, profile);
  const portFile = join(profile, 'DevToolsActivePort');
  const port = await until(() => existsSync(portFile) && parseInt(readFileSync(portFile, 'utf8'), 10), 'the debugging port', 60_000);
  browser.url = `http://127.0.0.1:${port}`;
  browser.tab = await browser.attach((await until(async () => (await browser.tabs())[0])).targetId);
  return browser;
}

export function findProgram() {
  const folders = process.env.PATH.split(delimiter);
  const program = PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!program) throw new Error(`the tests need a browser on PATH: one of ${PROGRAMS.join(', ')}`);
  return program;
}

/** Emits each DevTools event under its name, with its parameters and session. */
class Browser extends EventEmitter {
  #commands;
  #waiting = new Map();
  #lastId = 0;

  constructor(child, profile) {
    super();
    this.profile = profile;
    this.close = atExit(() => kill(-child.pid));
    this.#commands = child.stdio[3].on('error', () => {});
    let unfinished = '';
    child.stdio[4].setEncoding('utf8').on('error', () => {}).on('data', (text) => {
      const messages = (unfinished + text).split('\0');
      unfinished = messages.pop();
      messages.forEach((message) => this.#receive(JSON.parse(message)));
    });
    child.on('exit', () => this.#waiting.forEach(({ reject }) => reject(new Error('the browser has exited'))));
  }

  send(method, params = {}, sessionId = undefined) {
    const id = ++this.#lastId;
    this.#commands.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  async tabs() {
    return (await this.send('Target.getTargets')).targetInfos.filter(({ type }) => type === 'page');
  }

  async attach(targetId) {
    const { sessionId } = await this.send('Target.attachToTarget', { targetId, flatten: true });
    return new Tab(this, targetId, sessionId);
  }

  /** Opens another tab and waits for it to load. */
  async open(url, { background = false } = {}) {
    const tab = await this.attach((await this.send('Target.createTarget', { url: 'about:blank', background })).targetId);
    await tab.load(url);
    return tab;
  }

  #receive({ id, result, error, method, params, sessionId }) {
    if (!id) return this.emit(method, params, sessionId);
    const { resolve, reject } = this.#waiting.get(id);
    this.#waiting.delete(id);
    return error ? reject(new Error(error.message)) : resolve(result);
  }
}

/** No domain is enabled on it, so tabscope finds the tab as a person would have left it. */
class Tab {
  constructor(browser, targetId, sessionId) {
    /** What tabscope takes as `target`. */
    this.id = targetId.slice(0, 8);
    this.send = (method, params) => browser.send(method, params, sessionId);
    this.close = () => browser.send('Target.closeTarget', { targetId });
  }

  /** Takes an expression, or a function and its arguments. */
  async evaluate(script, ...args) {
    const expression = typeof script === 'function' ? `(${script})(...${JSON.stringify(args)})` : script;
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true });
    if (exceptionDetails) throw new Error(result.description ?? exceptionDetails.text);
    return result.value;
  }

  async load(url) {
    const before = await this.evaluate('performance.timeOrigin');
    const { errorText, loaderId } = await this.send('Page.navigate', { url });
    if (errorText) throw new Error(`${url}: ${errorText}`);
    const loaded = `document.readyState === 'complete' && performance.timeOrigin !== ${loaderId ? before : 0}`;
    await until(() => this.evaluate(loaded).catch(() => false), `${url} to load`);
  }
}
