// A program of the release that first had a JavaScript package. It is type-checked strictly, with no DOM types, and run.
import {
  type Body, type Collider, FulcrumError, type Hit, type NewBody, Outline, Runner, Shape, Snapshot, type Vec2, World, memorySize,
} from 'fulcrum2d';

function check(holds: boolean, what: string): asserts holds {
  if (!holds) throw new Error(`It is not so that ${what}.`);
}
const near = (a: number, b: number, tolerance: number): boolean => Math.abs(a - b) <= tolerance;

const world = new World({ pixelsPerMeter: 50, substeps: 4 });
const slab = Shape.outline(Outline.from([[[0, 500], [2000, 500], [2000, 600], [0, 600]]]));
const ground = world.createBody({ type: 'static', shape: slab, friction: 0.6, hooked: true });
const box: NewBody = { shape: { box: [50, 50] } };
const crate: Body = world.createBody({ ...box, position: { x: 400, y: 350 }, userData: 'crate', tag: 7, filter: { category: 2 } });
world.createBody({ type: 'static', position: [3000, 750], colliders: [{ shape: Shape.rectangle(500, 500), area: { water: {} } }] });
const boat = world.createBody({ ...box, position: [3000, 500] });
const walker = world.createBody({ ...box, type: 'kinematic', position: [800, 475] }).createCharacter({ stepHeight: 10 });
walker.walk(50);
const wheel = world.createBody({ position: [100, 100], shape: { circle: 20 } });
const hinge = world.createJoint({ kind: 'revolute', bodyA: ground, bodyB: wheel, anchor: wheel.position });
hinge.motor = { speed: 1, maxEffort: 1e9 };

const hits: Hit[] = [];
const stop: () => void = world.on('hit', (hit) => hits.push(hit));
let drafts = 0;
world.hook = (contact) => {
  contact.friction = 0.5;
  drafts++;
};
const bytes: Uint8Array = world.snapshot().toBytes();
const runner = new Runner(world, { hertz: 60, maxSteps: 200, render: (share: number) => crate.interpolatedPose(share) });
runner.advance(2);
stop();
const hash: bigint = world.stateHash();
world.restore(Snapshot.fromBytes(bytes));
for (let step = 0; step < 120; step++) world.step(1 / 60);
check(world.stateHash() === hash && world.clone().stateHash() === hash, 'a snapshot goes on');
check(hits.length === 1 && hits.some(({ bodyA, bodyB }) => [bodyA.userData, bodyB.userData].includes('crate')), 'the crate lands');
check(drafts > 0 && crate.tag === 7n && world.body(crate.id) === crate, 'hooks and ids work');

const at: Vec2 = crate.position;
const [, y = NaN] = world.readPoses([crate], new Float32Array(3));
check(y === at.y && near(y, 475, 1) && near(boat.position.y, 500, 3), 'things rest and float');
check(walker.grounded && near(walker.body.position.x, 900, 3) && near(hinge.angle, 2, 0.05), 'things are driven');

const accepts = (collider: Collider): boolean => collider.body.type === 'dynamic';
check(world.castRay([400, 0], { x: 0, y: 900 }, { mask: 2, accepts })?.body === crate, 'a ray finds the crate');
check(near(ground.cut({ kind: 'carve', shape: { box: [50, 50] }, position: [1500, 500] })?.lostArea ?? 0, 1250, 5), 'ground is carved');
world.explode({ center: [350, 475], radius: 150, impulse: 150 * crate.mass });
check(crate.velocity.x > 50 && memorySize() > 0, 'a blast moves the crate');

crate.remove();
let code = '';
try {
  crate.wake();
} catch (error) {
  if (error instanceof FulcrumError) code = error.code;
}
check(code === 'staleId' && !crate.exists, 'a body that is gone is an error');
world.destroy();

// @ts-expect-error: the types know the names of events.
export const wrong = (): unknown => world.on('bump', () => undefined);
