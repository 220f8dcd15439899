import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Sandbox, launchChromium, scratchFolder, until } from '../lib/index.mjs';

const browser = await launchChromium();
const { port } = new URL(browser.url);
const socketPath = readFileSync(join(browser.profile, 'DevToolsActivePort'), 'utf8').split('\n')[1];
after(browser.close);

function user(t, options) {
  const sandbox = new Sandbox(options);
  t.after(() => sandbox.close());
  return sandbox;
}

function writePortFile({ home }, folder, number) {
  mkdirSync(join(home, '.config', folder), { recursive: true });
  writeFileSync(join(home, '.config', folder, 'DevToolsActivePort'), `${number}\n${socketPath}`);
}

/** Stands in for a browser whose debugging toggle is on: no /json, and each WebSocket waits for `allow` or `deny`. */
async function gate(t, tls) {
  const prompts = [];
  const notFound = (_, response) => response.writeHead(404).end();
  const server = tls ? https.createServer(tls, notFound) : http.createServer(notFound);
  server.on('upgrade', ({ headers }, client) => {
    const allow = () => {
      const upstream = net.connect(port, '127.0.0.1');
      const lines = Object.entries({ ...headers, host: 'localhost' }).map(([name, value]) => `${name}: ${value}\r\n`);
      upstream.write(`GET ${socketPath} HTTP/1.1\r\n${lines.join('')}\r\n`);
      client.pipe(upstream.on('error', () => {})).pipe(client);
    };
    prompts.push({ allow, deny: () => client.end('HTTP/1.1 403 Forbidden\r\n\r\n') });
    client.on('error', () => {});
    t.after(() => client.destroy());
    if (tls) allow();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return { port: server.address().port, prompts };
}

async function closedPort() {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

test('with no browser, doctor names the stale port file and the fix, and nothing is started', async (t) => {
  const sandbox = user(t);
  writePortFile(sandbox, 'google-chrome', await closedPort());
  const failure = await sandbox.run(['list']);
  assert.deepEqual([failure.code, failure.kind, failure.next], [1, 'no-browser', 'tabscope doctor']);
  assert.match((await sandbox.run(['doctor'])).stderr, /FAIL address.*DevToolsActivePort names port[^]*Fix: .*chrome:\/\/inspect/);
  assert.deepEqual(sandbox.brokerPids(), []);
});

test('an open browser is found by its port file, past a stale one, unless only isolated ones may be', async (t) => {
  const sandbox = user(t);
  writePortFile(sandbox, 'BraveSoftware/Brave-Browser', port);
  writePortFile(sandbox, 'microsoft-edge', await closedPort());
  assert.match(await sandbox.ok(['list']), new RegExp(browser.tab.id));
  assert.equal(statSync(sandbox.runtime).mode & 0o777, 0o700);
  const isolated = { env: { CDP_ISOLATED_ONLY: '1' } };
  assert.equal((await sandbox.run(['list'], isolated)).kind, 'no-browser');
  assert.equal((await sandbox.run(['list', '--cdp', browser.url], isolated)).kind, 'policy');
});

test('every spelling of an address, and no address at all, shares one broker', async (t) => {
  const sandbox = user(t);
  const spellings = [[['list'], { env: { CDP_PORT: port } }], [['list', '--cdp', browser.url]], [['list', '--cdp', `ws://localhost:${port}${socketPath}`]]];
  await Promise.all(spellings.map(([words, options]) => sandbox.ok(words, options)));
  assert.match(await sandbox.ok(['doctor']), /broker: was running\nok +connection: \w*Chrome/);
  assert.equal(sandbox.brokerPids().length, 1);
});

test('a connection that needs approval is asked for once, and calls answer meanwhile', async (t) => {
  const [sandbox, toggle] = [user(t), await gate(t)];
  writePortFile(sandbox, 'google-chrome', toggle.port);
  const waiting = await Promise.all([sandbox.run(['list']), sandbox.run(['perceive'])]);
  assert.deepEqual([waiting.map(({ kind }) => kind), toggle.prompts.length], [['awaiting-approval', 'awaiting-approval'], 1]);
  toggle.prompts[0].allow();
  await sandbox.ok(['list']);
  await sandbox.ok(['stop']);

  const refused = sandbox.run(['list', '--cdp', `http://127.0.0.1:${toggle.port}`]);
  (await until(() => toggle.prompts[1])).deny();
  assert.equal((await refused).kind, 'approval-denied');
});

test('wss works, and only with a trusted certificate', async (t) => {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(scratchFolder(), name));
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost', '-addext', 'basicConstraints=critical,CA:FALSE'];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject], { stdio: 'ignore' });
  const remote = await gate(t, { key: readFileSync(key), cert: readFileSync(cert) });
  const words = ['list', '--cdp', `wss://localhost:${remote.port}/session`];
  assert.match((await user(t).run(words)).stderr, /certificate/);
  assert.match(await user(t).ok(words, { env: { SSL_CERT_FILE: cert } }), new RegExp(browser.tab.id));
});

test("stop undoes overrides and leaves the user's browser open", async (t) => {
  const sandbox = user(t, { cdp: browser.url });
  const width = await browser.tab.evaluate('innerWidth');
  await sandbox.ok(['viewport', '390x700']);
  assert.match(await sandbox.ok(['stop']), /^Disconnected/);
  await until(async () => (await browser.tab.evaluate('innerWidth')) === width);
  assert.deepEqual(sandbox.brokerPids(), []);
  assert.match(await sandbox.ok(['stop']), /^No browser was connected/);
});

test('a throwaway browser is used until stop, which leaves nothing of it', async (t) => {
  const sandbox = new Sandbox();
  t.after(() => sandbox.run(['stop']).then(() => sandbox.close()));
  assert.equal((await sandbox.run(['spawn-debug-browser'], { env: { PATH: '' } })).kind, 'no-browser-installed');
  const { endpoint, profile } = JSON.parse(await sandbox.ok(['spawn-debug-browser', '--json']));
  assert.match(await sandbox.ok(['spawn-debug-browser']), /^Already running/);
  assert.equal(await sandbox.ok(['eval', '6 * 7'], { env: { CDP_ISOLATED_ONLY: '1' } }), '42\n');
  assert.match(await sandbox.ok(['stop']), /^Closed/);
  assert.equal(existsSync(profile), false);
  await assert.rejects(fetch(`${endpoint}/json/version`));
});

test('the daily profile outlasts stop', async (t) => {
  const sandbox = user(t);
  assert.equal((await sandbox.run(['spawn-debug-browser', '--daily-profile'], { env: { CDP_ISOLATED_ONLY: '1' } })).kind, 'policy');
  const { profile } = JSON.parse(await sandbox.ok(['spawn-debug-browser', '--daily-profile', '--json']));
  const pid = Number(execFileSync('readlink', [join(profile, 'SingletonLock')], { encoding: 'utf8' }).split('-').pop());
  t.after(() => process.kill(pid, 'SIGKILL'));
  await sandbox.ok(['list']);
  assert.match(await sandbox.ok(['stop']), /^Disconnected/);
  assert.ok(profile.startsWith(sandbox.home) && existsSync(profile));
  await sandbox.ok(['list']);
});

test('when the browser or the broker dies, calls in flight fail at once and the next one connects again', async (t) => {
  const sandbox = user(t);
  const profile = join(sandbox.home, '.config/chromium');
  let mortal = await launchChromium({ profile });
  const mcp = await sandbox.connect();
  for (const kill of [() => process.kill(sandbox.brokerPids()[0], 'SIGKILL'), () => mortal.close()]) {
    await mortal.tab.evaluate('window.began = false');
    const inFlight = mcp.fails('browser-disconnected', 'eval', { script: 'began = true; new Promise(() => {})', timeout_ms: 120_000 });
    await until(() => mortal.tab.evaluate('began'));
    kill();
    await inFlight;
  }
  mortal = await launchChromium({ profile: join(sandbox.home, '.config/google-chrome') });
  t.after(mortal.close);
  assert.match(await mcp.ok('list'), new RegExp(mortal.tab.id));
});
