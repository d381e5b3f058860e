import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Snapshot, World } from 'fulcrum2d';

import { crate, level, run } from './support.js';

function heap() {
  const { world } = level();
  const boxes = Array.from({ length: 20 }, (_, i) => crate(world, 0.3 * (i % 4), 1 + i, { userData: { i }, tag: i }));
  run(world, 30);
  return { world, boxes };
}

test('a restored world goes on with the same bits and the same objects, whatever came between', () => {
  const { world, boxes } = heap();
  let snapshot;
  for (let round = 0; round < 5; round++) {
    snapshot = world.snapshot(snapshot);
    const upset = () => {
      boxes.slice(round, 3 * round).forEach((box) => box.remove());
      const added = Array.from({ length: 2 * round + 1 }, (_, i) => crate(world, 9, 1 + i, { userData: 'new' }));
      run(world, 20);
      return { added, hash: world.stateHash() };
    };
    const { added, hash } = upset();
    world.restore(snapshot);
    assert(added.every((body) => !body.exists));
    assert.equal(upset().hash, hash);
    world.restore(snapshot);
    assert(world.bodies.slice(1).every((body, i) => body === boxes[i] && body.userData.i === i));
    run(world, 5);
  }
});

test('a copy, and a world that takes a snapshot of another, have objects of their own with the same user data', () => {
  const { world, boxes } = heap();
  const taker = new World();
  taker.restore(world.snapshot());
  const others = [world.clone(), taker];
  run(world, 30);
  for (const other of others) {
    const own = other.body(boxes[3].id);
    assert(own.world === other && own.userData === boxes[3].userData);
    run(other, 30);
    assert.equal(other.stateHash(), world.stateHash());
  }
});

test('bytes keep ids and tags, and leave a world its own objects', () => {
  const { world, boxes } = heap();
  const bytes = world.snapshot().toBytes();
  const padded = new Uint8Array([1, 2, 3, ...bytes]);
  for (const given of [bytes.buffer, padded.subarray(3), Buffer.from(bytes)]) {
    const other = new World();
    other.restore(Snapshot.fromBytes(given));
    assert.equal(other.body(boxes[7].id).tag, 7n);
  }
  boxes[7].remove();
  const heir = crate(world, 9, 9);
  world.restore(Snapshot.fromBytes(bytes));
  assert(!heir.exists && world.bodies.slice(1).every((body, i) => body === boxes[i]));
});
