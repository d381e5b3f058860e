// Builds the package: the engine as WebAssembly, classes from its catalog of calls, and the bundles in `dist`.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

import { build } from 'esbuild';

import { TARGET, buildModule, builds, root, run } from './cargo.js';
import { generate } from './generate.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
if (process.argv.includes('--if-missing') && existsSync('dist/fulcrum2d.js')) process.exit();

/** @type {(path: string, ...args: string[]) => Promise<string>} */
const tool = (path, ...args) => run(process.execPath, [resolve('node_modules', path), ...args]);

async function buildEngine() {
  await buildModule('fulcrum2d-c', 'js');
  const [built, compact] = ['fulcrum2d_c.wasm', 'fulcrum2d.wasm'].map((name) => join(builds, TARGET, 'js', name));
  // Binaryen only writes it anew, which saves a twelfth. Its optimizing passes save 1% more, and make a step slower.
  await tool(
    'binaryen/bin/wasm-opt',
    '--quiet',
    '--enable-simd',
    '--enable-bulk-memory',
    '--enable-sign-ext',
    '--enable-nontrapping-float-to-int',
    built,
    '-o',
    compact,
  );
  const packed = gzipSync(readFileSync(compact), { level: 9 }).toString('base64');
  writeFileSync('src/generated/module.ts', `/** @internal */\nexport const PACKED = '${packed}' as string;\n`);
}

async function buildClasses() {
  const catalog = await run('cargo', ['run', '--locked', '--quiet', '-p', 'fulcrum2d-c', '--', '--json']);
  for (const [name, text] of Object.entries(generate(catalog))) writeFileSync(`src/generated/${name}`, text);
}

mkdirSync('src/generated', { recursive: true });
await Promise.all([buildEngine(), buildClasses()]);

rmSync('dist', { recursive: true, force: true });
const banner = { js: '/*! fulcrum2d, MIT or Apache-2.0. It holds a part of fflate, (c) Arjun Barrett, MIT. */' };
const shared = { entryPoints: ['src/index.ts'], bundle: true, target: 'es2022', banner };
await Promise.all([
  build({ ...shared, format: 'esm', outfile: 'dist/fulcrum2d.js' }),
  build({ ...shared, format: 'cjs', outfile: 'dist/fulcrum2d.cjs' }),
  build({ ...shared, format: 'iife', globalName: 'Fulcrum', minify: true, outfile: 'dist/fulcrum2d.script.js' }),
  tool('typescript/bin/tsc', '-p', resolve('src'), '--noEmit', 'false'),
]);
// TypeScript takes the kind of module from the nearest manifest.
cpSync('dist/types', 'dist/types-cjs', { recursive: true });
writeFileSync('dist/types-cjs/package.json', '{ "type": "commonjs" }\n');
for (const license of ['LICENSE-MIT', 'LICENSE-APACHE']) cpSync(join(root, license), join('dist', license));

cpSync(join(root, 'docs/javascript.md'), 'dist/manual.md');

const kilobytes = gzipSync(readFileSync('dist/fulcrum2d.script.js'), { level: 9 }).length / 1000;
console.error(`Built dist/. With the engine in it, the script is ${kilobytes.toFixed(0)} KB gzipped.`);
