import { Box, Circle, Polygon, RevoluteJoint, World } from 'planck';

const vec = ([x, y]) => ({ x, y });

function shape({ radius, size, center, points }) {
  if (size) return new Box(size[0] / 2, size[1] / 2, vec(center), 0);
  return points ? new Polygon(points.map(vec)) : new Circle(radius);
}

export function start({ gravity, sleep }) {
  const world = new World({ gravity: vec(gravity), allowSleep: sleep });
  return {
    create({ type, position, angle, velocity, spin, awake, density, friction, restitution, ghost, shapes }) {
      const body = world.createBody({
        type,
        position: vec(position),
        angle,
        linearVelocity: vec(velocity),
        angularVelocity: spin,
        awake,
      });
      for (const it of shapes)
        body.createFixture(shape(it), { density, friction, restitution, filterMaskBits: ghost ? 0 : 0xffff });
      return body;
    },
    join(bodyA, bodyB, { anchors, motor }) {
      const [localAnchorA, localAnchorB] = anchors.map(vec);
      const driven = motor && { enableMotor: true, motorSpeed: motor[0], maxMotorTorque: motor[1] };
      world.createJoint(new RevoluteJoint({ bodyA, bodyB, localAnchorA, localAnchorB, referenceAngle: 0, ...driven }));
    },
    step: () => world.step(1 / 60, 8, 3),
    read(bodies, poses) {
      for (let index = 0; index < bodies.length; index++) {
        const { x, y } = bodies[index].getPosition();
        poses[3 * index] = x;
        poses[3 * index + 1] = y;
        poses[3 * index + 2] = bodies[index].getAngle();
      }
    },
  };
}
