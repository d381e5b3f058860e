// Arrows turn into their flight, and weld to what they hit, at any speed.
import { type Body, type Vec2, World } from 'fulcrum2d';

import { type Stage, play } from '../stage.js';

const BOW = { x: -9, y: 2 };

export function start(stage: Stage): void {
  const world = new World();
  const ground = world.createBody({ type: 'static', position: [0, -5], shape: { box: [200, 10] } });
  world.createBody({ type: 'static', position: BOW, shape: { circle: 0.25 }, sensor: true });
  for (const [x, y] of [
    [2, 7],
    [8, 5],
  ]) {
    const target = world.createBody({ position: [x, y], shape: { box: [0.5, 2.5] }, density: 3, linearDamping: 0.2 });
    world.createJoint({ kind: 'distance', bodyA: ground, bodyB: target, anchor: [x, 11], anchorB: [x, y + 1.25] });
  }
  for (let level = 0; level < 4; level++)
    world.createBody({ position: [4.5, 0.5 + level], shape: { box: [1, 1] }, density: 3 });
  const renderer = play(stage, world, { view: { min: { x: -11, y: -1 }, max: { x: 11, y: 12 } } });

  const arrows: Body[] = [];
  function shoot(target: Vec2): void {
    const arrow = world.createBody({
      position: BOW,
      shape: {
        convex: [
          [-0.7, 0],
          [0.5, -0.05],
          [0.7, 0],
          [0.5, 0.05],
        ],
      },
      density: 2,
      tailDrag: { tail: [-0.7, 0], coefficient: 0.8 },
      sticky: {},
      filter: { group: -1 },
      userData: '#f1e3c2',
    });
    arrow.launch(target, 30);
    const oldest = arrows.push(arrow) > 60 && arrows.shift();
    if (oldest && oldest.exists) oldest.remove();
  }
  stage.canvas.addEventListener('pointerdown', (event) => {
    shoot(renderer.toWorld(event));
  });

  let stuck = 0;
  const report = (): void => {
    stage.say(`Click or tap to shoot. Stuck so far: ${String(stuck)}.`);
  };
  world.on('stuck', () => {
    stuck++;
    report();
  });
  report();
}
