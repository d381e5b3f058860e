import assert from 'node:assert/strict';

import { FulcrumError, World } from 'fulcrum2d';

/** A world with wide ground whose top is at y = 0. */
export function level(options, ground) {
  const world = new World(options);
  return {
    world,
    ground: world.createBody({ type: 'static', position: [0, -1], shape: { box: [400, 2] }, ...ground }),
  };
}

export const crate = (world, x, y, options) =>
  world.createBody({ position: { x, y }, shape: { box: [1, 1] }, ...options });

export function run(world, steps) {
  for (let step = 0; step < steps; step++) world.step();
}

export function near(actual, expected, tolerance = 1e-5) {
  assert(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

export function refused(action, code, message) {
  assert.throws(action, (error) => {
    assert(error instanceof FulcrumError, error);
    assert.match(error.message, message);
    assert.equal(error.code, code);
    return true;
  });
}

/** The events of a kind, from now on. */
export function record(world, name) {
  const all = [];
  world.on(name, (event) => all.push(event));
  return all;
}
