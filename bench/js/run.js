// Runs one scene in one engine, in a process of its own, and prints its times as JSON.
import { readFileSync } from 'node:fs';

const [name, budget] = process.argv.slice(2);
const { start } = await import(`./engines/${name}.js`);
const scene = JSON.parse(readFileSync(0, 'utf8'));

/** Whether a position is outside the container, or under the floor. A bound that a region lacks is null or missing. */
function hasEscaped(x, y) {
  const { floor, left, right, radius } = scene.region;
  return !(
    y >= (floor ?? -Infinity) &&
    x >= (left ?? -Infinity) &&
    x <= (right ?? Infinity) &&
    Math.hypot(x, y) <= (radius ?? Infinity)
  );
}

/** Plays the scene to its end, or until its steps have taken so many milliseconds. */
function play(limit) {
  const engine = start(scene);
  const [bodies, moving] = [[], []];
  const poses = new Float32Array(3 * scene.steps.flat().length);
  let [stepping, reading] = [0, 0];
  for (const [index, actions] of scene.steps.entries()) {
    const began = performance.now();
    for (const { body, hinge } of actions) {
      if (hinge) engine.join(...hinge.bodies.map((index) => bodies[index]), hinge);
      else bodies.push(engine.create(body));
      if (body?.type === 'dynamic') moving.push(bodies.at(-1));
    }
    engine.step();
    const stepped = performance.now();
    engine.read(moving, poses);
    if (index === 0) continue;
    stepping += stepped - began;
    reading += performance.now() - stepped;
    if (stepping > limit) break;
  }
  const escaped = moving.filter((_, index) => hasEscaped(poses[3 * index], poses[3 * index + 1])).length;
  const [step, read] = [stepping, reading].map((time) => time / (scene.steps.length - 1));
  return { step, frame: step + read, escaped, isCutShort: stepping > limit };
}

// The compilers get a second to optimize.
for (const end = performance.now() + 1000; performance.now() < end;) play(end - performance.now());
console.log(JSON.stringify(play(Number(budget) * (scene.steps.length - 1))));
process.exit();
