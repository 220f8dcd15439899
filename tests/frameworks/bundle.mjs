import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const APPS = fileURLToPath(new URL('apps', import.meta.url));

/** The routes that serve an app at `/<at>/`. `react` is 17, 18, 19-0, or 19 for the newest. */
export async function bundle(app, { at = app, react = '19', production = false, head = '' } = {}) {
  const suffix = react === '19' ? '' : `-${react}`;
  const alias = { react: `react${suffix}`, 'react-dom': `react-dom${suffix}` };
  if (react === '17') alias['react-dom/client'] = '../legacy-root.js';
  const { outputFiles } = await build({
    absWorkingDir: join(APPS, app),
    entryPoints: ['main.jsx'],
    outfile: 'main.js',
    alias,
    bundle: true,
    format: 'esm',
    jsx: 'automatic',
    jsxDev: !production,
    minify: production,
    keepNames: !production,
    define: { 'process.env.NODE_ENV': production ? '"production"' : '"development"' },
    sourcemap: true,
    sourcesContent: false,
    write: false,
  });
  const html = readFileSync(join(APPS, app, 'index.html'), 'utf8').replace('main.jsx', 'main.js');
  return {
    [`/${at}/`]: html.replace('<title>', `${head}<title>`),
    [`/${at}/main.js.map`]: outputFiles[0].text,
    [`/${at}/main.js`]: outputFiles[1].text,
  };
}
