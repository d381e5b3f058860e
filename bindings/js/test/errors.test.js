import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Body, Character, Collider, FulcrumError, Joint, Outline, Shape, Snapshot, World } from 'fulcrum2d';

import { crate, level, near, refused, run } from './support.js';

test('a mistake is an exception that names its cause and its place, and the world goes on as if it had not been', () => {
  const [{ world, ground }, { world: twin }] = [level(), level()];
  const [box, gone] = [world, twin].map((it) => [crate(it, 0, 3), crate(it, 0, 9)])[0];
  [gone, twin.body(gone.id)].forEach((body) => body.remove());
  const cases = [
    [
      () => world.createBody({ isStatic: true }),
      /world.createBody: `options` has no key `isStatic`; its keys are type, position/,
    ],
    [
      () => world.createBody({ type: 'Static' }),
      /`options.type` must be one of "static", "kinematic", "dynamic", and is "Static"/,
    ],
    [() => world.createBody({ position: { x: 1 } }), /`options.position` must be { x, y }/],
    [() => world.createBody({ friction: 1 }), /`friction` needs a `shape`/],
    [() => world.createBody({ shape: { circle: -1 } }), /Shape.circle: .*radius/],
    [() => world.createBody({ shape: { box: 2 } }), /`shape.box` must be an array of 2, and is 2/],
    [() => world.createBody({ shape: { rectangle: [1, 1] } }), /one of the keys circle, box/],
    [() => crate(world, 0, 0, { colliders: [{ shape: { circle: 1 }, friction: -1 }] }), /friction/],
    [() => crate(world, 0, 0, { area: { wind: {} } }), /`options.area.wind` needs `velocity`/],
    [() => Shape.convex([[0, 0], [1, 0], null]), /`points\[2\]` must be/],
    [() => (box.velocity = { x: NaN, y: 0 }), /body.velocity: .*velocity/],
    [() => (box.spin = '3'), /`spin` must be a number, and is "3"/],
    [() => (world.substeps = 2.5), /whole number/],
    [() => world.step(-1), /world.step/],
    [() => world.step('1'), /`seconds` must be a number/],
    [() => world.createJoint({ bodyA: box }), /needs `bodyB`/],
    [() => world.createJoint({ bodyA: box, bodyB: ground.colliders[0] }), /`options.bodyB` must be a body/],
    [() => world.readPoses([box], new Float32Array(2)), /at least 3/],
    [() => world.on('collisionStart', () => {}), /no event "collisionStart"; there are .*contactBegin/],
    [() => new World({ pixelsPerMeter: 0 }), /pixelsPerMeter/],
    [() => gone.position, /body.position: /, 'staleId'],
    [() => world.readPoses([box, gone]), /world.readPoses: /, 'staleId'],
    [() => world.createJoint({ bodyA: box, bodyB: twin.bodies[0] }), /another world/, 'staleId'],
    [() => Snapshot.fromBytes(world.snapshot().toBytes().slice(0, -1)), /Snapshot.fromBytes: /, 'badSnapshot'],
  ];
  for (const [action, message, code = 'invalidValue'] of cases) refused(action, code, message);
  for (const it of [world, twin]) {
    crate(it, 0.3, 6, { colliders: [{ shape: { circle: 0.6 } }] });
    run(it, 120);
  }
  assert.equal(world.stateHash(), twin.stateHash());
});

test('what a hook, a filter or a listener throws comes out of the call, and the world goes on', () => {
  const { world } = level({}, { hooked: true });
  const box = crate(world, 0, 0.5, { canSleep: false });
  const fail = () => assert.fail('mine');
  world.hook = fail;
  assert.throws(() => world.step(), /mine/);
  for (const hook of [() => box.position, () => world.step(), () => box.remove()]) {
    world.hook = hook;
    refused(() => world.step(), 'busy', /./);
  }
  world.hook = (contact) => (contact.friction = 'high');
  refused(() => world.step(), 'invalidValue', /`contact.friction` must be a number/);
  world.hook = null;
  assert.throws(() => world.overlapPoint([0, 0.5], { accepts: fail }), /mine/);
  const stop = world.on('afterStep', fail);
  assert.throws(() => world.step(), /mine/);
  stop();
  run(world, 30);
  near(box.position.y, 0.5, 0.01);
});

test('a world that is destroyed says so', () => {
  const world = new World();
  const box = crate(world, 0, 0);
  world.destroy();
  world.destroy();
  crate(new World(), 0, 0);
  assert(!box.exists);
  refused(() => world.step(), 'staleId', /destroyed/);
  refused(() => box.position, 'staleId', /destroyed/);
});

test('every call of every class, given odd arguments, returns or throws a FulcrumError that is not internal', () => {
  let seed = 1;
  const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
  const members = (prototype) =>
    [Object.prototype, Function.prototype].includes(prototype)
      ? []
      : [...Object.entries(Object.getOwnPropertyDescriptors(prototype)), ...members(Object.getPrototypeOf(prototype))];
  let calls = 0;
  for (let round = 0; round < 60; round++) {
    const { world, ground } = level();
    const body = crate(world, 0, 1);
    const ring = [
      [0, 0],
      [3, 0],
      [1, 1],
      [0, 3],
    ];
    const objects = new Map([
      [World, world],
      [Collider, body.colliders[0]],
      [Joint, world.createJoint({ bodyA: ground, bodyB: body })],
      [Character, crate(world, 3, 1, { type: 'kinematic' }).createCharacter()],
      [Body, body],
      [Shape, Shape.circle(1)],
      [Outline, Outline.from([ring])],
      [Snapshot, world.snapshot()],
    ]);
    const odd = [
      undefined,
      null,
      NaN,
      Infinity,
      -1,
      0,
      0.5,
      3,
      1e30,
      5n,
      'x',
      true,
      {},
      [],
      [1, 2],
      [1e20, 0],
      ring,
      [ring],
      [body],
    ];
    odd.push({ x: 0, y: 1 }, { position: [0, 1] }, { circle: 1 }, { colliders: 3 }, { anchor: 1 }, ...objects.values());
    for (const [type, object] of objects) {
      for (const [target, holder] of [
        [object, type.prototype],
        [type, type],
      ]) {
        for (const [name, { value, get, set }] of members(holder)) {
          if (/^(_|constructor|destroy|remove)/.test(name)) continue;
          for (const action of [value, get, set].filter((it) => typeof it === 'function')) {
            const args = [pick(odd), pick(odd), pick(odd)];
            try {
              calls++;
              action.apply(target, args);
            } catch (error) {
              assert(
                error instanceof FulcrumError && error.code !== 'internal',
                `${type.name}.${name}: ${error.stack}`,
              );
            }
          }
        }
      }
    }
    world.step();
  }
  assert(calls > 15000);
});
