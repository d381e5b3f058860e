// Under Node this is the build with SIMD.
import load from 'box2d3-wasm';

const b2 = await load();
const vec = ([x, y]) => new b2.b2Vec2(x, y);

function addShape(body, def, { radius, size, center, points }) {
  if (radius)
    return b2.b2CreateCircleShape(body, def, Object.assign(new b2.b2Circle(), { radius, center: vec([0, 0]) }));
  const polygon = size
    ? b2.b2MakeOffsetBox(size[0] / 2, size[1] / 2, vec(center), b2.b2MakeRot(0))
    : b2.b2MakePolygon(b2.b2ComputeHull(points.map(vec)), 0);
  return b2.b2CreatePolygonShape(body, def, polygon);
}

export function start({ gravity, sleep }) {
  const world = b2.b2CreateWorld(Object.assign(b2.b2DefaultWorldDef(), { gravity: vec(gravity), enableSleep: sleep }));
  return {
    create({ type, position, angle, velocity, spin, awake, density, friction, restitution, ghost, shapes }) {
      const def = Object.assign(b2.b2DefaultBodyDef(), {
        type: b2.b2BodyType[`b2_${type}Body`],
        position: vec(position),
        rotation: b2.b2MakeRot(angle),
        linearVelocity: vec(velocity),
        angularVelocity: spin,
        isAwake: awake,
      });
      const body = b2.b2CreateBody(world, def);
      const shapeDef = Object.assign(b2.b2DefaultShapeDef(), { density });
      Object.assign(shapeDef.material, { friction, restitution });
      if (ghost) shapeDef.filter.maskBits = 0;
      for (const shape of shapes) addShape(body, shapeDef, shape);
      return body;
    },
    join(bodyIdA, bodyIdB, { anchors, motor }) {
      const def = b2.b2DefaultRevoluteJointDef();
      Object.assign(def.base, { bodyIdA, bodyIdB });
      [def.base.localFrameA.p, def.base.localFrameB.p] = anchors.map(vec);
      if (motor) Object.assign(def, { enableMotor: true, motorSpeed: motor[0], maxMotorTorque: motor[1] });
      b2.b2CreateRevoluteJoint(world, def);
    },
    step: () => b2.b2World_Step(world, 1 / 60, 4),
    // Reading the heap is much faster than the documented `transform.p.x`, which wraps an object for each part.
    read(bodies, poses) {
      const heap = new Float32Array(b2.HEAPU8.buffer);
      for (let index = 0; index < bodies.length; index++) {
        const transform = b2.b2Body_GetTransform(bodies[index]);
        const at = transform.$$.ptr / 4;
        poses[3 * index] = heap[at];
        poses[3 * index + 1] = heap[at + 1];
        poses[3 * index + 2] = Math.atan2(heap[at + 3], heap[at + 2]);
        transform.delete();
      }
    },
  };
}
