import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { makeCertificate, serve, until } from '../lib/index.mjs';
import { withFixture } from './fixture.mjs';

const { tls, env } = makeCertificate();

const redirect = (location) => (_, response) => response.writeHead(302, { location: location() }).end();
const site = await serve({
  tls,
  routes: {
    '/file': 'contents',
    '/token': (request, response) => response.end(request.headers.authorization?.split(' ')[1] ?? 'no token'),
    '/nearby': redirect(() => '/token'),
    '/elsewhere': redirect(() => `${site.otherOrigin}/token`),
    '/plain': redirect(() => site.origin.replace('https', 'http')),
    '/circle': redirect(() => '/circle'),
    '/private': (_, response) => response.writeHead(401).end(),
    '/declared': (_, response) => response.writeHead(200, { 'content-length': 2 ** 30 }).flushHeaders(),
    '/undeclared': (_, response) => response.write(Buffer.alloc(2 ** 21)),
    '/torn': (_, response) => response.writeHead(200, { 'content-length': 99 }).write('half', () => response.destroy()),
  },
});
after(site.close);

/** The cache outlives a test run, so each URL is new. */
const fresh = (path) => `${site.origin}${path}?run=${randomUUID()}`;
const requestsFor = (url) => site.requests.filter((request) => url.endsWith(request.url)).length;

test('a URL is downloaded once, with progress, for all calls and processes', async (t) => {
  const sandbox = withFixture(t, {}, { env });
  const mcp = await sandbox.connect();
  const path = fresh('/slow');
  const reports = [];
  site.routes['/slow'] = (_, response) => response.write('con', () => until(() => reports.length).then(() => response.end('tents')));
  const read = () => mcp.call('fx_read', { path }, { onprogress: (report) => reports.push(report.message) });
  assert.deepEqual((await Promise.all([read(), read()])).map(({ text }) => text), ['contents', 'contents']);
  assert.equal(JSON.parse(await sandbox.ok(['fx-read', path, '--json'])).path, path);
  assert.deepEqual([requestsFor(path), reports[0]], [1, 'Downloading']);
  assert.equal(await mcp.ok('fx_write', { text: 'a', beside: path }), join(sandbox.output, 'note.txt'));
});

test('a certificate that nobody vouches for is refused', async (t) => {
  const { kind, stderr } = await withFixture(t).run(['fx-read', fresh('/file')]);
  assert.equal(kind, 'download-failed');
  assert.match(stderr, /certificate/);
});

test("a host's token follows no redirect to another", async (t) => {
  const config = `[downloads]\ntokens = { "${new URL(site.origin).host}" = "CI_TOKEN" }`;
  const mcp = await withFixture(t, {}, { config, env: { ...env, CI_TOKEN: 'opens the door' } }).connect();
  assert.equal(await mcp.ok('fx_read', { path: fresh('/nearby') }), 'opens');
  assert.equal(await mcp.ok('fx_read', { path: fresh('/elsewhere') }), 'no token');
});

test('a download that goes wrong says why, and is not kept', async (t) => {
  const mcp = await withFixture(t, {}, { config: '[downloads]\nmax_mib = 1', env }).connect();
  for (const [route, kind, cause] of [
    ['/none', 'download-failed', /404/],
    ['/private', 'download-failed', /401.*`tokens`/],
    ['/plain', 'download-failed', /not https/],
    ['/circle', 'download-failed', /redirects more than/],
    ['/torn', 'download-failed', /cannot download/],
    ['/declared', 'too-large', /1 MiB/],
    ['/undeclared', 'too-large', /1 MiB/],
  ]) {
    const path = `${fresh(route)}&sig=hush-hush`;
    for (const { text } of [await mcp.fails(kind, 'fx_read', { path }), await mcp.fails(kind, 'fx_read', { path })]) {
      assert.match(text, cause);
      assert.doesNotMatch(text, /hush/);
    }
  }
  await mcp.fails('invalid-arguments', 'fx_read', { path: site.origin.replace('https', 'http') });
});

test('HTTPS_PROXY is honoured', async (t) => {
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(new URL(site.origin).port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.after(() => proxy.close());
  const sandbox = withFixture(t, {}, { env: { ...env, HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}` } });
  assert.equal(await sandbox.ok(['fx-read', fresh('/file')]), 'contents\n');
  assert.deepEqual(tunnels, [new URL(site.origin).host]);
});
