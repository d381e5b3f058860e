// Does what a user does: installs the packed tarball elsewhere, and runs the manual's programs and the frozen one with it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { build, createServer, preview } from 'vite';

import { root } from '../build/cargo.js';
import { launch, pointer, visit } from './browser.js';

const home = join(root, 'bindings/js');
const project = mkdtempSync(join(tmpdir(), 'fulcrum-'));
const write = (name, text) => writeFileSync(join(project, name), text);
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: project, stdio: ['ignore', 'inherit', 'inherit'] });
const manual = readFileSync(join(root, 'docs/javascript.md'), 'utf8');
const [firstScene, tour] = [...manual.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);

/** A world's hash after a second of a ball's bouncing. */
const HASH = `(({ World }) => {
  const world = new World();
  world.createBody({ type: 'static', shape: { box: [9, 1] } });
  world.createBody({ position: [0, 2], spin: 3, shape: { circle: 0.5 }, restitution: 0.5 });
  for (let step = 0; step < 60; step++) world.step();
  return String(world.stateHash());
})`;

function underNode() {
  write('package.json', '{ "private": true, "type": "module" }');
  run('npm', 'pack', '--silent', '--ignore-scripts', home);
  const { name, version } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'));
  run('npm', 'install', '--silent', '--offline', `./${name}-${version}.tgz`);
  cpSync(join(root, 'compat/v2/program.mts'), join(project, 'program.mts'));
  write('common.cts', readFileSync(join(project, 'program.mts')));
  write('tour.mts', tour);
  const strictly = ['--strict', '--exactOptionalPropertyTypes', '--noUncheckedIndexedAccess', '--target', 'es2022'];
  const tsc = (...args) => run(process.execPath, join(home, 'node_modules/typescript/bin/tsc'), ...strictly, ...args);
  tsc('--lib', 'es2022', '--module', 'node16', 'program.mts', 'common.cts', 'tour.mts');
  for (const program of ['program.mjs', 'common.cjs', 'tour.mjs']) run(process.execPath, program);
  write('typed.ts', firstScene.replace("('canvas')", "('canvas')!"));
  tsc('--module', 'preserve', '--noEmit', 'typed.ts');
  return execFileSync(process.execPath, ['-p', `${HASH}(require('fulcrum2d'))`], {
    cwd: project,
    encoding: 'utf8',
  }).trim();
}

/** The first scene's ball must land, and follow the mouse. A worker must get the hash that Node did. */
async function play(page, hash) {
  const isBallAt = (x, y) =>
    page.waitForFunction(
      ([x, y]) => {
        const context = globalThis.document.querySelector('canvas').getContext('2d');
        return context.getImageData(x - 8, y - 8, 16, 16).data.every((value, index) => index % 4 > 0 || value > 55);
      },
      [x, y],
    );
  await isBallAt(400, 535);
  await page.waitForTimeout(1000);
  const mouse = await pointer(page, false);
  await mouse.down(0.5, 520 / 600);
  await mouse.move(0.25, 0.25);
  await isBallAt(200, 150);
  assert.equal(await (await page.waitForFunction('globalThis.answer')).jsonValue(), hash);
}

async function inChromium(hash) {
  const page = (scripts) =>
    `<!doctype html><link rel="icon" href="data:,"><canvas width="800" height="600"></canvas>${scripts}`;
  const listen = '.onmessage = ({ data }) => (globalThis.answer = data);';
  write('index.html', page('<script type="module" src="main.js"></script>'));
  write('main.js', `${firstScene}new Worker(new URL('worker.js', import.meta.url), { type: 'module' })${listen}`);
  write('worker.js', `import * as Fulcrum from 'fulcrum2d'; postMessage(${HASH}(Fulcrum));`);

  const script = 'node_modules/fulcrum2d/dist/fulcrum2d.script.js';
  const worker = `${readFileSync(join(project, script), 'utf8')};postMessage(${HASH}(Fulcrum));`;
  const plain = firstScene.replace(/import (.*) from .*/, 'const $1 = Fulcrum;');
  write('plain.js', `${plain}new Worker(URL.createObjectURL(new Blob([${JSON.stringify(worker)}])))${listen}`);
  write('plain.html', page(`<script src="${script}"></script><script src="plain.js"></script>`));

  const config = { root: project, logLevel: 'error' };
  await build(config);
  const [browser, built, served] = [await launch(), await preview(config), await createServer(config)];
  try {
    await served.listen();
    const urls = [built, served].map((server) => server.resolvedUrls.local[0]);
    for (const url of [...urls, pathToFileURL(join(project, 'plain.html')).href])
      await visit(browser, url, {}, (page) => play(page, hash));
  } finally {
    await Promise.all([browser, built, served].map((it) => it.close()));
  }
}

try {
  await inChromium(underNode());
  console.log('The tarball works under Node, and in Chromium through Vite, from a script tag and in workers.');
} finally {
  rmSync(project, { recursive: true });
}
