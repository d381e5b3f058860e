// A static plank is turned about a point above it, along its true arc, and so carries and sweeps what lies on it.
import { World } from 'fulcrum2d';

import { type Stage, between, play } from '../stage.js';

export function start(stage: Stage): void {
  const world = new World();
  const peg = world.createBody({ type: 'static', position: [0, 4.5], shape: { circle: 0.2 }, sensor: true });
  const plank = world.createBody({ type: 'static', shape: { box: [9, 0.5] }, friction: 0.7 });
  const renderer = play(stage, world, { view: { min: { x: -7.5, y: -3 }, max: { x: 7.5, y: 10 } } });

  let [wanted, steps] = [0, 0];
  const aim = (event: PointerEvent): void => {
    const { x, y } = renderer.toWorld(event);
    if (event.buttons) wanted = Math.max(-1.5, Math.min(1.5, Math.atan2(x, peg.position.y - y)));
  };
  stage.canvas.addEventListener('pointerdown', aim);
  stage.canvas.addEventListener('pointermove', aim);

  world.on('beforeStep', (seconds) => {
    plank.turnAbout(peg.position, Math.max(-1.5, Math.min(1.5, 5 * (wanted - plank.angle))) * seconds);
    if (steps++ % 20 === 0 && world.bodyCount < 80) {
      const shape = Math.random() < 0.3 ? { circle: 0.35 } : ({ box: [0.8, 0.8] } as const);
      world.createBody({ position: [between(-3, 3), 9], angle: between(0, 1), shape, rollingResistance: 0.03 });
    }
    stage.say(`Drag to swing the plank about its peg. It is at ${((plank.angle * 180) / Math.PI).toFixed(0)}°.`);
  });
}
