import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './util.mjs';

const NEW = 'req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256';

/** Makes a certificate for loopback. `tls` is for `serve`, and `env` makes tabscope trust it. */
export function makeCertificate() {
  const folder = scratchFolder();
  const openssl = (line) => execFileSync('openssl', line.split(' '), { cwd: folder, stdio: 'pipe' });
  openssl(`${NEW} -subj /CN=authority -keyout ca.key -out ca.pem`);
  openssl(
    `${NEW} -subj /CN=site -keyout site.key -out site.pem -CA ca.pem -CAkey ca.key ` +
      '-addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost,IP:127.0.0.1',
  );
  const [key, cert] = ['site.key', 'site.pem'].map((name) => readFileSync(join(folder, name)));
  return { tls: { key, cert }, env: { SSL_CERT_FILE: join(folder, 'ca.pem') } };
}
