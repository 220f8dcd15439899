import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { makeCertificate, packPath, scratchFolder, serve, until } from '../lib/index.mjs';
import { atExit } from '../lib/util.mjs';
import { NO_BUILT_INS, RULER, RULER_2, User, fileOf, sha256 } from './packs.mjs';

const MANIFEST = 'application/vnd.oci.image.manifest.v1+json';
const LOGIN = 'ada:open-sesame';
const HTPASSWD = 'ada:$2b$04$abcdefghijklmnopqrstuuXcjcm5avyCiJoD2uS24xa2lb6fjMB3G';

const { tls, env } = makeCertificate();
const trusting = { env };
const site = await serve({ tls });
after(site.close);

const redirect = (location) => (_, response) => response.writeHead(307, { location }).end();
const version = async (user) => JSON.parse(await user.ok(['ruler-hello'])).version;

/** Starts a real registry, and gives its host. */
async function startRegistry(t, settings = {}) {
  const probe = await serve();
  const { host } = new URL(probe.origin);
  probe.close();
  const storage = { filesystem: { rootdirectory: scratchFolder() } };
  const config = fileOf(JSON.stringify({ version: '0.1', storage, http: { addr: host }, ...settings }));
  const program = existsSync('/usr/bin/docker-registry') ? 'docker-registry' : 'registry';
  const registry = spawn(program, ['serve', config], { stdio: 'ignore', env: { PATH: process.env.PATH, OTEL_TRACES_EXPORTER: 'none' } });
  t.after(atExit(() => registry.kill()));
  await until(() => fetch(`http://${host}/v2/`).catch(() => false), 'the registry');
  return host;
}

test('a pack is installed over HTTPS, and the secret in its URL is not kept', async (t) => {
  Object.assign(site.routes, {
    '/ruler.wasm': RULER,
    '/latest': redirect('/ruler.wasm'),
    '/plain': redirect(site.origin.replace('https', 'http')),
    '/huge': (_, response) => response.writeHead(200, { 'content-length': 2 ** 30 }).flushHeaders(),
  });
  await new User(t).refuses(['install', `${site.origin}/latest`, '--yes'], 'download-failed', /certificate/i);
  const user = new User(t, '', trusting);
  for (const [path, cause] of [['/none', /404/], ['/plain', /not https/], ['/huge', /larger than 256 MiB/]]) {
    await user.refuses(['install', site.origin + path, '--yes'], 'download-failed', cause);
  }
  await user.pack('install', `${site.origin}/latest?sig=hush`, '--yes', '--sha256', sha256(RULER));
  assert.equal(await version(user), '1.0.0');
  assert.doesNotMatch(user.config, /hush/);
  site.routes['/ruler.wasm'] = RULER_2;
  await user.pack('install', `${site.origin}/latest`);
  assert.equal(await version(user), '2.0.0');
});

test('a call in flight finishes though its pack is removed', async (t) => {
  const fixture = `[packs.fixture]\npath = ${JSON.stringify(packPath('fixture'))}\ngrants = ["read_files"]\n`;
  const user = new User(t, NO_BUILT_INS + fixture, trusting);
  const mcp = await user.connect();
  const asked = new Promise((resolve) => (site.routes['/slow'] = (_, response) => resolve(response)));
  const call = mcp.ok('fx_read', { path: `${site.origin}/slow?run=${Date.now()}` });
  const response = await asked;
  await user.pack('remove', 'fixture');
  await mcp.fails('unknown-tool', 'fx_count');
  response.end('at last');
  assert.equal(await call, 'at last');
});

test('a published pack is a Wasm artifact, and is installed by tag or by digest', async (t) => {
  const host = await startRegistry(t);
  const user = new User(t);
  const { pinned, digest } = await user.pack('publish', fileOf(RULER), `oci://${host}/team/ruler:1`);
  await user.pack('publish', fileOf(RULER_2), `${host}/team/ruler:2`);

  const get = (path) => fetch(`http://${host}/v2/team/ruler/${path}`, { headers: { accept: MANIFEST } });
  const response = await get('manifests/1');
  const { config, layers } = await response.json();
  assert.equal(response.headers.get('docker-content-digest'), digest);
  assert.deepEqual(layers, [{ mediaType: 'application/wasm', digest: `sha256:${sha256(RULER)}`, size: RULER.length }]);
  assert.equal(config.mediaType, 'application/vnd.wasm.config.v0+json');
  assert.deepEqual((await (await get(`blobs/${config.digest}`)).json()).component.exports.toSorted(), ['call', 'describe']);

  await user.pack('install', pinned, '--yes');
  assert.equal(await version(user), '1.0.0');
  await user.pack('install', `${host}/team/ruler:2`);
  assert.equal(await version(user), '2.0.0');
  await user.refuses(['install', `oci://${host}/team/ruler:3`, '--yes'], 'download-failed', /404.*manifest unknown/);
  await user.refuses(['install', `oci://${host}/team/../ruler`, '--yes'], 'invalid-arguments', /not a reference/);
  await user.refuses(['publish', fileOf('prose'), `${host}/team/ruler:3`], 'bad-pack', /not WebAssembly/);
  await user.refuses(['publish', fileOf(RULER), pinned], 'invalid-arguments', /under a tag/);
});

test("a registry's login comes from a variable, or from docker's file", async (t) => {
  const host = await startRegistry(t, { auth: { htpasswd: { realm: 'tests', path: fileOf(HTPASSWD) } } });
  const publish = ['publish', fileOf(RULER), `${host}/ruler:1`];
  const author = new User(t, `[downloads]\ntokens = { "${host}" = "LOGIN" }\n`, { env: { LOGIN } });
  await author.refuses(publish, 'publish-failed', /401.*does not accept/, { env: { LOGIN: 'ada:wrong' } });
  await author.pack(...publish);

  const user = new User(t);
  const install = ['install', `${host}/ruler:1`, '--yes'];
  await user.refuses(install, 'download-failed', /401.*`tokens`/);
  mkdirSync(join(user.home, '.docker'));
  fileOf(JSON.stringify({ auths: { [host]: { auth: btoa(LOGIN) } } }), join(user.home, '.docker/config.json'));
  assert.equal((await user.pack(...install)).sha256, sha256(RULER));
});

test('a token is fetched and goes to no other host, and wrong digests are refused', async (t) => {
  const registry = await serve();
  t.after(registry.close);
  const challenge = { 'www-authenticate': `Bearer realm="${registry.origin}/token",service="tests"` };
  const guarded = (answer) => (request, response) =>
    request.headers.authorization === 'Bearer pass' ? answer(request, response) : response.writeHead(401, challenge).end();
  const manifest = (mediaType) =>
    guarded((_, response) => response.end(JSON.stringify({ layers: [{ mediaType, digest: `sha256:${sha256(RULER)}` }] })));
  const otherDigest = `sha256:${sha256('other')}`;
  Object.assign(registry.routes, {
    '/token': '{"token":"pass"}',
    '/v2/ruler/manifests/latest': manifest('application/wasm'),
    '/v2/ruler/manifests/image': manifest('application/vnd.oci.image.layer.v1.tar+gzip'),
    [`/v2/ruler/manifests/${otherDigest}`]: manifest('application/wasm'),
    [`/v2/ruler/blobs/sha256:${sha256(RULER)}`]: guarded(redirect(`${registry.otherOrigin}/stored`)),
    '/stored': RULER_2,
  });
  const user = new User(t);
  const reference = `${registry.origin.replace('http', 'oci')}/ruler`;
  await user.refuses(['install', reference, '--yes'], 'download-failed', /layer does not have the digest/);
  await user.refuses(['install', `${reference}@${otherDigest}`, '--yes'], 'download-failed', /another digest/);
  await user.refuses(['install', `${reference}:image`, '--yes'], 'download-failed', /it is no pack/);
  registry.routes['/stored'] = RULER;
  await user.pack('install', reference, '--yes');
  const last = (start) => registry.requests.findLast(({ url }) => url.startsWith(start));
  assert.equal(decodeURIComponent(last('/token').url), '/token?service=tests&scope=repository:ruler:pull');
  assert.equal(last('/stored').headers.authorization, undefined);
});
