// Matter is tuned for pixels, and has neither motors nor kinematic bodies. A static body that is turned stands for both.
import Matter from 'matter-js';

const { Bodies, Body, Composite, Constraint, Engine, Sleeping, Vector, Vertices } = Matter;
const PIXELS = 50;
const vec = ([x, y]) => ({ x: PIXELS * x, y: PIXELS * y });

function part({ radius, size, center, points }, options) {
  if (radius) return Bodies.circle(0, 0, PIXELS * radius, options);
  if (size) return Bodies.rectangle(...[...center, ...size].map((length) => PIXELS * length), options);
  return Body.create({ ...options, position: Vertices.centre(points.map(vec)), vertices: points.map(vec) });
}

export function start({ gravity, sleep }) {
  // Its time is in milliseconds, and its speeds are for a sixtieth of a second.
  const engine = Engine.create({ gravity: { ...vec(gravity), scale: 1e-6 }, enableSleeping: sleep });
  const spins = new Map();
  return {
    create({ type, position, angle, velocity, spin, awake, density, friction, restitution, ghost, shapes }) {
      const options = { density: density / PIXELS ** 2, friction, restitution, frictionAir: 0 };
      const parts = shapes.map((shape) => part(shape, options));
      const body = parts.length === 1 ? parts[0] : Body.create({ ...options, parts });
      if (ghost) body.collisionFilter.mask = 0;
      Body.rotate(body, angle, { x: 0, y: 0 });
      Body.translate(body, vec(position));
      Body.setVelocity(body, Vector.div(vec(velocity), 60));
      Body.setAngularVelocity(body, spin / 60);
      if (type !== 'dynamic') Body.setStatic(body, true);
      if (type === 'kinematic') spins.set(body, spin);
      Sleeping.set(body, !awake);
      Composite.add(engine.world, body);
      return Object.assign(body, { origin: vec(position) });
    },
    join(bodyA, bodyB, { anchors, motor }) {
      if (motor) {
        Body.setStatic(bodyB, true);
        spins.set(bodyB, motor[0]);
        return;
      }
      const [pointA, pointB] = [bodyA, bodyB].map(({ origin, position, angle }, index) =>
        Vector.add(Vector.sub(origin, position), Vector.rotate(vec(anchors[index]), angle)),
      );
      Composite.add(engine.world, Constraint.create({ bodyA, bodyB, pointA, pointB, length: 0, stiffness: 1 }));
    },
    step() {
      for (const [body, spin] of spins) Body.rotate(body, spin / 60, undefined, true);
      Engine.update(engine, 1000 / 60);
    },
    read(bodies, poses) {
      for (let index = 0; index < bodies.length; index++) {
        poses[3 * index] = bodies[index].position.x / PIXELS;
        poses[3 * index + 1] = bodies[index].position.y / PIXELS;
        poses[3 * index + 2] = bodies[index].angle;
      }
    },
  };
}
