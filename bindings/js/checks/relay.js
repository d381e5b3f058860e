// The engine's pinned scenes must give their hashes in each language, and when their snapshots go from one to the next.
// The arguments are three programs: the Rust relay, the C relay, and the C test that builds the pyramid.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { Snapshot, World } from 'fulcrum2d';

const [rust, c, cPyramid] = process.argv.slice(2);
const output = (program, ...args) => execFileSync(program, args.map(String), { encoding: 'utf8' }).trim();

function finish(world, steps) {
  for (let step = 0; step < steps; step++) world.step();
  return world.stateHash().toString(16).padStart(16, '0');
}

const relays = {
  rust: (...args) => output(rust, 'relay', ...args),
  c: (...args) => output(c, ...args),
  js(from, steps, to) {
    const world = new World();
    world.restore(Snapshot.fromBytes(readFileSync(from)));
    const hash = finish(world, steps);
    writeFileSync(to, world.snapshot().toBytes());
    return hash;
  },
};

function pyramid() {
  const world = new World();
  world.createBody({ type: 'static', position: [0, -1], shape: { box: [400, 2] } });
  for (let row = 0; row < 52; row++) {
    for (let i = row; i < 52; i++)
      world.createBody({ position: [i - (row + 52) / 2, 0.5 + row], shape: { box: [1, 1] } });
  }
  world.createBody({ position: [-30, 20], velocity: [40, 0], shape: { circle: 1.5 }, density: 5 });
  return world;
}

const folder = mkdtempSync(join(tmpdir(), 'fulcrum-'));
try {
  const scenes = output(rust, 'pinned', folder)
    .split('\n')
    .map((line) => line.split(' '));
  assert.equal(scenes[0][0], 'pyramid');
  assert.equal(finish(pyramid(), Number(scenes[0][1])), scenes[0][2], 'the pyramid, built in JavaScript');
  assert.equal(output(cPyramid), scenes[0][2], 'the pyramid, built in C');
  for (const [name, steps, pinned] of scenes) {
    // The last route has each language after each other one.
    for (const route of [['c'], ['js'], ['c', 'js', 'rust', 'js', 'c', 'rust']]) {
      const hashes = route.map((language, leg) => {
        const share = Math.floor((steps * (leg + 1)) / route.length) - Math.floor((steps * leg) / route.length);
        return relays[language](join(folder, leg ? 'baton' : name), share, join(folder, 'baton'));
      });
      assert.equal(hashes.at(-1), pinned, `${name}, through ${route.join(', ')}`);
    }
  }
  console.log(`All ${scenes.length} pinned scenes give their hashes in C, in JavaScript, and passed among the three.`);
} finally {
  rmSync(folder, { recursive: true });
}
