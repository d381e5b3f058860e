// Ground is one outline, which each blast carves. What is cut loose falls.
import { type Point, type Vec2, World } from 'fulcrum2d';

import { type Stage, between, play } from '../stage.js';

export function start(stage: Stage): void {
  const world = new World();
  const hills = Array.from({ length: 301 }, (_, i): Point => {
    const x = 15 - 0.1 * i;
    return [x, 5 + 1.6 * Math.sin(0.45 * x) + 0.5 * Math.sin(1.3 * x)];
  });
  world.createBody({ type: 'static', shape: { polygon: [[-15, -3], [15, -3], ...hills] }, friction: 0.8 });
  for (let i = 0; i < 40; i++) {
    world.createBody({
      position: [0.6 * i - 12, between(8, 12)],
      shape: i % 3 ? { box: [0.5, 0.5] } : { circle: 0.25 },
    });
  }
  const renderer = play(stage, world, { view: { min: { x: -15.5, y: -3.5 }, max: { x: 15.5, y: 12 } } });

  let craters = 0;
  function dig(position: Vec2, radius: number): void {
    if (world.cutAll({ shape: { circle: radius }, position, fallBelow: 40, dust: 0.1 }).length > 0) craters++;
    stage.say(`Click or tap to blast, and drag to dig. Craters: ${String(craters)}.`);
  }
  stage.canvas.addEventListener('pointerdown', (event) => {
    const center = renderer.toWorld(event);
    dig(center, 1.3);
    world.explode({ center, radius: 4, impulse: 3, maxSpeed: 12, blocked: true });
  });
  stage.canvas.addEventListener('pointermove', (event) => {
    if (event.buttons) dig(renderer.toWorld(event), 0.5);
  });
  stage.say('Click or tap to blast, and drag to dig.');
}
