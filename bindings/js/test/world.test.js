import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Outline, Runner, Shape, World } from 'fulcrum2d';

import { crate, level, near, record, run } from './support.js';

test('with pixelsPerMeter, things fall toward y and characters walk toward x, as on a screen', () => {
  for (const meter of [10, 32, 100, 400]) {
    const world = new World({ pixelsPerMeter: meter });
    world.createBody({ type: 'static', position: [0, 11 * meter], shape: { box: [40 * meter, 2 * meter] } });
    const ball = world.createBody({ position: [-5 * meter, 0], shape: { circle: meter / 2 } });
    const hero = world.createBody({ type: 'kinematic', position: [0, 9.5 * meter], shape: { box: [meter, meter] } });
    hero.createCharacter().walk(2 * meter);
    run(world, 60);
    near(ball.position.y / meter, 5, 0.03);
    near(hero.position.x / meter, 2, 0.01);
    assert(hero.character.grounded && hero.character.walkSpeed === 2 * meter && world.characters[0] === hero.character);
    hero.character.jump(5 * meter);
    run(world, 30);
    near(hero.position.y / meter, 9.5 - 1.25, 0.06);
    run(world, 120);
    near(ball.position.y / meter, 9.5, 0.01);
    assert(world.clone().yDown && ball.character === null);
  }
});

test('each property that can be set reads back, and an optional one can be unset', () => {
  const { world, ground } = level();
  const body = crate(world, 0, 5);
  const joint = world.createJoint({ bodyA: ground, bodyB: body });
  const character = crate(world, 9, 5, { type: 'kinematic' }).createCharacter();
  const cases = [
    [world, { gravity: { x: 1, y: 2 }, hitSpeed: 3, substeps: 8, allowsSleep: false }],
    [
      body,
      { position: { x: 1, y: 2 }, angle: 0, velocity: { x: 3, y: 4 }, spin: 2, maxSpeed: 50, tag: 2n ** 64n - 1n },
    ],
    [
      body,
      { maxSpeed: null, fixedX: true, fixedRotation: true, continuous: false, gravityScale: 0.5, type: 'kinematic' },
    ],
    [body.colliders[0], { friction: 0.25, sensor: true, oneWay: { x: 0, y: 1 }, frictionMixing: 'min', tag: 7n }],
    [body.colliders[0], { oneWay: null, filter: { category: 2n, mask: 1n << 63n, group: -4 } }],
    [
      joint,
      { limits: { lower: -1, upper: 1 }, motor: { speed: 2, maxEffort: 8 }, breakForce: 64, collideConnected: true },
    ],
    [joint, { limits: null, spring: { hertz: 2, dampingRatio: 0.5 }, enabled: false }],
    [character, { stepHeight: 0.5, knockBack: true, pushForce: 16 }],
  ];
  for (const [object, values] of cases) {
    Object.assign(object, values);
    for (const [key, value] of Object.entries(values)) assert.deepEqual(object[key], value, key);
  }
  assert.equal(body.colliders[0].friction, 0.25);
});

test('what an option object leaves out gets its default, at any depth', () => {
  const [collider] = crate(new World(), 0, 0, {
    area: { water: { drag: 5 } },
    filter: { mask: ~2 },
    density: undefined,
  }).colliders;
  assert.deepEqual(collider.area.water, { density: 2, drag: 5, formDrag: 1, flow: { x: 0, y: 0 } });
  assert.deepEqual(collider.filter, { category: 1n, mask: 2n ** 64n - 3n, group: 0 });
  assert.equal(collider.density, 1);
  collider.area = { wind: { velocity: [3, 0] } };
  assert.equal(collider.area.water, null);
});

test('each kind of joint is made, read back and set again as it was', () => {
  const { world, ground } = level();
  const hinge = (x) => world.createJoint({ bodyA: ground, bodyB: crate(world, x, 20) });
  const [jointA, jointB] = [hinge(-10), hinge(-20)];
  const kinds = {
    ...Object.fromEntries(
      ['revolute', 'prismatic', 'pinSlot', 'wheel', 'distance', 'weld', 'ignore'].map((kind) => [kind, {}]),
    ),
    motor: { maxForce: 100, maxTorque: 10 },
    friction: { maxForce: 1 },
    drag: { target: [1, 1] },
    pulley: { groundA: [0, 30], groundB: [5, 30] },
    gear: { jointA, jointB, bodyA: jointA.bodyB, bodyB: jointB.bodyB, ratio: 2 },
  };
  Object.entries(kinds).forEach(([kind, options], index) => {
    const joint = world.createJoint({
      kind,
      bodyA: ground,
      bodyB: crate(world, 2 * index, 5),
      userData: kind,
      ...options,
    });
    const { def } = joint;
    joint.set({});
    assert.deepEqual([joint.kind, joint.userData, joint.def], [kind, kind, def]);
  });
  jointA.set({ anchor: [-10, 23] });
  assert.deepEqual([jointA.worldAnchorA, jointA.worldAnchorB], Array(2).fill({ x: -10, y: 23 }));
  run(world, 10);
});

test('plain data and Shape objects describe the same shapes', () => {
  const ell = [
    [0, 0],
    [2, 0],
    [2, 1],
    [1, 1],
    [1, 2],
    [0, 2],
  ];
  const square = (half) => [
    [-half, -half],
    [half, -half],
    [half, half],
    [-half, half],
  ];
  const world = new World();
  const cases = [
    [{ circle: 2 }, 4 * Math.PI],
    [{ box: [2, 3] }, 6],
    [{ capsule: [[0, 0], { x: 2, y: 0 }, 1] }, 4 + Math.PI],
    [{ convex: square(1) }, 4],
    [{ polygon: ell }, 3],
    [{ outline: [square(2), square(1)] }, 12],
    [Shape.outline(Outline.from([square(2)]).difference([square(1)])), 12],
    [Shape.rectangle(1, 1).scaled([2, 4]).placed([5, 0], 1), 8],
  ];
  for (const [shape, area] of cases) near(world.createBody({ shape }).mass, area, 1e-4);
  const both = world.createBody({
    density: 2,
    colliders: [{ shape: { box: [1, 1] } }, { shape: { box: [1, 1] }, density: 5 }],
  });
  near(both.mass, 7);
  assert(Shape.polyline(ell, { closed: true }).closed);
});

test('events name the same objects, with their user data, also after they are removed and replaced', () => {
  const { world, ground } = level();
  const [begun, ended, hits, entered] = ['contactBegin', 'contactEnd', 'hit', 'sensorEnter'].map((name) =>
    record(world, name),
  );
  const gate = crate(world, 0, 3, { type: 'static', sensor: true });
  const data = { name: 'crate' };
  const box = crate(world, 0, 5, { userData: data });
  run(world, 90);
  assert.deepEqual([begun.length, ended.length, hits.length], [1, 0, 1]);
  assert(entered[0].bodyA === gate && entered[0].bodyB.userData === data);
  assert([hits[0].bodyA, hits[0].bodyB].includes(ground));
  near(hits[0].approachSpeed, Math.sqrt(2 * 10 * 4.5), 0.2);
  box.remove();
  for (let round = 0; round < 3; round++) crate(world, 50, 50).remove();
  const heir = crate(world, 50, 50);
  world.step();
  assert([ended[0].bodyA, ended[0].bodyB].includes(box));
  assert(!box.exists && box.userData === data && heir.exists && heir.userData === undefined);
  assert(world.body(heir.id) === heir && world.body(box.id) === null && world.bodies.includes(heir));
});

test('a listener may change the world and its listeners', () => {
  const { world } = level();
  const boxes = [0, 2, 4].map((x) => crate(world, x, 1));
  let first = 0;
  const stop = world.on('contactBegin', () => (first++, stop()));
  world.on('contactBegin', ({ bodyA, bodyB }) => (bodyA.type === 'dynamic' ? bodyA : bodyB).remove());
  run(world, 60);
  assert(first === 1 && boxes.every((box) => !box.exists));
});

test('a hook and a filter of a query decide', () => {
  const { world, ground } = level({}, { hooked: true });
  const [ghost, solid] = [crate(world, 0, 1, { userData: 'ghost' }), crate(world, 3, 1)];
  world.hook = (contact) => (contact.enabled = ![contact.bodyA.userData, contact.bodyB.userData].includes('ghost'));
  run(world, 90);
  assert(ghost.position.y < -5);
  near(solid.position.y, 0.5, 0.01);
  assert.equal(world.castRay([3, 9], [0, -20]).body, solid);
  assert.equal(world.castRay([3, 9], [0, -20], { exclude: [solid] }).body, ground);
  const accepts = ({ body }) => world.overlapPoint(body.position, { accepts: () => true }).length > 0 && body !== solid;
  assert.equal(world.castRay([3, 9], [0, -20], { accepts }).body, ground);
  assert.equal(world.castRay([3, 9], [0, 1]), null);
});

test('the pieces of a body that is cut or breaks get its user data, and its shape is a new object', () => {
  const { world } = level();
  const cuts = record(world, 'cut');
  const plank = world.createBody({ position: [9, 0.5], shape: { box: [4, 1] }, userData: 'wood' });
  const [collider] = plank.colliders;
  const whole = collider.shape;
  assert.equal(collider.shape, whole);
  const { pieces } = plank.cut({ shape: { circle: 1 }, position: plank.position });
  assert.deepEqual(
    pieces.map(({ body }) => body.userData),
    ['wood'],
  );
  assert.notEqual(collider.shape, whole);
  crate(world, 0, 6, { breakable: { impulse: 1, shatter: { shards: 5 } }, userData: 'glass' });
  run(world, 90);
  assert.equal(cuts[0].body, plank);
  assert(world.bodies.filter((body) => body.userData === 'glass').length >= 5);
});

test('poses and velocities go in bulk, for lists of any length', () => {
  for (const count of [0, 1, 4000, 4100, 20000]) {
    const world = new World();
    const bodies = Array.from({ length: count }, () => world.createBody());
    const given = Float32Array.from({ length: 3 * count }, (_, index) => (index % 3 === 2 ? 0 : index));
    world.writePoses(bodies, given);
    world.writeVelocities(bodies, given);
    assert.deepEqual([world.readPoses(bodies), world.readVelocities(bodies)], [given, given]);
  }
  const world = new World({ gravity: [0, 0] });
  const box = crate(world, 0, 0, { velocity: [60, 0], spin: 6 });
  world.step();
  world
    .readPoses([box], new Float32Array(3), 0.25)
    .forEach((value, index) => near(value, [0.25, 0, 0.025][index], 1e-4));
});

test('a runner gives the same steps at any frame rate, and smooth motion between them', () => {
  for (const rate of [24, 30, 60, 75, 144]) {
    const world = new World({ gravity: [0, 0] });
    const box = crate(world, 0, 0, { velocity: [1, 0] });
    let shown;
    const runner = new Runner(world, { render: (share) => (shown = box.interpolatedPose(share).position.x) });
    for (let frame = 1; frame <= rate; frame++) {
      runner.advance(1 / rate);
      if (frame > 3) near(shown, frame / rate - 1 / 60);
    }
    const steps = record(world, 'afterStep');
    runner.advance(1000);
    assert.equal(steps.length, 5);
  }
});

test('a runner runs by itself under Node, until it is stopped', async () => {
  const world = new World();
  const runner = new Runner(world).start();
  await new Promise((done) => world.on('afterStep', () => (runner.stop(), done())));
  assert(!runner.running);
});
