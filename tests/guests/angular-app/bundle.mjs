// Builds the shop into a folder: ahead of time for development and for production, and for the JIT compiler.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { build } from 'esbuild';

const [here, out] = [import.meta.dirname, process.argv[2]];
const modules = join(here, '../node_modules');
execFileSync(join(modules, '.bin/ngc'), ['--project', here, '--outDir', join(out, 'compiled')], { stdio: 'inherit' });

/** Angular's own packages come partly compiled, and the compiler in the page stands in for the CLI's linker. */
const bundle = (name, entry, options = {}) =>
  build({
    stdin: { contents: `import '@angular/compiler'; import ${JSON.stringify(entry)};`, resolveDir: here },
    outfile: join(out, `${name}.js`),
    bundle: true,
    format: 'esm',
    nodePaths: [modules],
    sourcemap: true,
    sourcesContent: false,
    ...options,
  });

const compiled = join(out, 'compiled/main.js');
await Promise.all([
  bundle('development', compiled),
  bundle('production', compiled, { define: { ngDevMode: 'false' }, minify: true }),
  bundle('jit', './main.ts'),
]);
