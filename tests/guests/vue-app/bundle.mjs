// Builds the shop into a folder, for development and for production, compiling its components as Vite's plugin does.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { compileScript, compileTemplate, parse } from 'vue/compiler-sfc';

function compile(path, isProd) {
  const id = basename(path);
  const { descriptor } = parse(readFileSync(path, 'utf8'), { filename: path });
  const script = compileScript(descriptor, { id, isProd, inlineTemplate: isProd, genDefaultAs: 'component' });
  const parts = [script.content, 'export default component;'];
  if (!(isProd && descriptor.scriptSetup)) {
    const compilerOptions = { bindingMetadata: script.bindings };
    parts.push(
      compileTemplate({ id, isProd, filename: path, source: descriptor.template.content, compilerOptions }).code,
    );
    parts.push('component.render = render;');
  }
  if (!isProd) parts.push(`component.__file = 'src/${id}';`);
  return parts.join('\n');
}

for (const mode of ['development', 'production']) {
  const isProd = mode === 'production';
  const setup = (bundler) => bundler.onLoad({ filter: /\.vue$/ }, ({ path }) => ({ contents: compile(path, isProd) }));
  await build({
    entryPoints: { [mode]: join(import.meta.dirname, 'main.js') },
    outdir: process.argv[2],
    bundle: true,
    format: 'esm',
    minify: isProd,
    plugins: [{ name: 'vue', setup }],
    define: {
      'process.env.NODE_ENV': JSON.stringify(mode),
      __VUE_OPTIONS_API__: 'true',
      __VUE_PROD_DEVTOOLS__: 'false',
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
    },
  });
}
