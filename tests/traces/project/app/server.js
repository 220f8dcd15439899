import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { PAGES, STYLES } from './pages.js';

const digest = (text) => createHash('sha256').update(text).digest('hex');
const sale = (seed) => ({
  id: digest(seed).slice(0, 10),
  show: `Evening ${digest(seed).slice(10, 13)}`,
  barcode: digest(seed).slice(16, 40),
  price: parseInt(digest(seed).slice(40, 42), 16),
  scans: Array.from({ length: 8 }, (_, scan) => digest(`${seed}${scan}`)),
});

/** Starts the box office on loopback. A held response waits for `release`, so that races do not depend on timing. */
export async function startBoxOffice() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const server = http.createServer(async (request, response) => {
    const { pathname: path, searchParams: query } = new URL(request.url, 'http://localhost');
    const send = (status, type, body, headers) => response.writeHead(status, { 'content-type': type, ...headers }).end(body);
    const json = (status, body, headers) => send(status, 'application/json', JSON.stringify(body), headers);
    if ((path === '/api/places' && query.has('held')) || query.get('q') === 'Ham') await released;

    if (path in PAGES) send(200, 'text/html; charset=utf-8', PAGES[path]);
    else if (path in STYLES) send(200, 'text/css', STYLES[path]);
    else if (path === '/api/reservations') json(500, { error: 'the seat map is locked by a migration' });
    else if (path === '/api/postage') request.socket.destroy();
    else if (path === '/api/places') json(200, { places: 12 });
    else if (path === '/api/shows') json(200, { title: query.get('q') === 'Ham' ? 'Hamilton' : 'Hamlet' });
    else if (path === '/api/enter') json(200, { accessToken: process.env.TOKEN }, { 'set-cookie': `visit=${process.env.COOKIE}; HttpOnly` });
    else if (path.startsWith('/api/member/')) json(403, { error: 'membership has lapsed' });
    else if (path.startsWith('/api/poster/')) await sleep(400).then(() => json(200, {}));
    else if (path.startsWith('/api/sales/')) json(200, Array.from({ length: 12 }, (_, n) => sale(`${path}/${n}`)));
    else if (path !== '/api/fees') send(404, 'text/html', 'Not found');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, release, close: () => server.close().closeAllConnections() };
}
