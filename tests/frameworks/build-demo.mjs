// Builds the app that `tabscope demo` embeds:
//
//     (cd tests/frameworks && npm ci && node build-demo.mjs)
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const OUTPUT = join(HERE, '../../host/demo/app');

/** The demo's files by name. React is the development build, which keeps names and timings, and has no source map. */
export async function demoFiles() {
  const common = { absWorkingDir: HERE, bundle: true, format: 'esm', write: false };
  const exported = [
    "export { memo, useState } from 'react';",
    "export { jsxDEV } from 'react/jsx-dev-runtime';",
    "export { createRoot } from 'react-dom/client';",
  ];
  const react = await build({
    ...common,
    stdin: { contents: exported.join('\n'), resolveDir: HERE },
    define: { 'process.env.NODE_ENV': '"development"' },
    minify: true,
    legalComments: 'none',
    banner: { js: `/*! React\n\n${readFileSync(join(HERE, 'node_modules/react/LICENSE'), 'utf8')}*/` },
  });
  const toReact = () => ({ path: './react.min.js', external: true });
  const app = await build({
    ...common,
    absWorkingDir: join(HERE, 'apps/demo'),
    entryPoints: ['App.jsx'],
    outfile: 'app.min.js',
    jsx: 'automatic',
    jsxDev: true,
    minifyWhitespace: true,
    // Bundling would rename `const Row = memo(function Row() {})`.
    keepNames: true,
    sourcemap: true,
    plugins: [{ name: 'react', setup: (bundler) => bundler.onResolve({ filter: /^react/ }, toReact) }],
  });
  return {
    'index.html': readFileSync(join(HERE, 'apps/demo/index.html'), 'utf8'),
    'react.min.js': react.outputFiles[0].text,
    'app.min.js.map': app.outputFiles[0].text,
    'app.min.js': app.outputFiles[1].text,
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, text] of Object.entries(await demoFiles())) writeFileSync(join(OUTPUT, name), text);
}
