import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { getHeapSpaceStatistics } from 'node:v8';

import { Shape, World, memorySize } from 'fulcrum2d';

import { crate, level, run } from './support.js';

/** The engine's memory and JavaScript's must be after the last tenth of some work much as they were after the first two. */
async function staysLevel(tenth) {
  const sizes = [];
  for (let round = 0; round < 10; round++) {
    await tenth();
    globalThis.gc();
    sizes.push(memorySize() + process.memoryUsage().heapUsed);
  }
  assert(sizes[9] - sizes[1] < 1 << 20, `memory went ${sizes.join(', ')}`);
}

for (const hasSteps of [true, false]) {
  test(`memory is level over 100,000 bodies, with ${hasSteps ? '' : 'no '}steps between them and no pause`, async () => {
    const { world } = level();
    world.on('contactEnd', () => {});
    await staysLevel(() => {
      for (let batch = 0; batch < 100; batch++) {
        const boxes = Array.from({ length: 100 }, (_, i) => crate(world, i - 50, 0.5, { userData: [i] }));
        if (hasSteps) world.step();
        for (const box of boxes) box.remove();
      }
    });
  });
}

test('memory is level over 1,000 worlds with their shapes and snapshots, none of them freed by hand', async () => {
  await staysLevel(async () => {
    for (let count = 0; count < 100; count++) {
      const { world } = level();
      for (let i = 0; i < 30; i++) world.createBody({ position: [i, 1], shape: Shape.circle(0.6), userData: world });
      world.on('hit', () => world);
      run(world, 2);
      world.snapshot();
    }
    globalThis.gc();
    await turn();
    await turn();
  });
});

test('a frame of a step and of reading poses makes no garbage', () => {
  const world = new World({ sleep: false });
  const boxes = Array.from({ length: 10 }, (_, i) => crate(world, 2 * i, 0, { gravityScale: 0 }));
  const poses = new Float32Array(3 * boxes.length);
  world.on('hit', () => {});
  const young = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_used_size;
  const bytesPerFrame = () => {
    globalThis.gc();
    const before = young();
    for (let frame = 0; frame < 1000; frame++) {
      world.step();
      world.readPoses(boxes, poses, 0.5);
    }
    return (young() - before) / 1000;
  };
  // The interpreter puts each float in a box, so this holds once the code is optimized. The measure itself takes 3 KB or so.
  const rounds = Array.from({ length: 60 }, bytesPerFrame).filter((bytes) => bytes >= 0);
  assert(Math.min(...rounds) < 8, `bytes per frame: ${rounds.join(', ')}`);
});
