import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import { extname, join } from 'node:path';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.map': 'application/json',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
};

/**
 * Serves `routes` (by path, a text or a handler of request and response), and else the files in `folder`, on loopback.
 * `origin` and `otherOrigin` are two sites with the same pages. With `tls`, a key and a certificate, it speaks HTTPS.
 */
export async function serve({ folder, routes = {}, tls } = {}) {
  const requests = [];
  const answer = async (request, response) => {
    requests.push(request);
    const { pathname } = new URL(request.url, 'http://localhost');
    const route = routes[pathname];
    if (typeof route === 'function') return route(request, response);
    const file = folder && join(folder, pathname.replace(/\/$/, '/index.html'));
    const body = route ?? (file && (await readFile(file).catch(() => undefined)));
    const type = TYPES[extname(pathname) || '.html'] ?? 'application/octet-stream';
    response.writeHead(body === undefined ? 404 : 200, { 'content-type': type, 'cache-control': 'no-store' }).end(body);
  };
  const server = tls ? https.createServer(tls, answer) : http.createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const scheme = tls ? 'https' : 'http';
  return {
    origin: `${scheme}://127.0.0.1:${port}`,
    otherOrigin: `${scheme}://localhost:${port}`,
    routes,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}
