// What the end-to-end tests share. Whatever is started here is ended when the test process exits.
export { makeCertificate } from './certificates.mjs';
export { launchChromium } from './chromium.mjs';
export { serve } from './server.mjs';
export { BINARY, ROOT, Sandbox, packPath } from './tabscope.mjs';
export { scratchFolder, until } from './util.mjs';
