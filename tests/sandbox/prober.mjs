import { Sandbox, packPath } from '../lib/index.mjs';

export const PROBER = packPath('prober');
const EVERYTHING = ['page_observe', 'page_interact', 'page_script', 'state', 'tools'];

/** A server with the prober, which is granted all that it asks for unless `settings` say less. It ends with the test. */
export async function withProber(test, settings = {}, { name = 'prober', ...options } = {}) {
  const sandbox = new Sandbox({ ...options, packs: { [name]: { path: PROBER, grants: EVERYTHING, ...settings } } });
  test.after(() => sandbox.close());
  return Object.assign(await sandbox.connect(), { sandbox });
}
