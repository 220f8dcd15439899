// Keeps a development server's `fetch` on this machine.
const { fetch } = globalThis;
globalThis.fetch = (resource, options) => {
  const isLocal = ['127.0.0.1', 'localhost', ''].includes(new URL(resource.url ?? resource).hostname);
  return isLocal ? fetch(resource, options) : Promise.reject(new TypeError('offline'));
};
