import rapier from '@dimforge/rapier2d-simd-compat';

await rapier.init();
const { CoefficientCombineRule, ColliderDesc, JointData, RigidBodyDesc, RigidBodyType, World } = rapier;
const TYPES = {
  static: RigidBodyType.Fixed,
  kinematic: RigidBodyType.KinematicVelocityBased,
  dynamic: RigidBodyType.Dynamic,
};
const vec = ([x, y]) => ({ x, y });

function shape({ radius, size, center, points }) {
  if (size) return ColliderDesc.cuboid(size[0] / 2, size[1] / 2).setTranslation(...center);
  return points ? ColliderDesc.convexHull(new Float32Array(points.flat())) : ColliderDesc.ball(radius);
}

export function start({ gravity, sleep }) {
  const world = new World(vec(gravity));
  return {
    create({ type, position, angle, velocity, spin, awake, density, friction, restitution, ghost, shapes }) {
      const def = new RigidBodyDesc(TYPES[type]).setTranslation(...position).setRotation(angle);
      const body = world.createRigidBody(
        def
          .setLinvel(...velocity)
          .setAngvel(spin)
          .setCanSleep(sleep)
          .setSleeping(!awake),
      );
      for (const collider of shapes.map(shape)) {
        collider.setDensity(density).setFriction(friction).setRestitution(restitution);
        collider.setRestitutionCombineRule(CoefficientCombineRule.Max);
        world.createCollider(ghost ? collider.setCollisionGroups(0) : collider, body);
      }
      return body;
    },
    join(a, b, { anchors, motor }) {
      const joint = world.createImpulseJoint(JointData.revolute(...anchors.map(vec)), a, b, true);
      joint.setContactsEnabled(false);
      if (motor) joint.configureMotorVelocity(...motor);
    },
    step: () => world.step(),
    read(bodies, poses) {
      for (let index = 0; index < bodies.length; index++) {
        const { x, y } = bodies[index].translation();
        poses[3 * index] = x;
        poses[3 * index + 1] = y;
        poses[3 * index + 2] = bodies[index].rotation();
      }
    },
  };
}
