// Each coastline is one concave collider, exactly as mapped. They are from Natural Earth, which is in the public domain.
import { MouseDrag, type Point, World } from 'fulcrum2d';
import { parse } from 'yaml';

import file from '../../../../examples/hokkaido.scene.yaml?raw';
import { type Stage, between, play } from '../stage.js';

interface Entity {
  color?: string;
  transform: { position: Point };
  colliders?: { polygon?: { points: Point[] } }[];
}

export function start(stage: Stage): void {
  const world = new World();
  world.createBody({
    type: 'static',
    shape: {
      polyline: [
        [-9, 30],
        [-9, 0],
        [9, 0],
        [9, 30],
      ],
    },
  });
  for (const { color, transform, colliders } of (parse(file) as { entities: Entity[] }).entities) {
    const polygon = colliders?.[0].polygon?.points;
    if (polygon)
      world.createBody({ position: transform.position, shape: { polygon }, restitution: 0.3, userData: color });
  }
  for (let i = 0; i < 150; i++) {
    world.createBody({
      position: [between(-5, 5), 16 + 0.3 * i],
      shape: { circle: between(0.06, 0.14) },
      rollingResistance: 0.05,
    });
  }
  const drag = new MouseDrag(
    world,
    play(stage, world, { view: { min: { x: -9.5, y: -0.5 }, max: { x: 9.5, y: 12 } } }),
  );
  world.on('afterStep', () => {
    stage.say(
      drag.bodies.length > 0 ? 'Each coast is one concave collider. Give it a shake.' : 'Drag the islands about.',
    );
  });
}
