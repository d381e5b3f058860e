import { Shape, World } from '../../../bindings/js/dist/fulcrum2d.js';

function shape({ radius, size, center, points }) {
  if (size) return Shape.rectangle(...size).placed(center, 0);
  return points ? { convex: points } : { circle: radius };
}

export function start({ gravity, sleep }) {
  const world = new World({ gravity, sleep });
  return {
    create: ({ shapes, ghost, ...options }) =>
      world.createBody({
        ...options,
        filter: ghost ? { mask: 0 } : {},
        colliders: shapes.map((it) => ({ shape: shape(it) })),
      }),
    join(bodyA, bodyB, { anchors: [anchor, anchorB], motor }) {
      world.createJoint({
        bodyA,
        bodyB,
        anchor,
        anchorB,
        local: true,
        motor: motor && { speed: motor[0], maxEffort: motor[1] },
      });
    },
    step: () => world.step(1 / 60),
    read: (bodies, poses) => world.readPoses(bodies, poses),
  };
}
