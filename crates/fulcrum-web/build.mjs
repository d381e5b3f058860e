// Builds the web player, and puts it in the folder that is given, or else beside the programs that Cargo builds.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';

import { TARGET, buildModule, builds, root } from '../../bindings/js/build/cargo.js';

// Scripts need as much stack as they have on the desktop.
await buildModule('fulcrum-web', 'web', ['-Clink-arg=-zstack-size=8388608']);

const read = (name) => readFileSync(new URL(`page/${name}`, import.meta.url), 'utf8');
// The page is one file, so its modules become one.
const script = ['screen.js', 'sound.js', 'input.js', 'main.js']
  .map(read)
  .join('\n')
  .replace(/^import .*\n|^export /gm, '');
const parts = {
  version: /^version = "(.*)"/m.exec(readFileSync(join(root, 'Cargo.toml'), 'utf8'))[1],
  module: gzipSync(readFileSync(join(builds, TARGET, 'web/fulcrum_web.wasm')), { level: 9 }).toString('base64'),
  script,
};
const page = read('index.html').replace(/{{(version|module|script)}}/g, (_, name) => parts[name]);
for (const folder of process.argv[2]
  ? [resolve(process.argv[2])]
  : ['debug', 'release'].map((name) => join(builds, name))) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'fulcrum-player.html'), page);
  console.log(`Wrote ${join(folder, 'fulcrum-player.html')}`);
}
