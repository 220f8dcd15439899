import { createContext } from 'react';

const options = new URLSearchParams(location.search);
/** With this, the shop makes none of its planted mistakes. */
export const FIXED = options.has('fixed');
/** With this, the reviews wait for `loadReviews()`. */
export const SUSPENDED = options.has('suspended');
export const ROW_MS = Number(options.get('cost') ?? 0.5);
export const products = Array.from({ length: Number(options.get('rows') ?? 40) }, (_, id) => ({ id, name: `Product ${id}` }));

export const Theme = Object.assign(createContext(null), { displayName: 'Theme' });
export const Locale = Object.assign(createContext('en'), { displayName: 'Locale' });

const ring = { name: 'ring' };
ring.self = ring;
const revoked = Proxy.revocable({}, {});
revoked.revoke();

export const awkward = {
  ring,
  revoked: revoked.proxy,
  many: Array.from({ length: 100_000 }, (_, n) => ({ n })),
  long: 'x'.repeat(1_000_000),
  big: 12345678901234567890n,
  stock: new Map([['hat', 3]]),
  deep: { a: { b: { c: { d: 'bottom' } } } },
  account: { name: 'ada', apiKey: 'k-1f2e3d4c5b6a' },
  header: { name: 'Authorization', value: 'open sesame' },
  missing: undefined,
  trap: {
    get value() {
      throw new Error('no entry');
    },
  },
};
