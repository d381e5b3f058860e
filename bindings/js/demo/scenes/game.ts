// A slingshot game, drawn by PixiJS: knock each gem off its tower. The world is in pixels, and a body's user data is its look.
import { type Body, type NewBody, type Shape, type Vec2, World } from 'fulcrum2d';
import { Application, Container, type FederatedPointerEvent, Graphics } from 'pixi.js';

import { type Stage, run } from '../stage.js';

const [WIDTH, HEIGHT, FLOOR] = [1000, 600, 560];
const SLING = { x: 150, y: 420 };
const [SHOTS, PULL, POWER] = [4, 130, 8];
const COLORS = { ground: 0x3f6b4f, wood: 0xc98f52, glass: 0x9fd8ef, gem: 0xff5d8f, stone: 0xb8bfd0 };
type Look = keyof typeof COLORS;

function build(world: World, level: number): { ground: Body; gems: Set<Body> } {
  const add = (look: Look, x: number, y: number, def: NewBody): Body =>
    world.createBody({ position: { x, y }, userData: look, ...def });
  const ground = add('ground', WIDTH / 2, FLOOR + 1000, {
    type: 'static',
    shape: { box: [8 * WIDTH, 2000] },
    friction: 0.9,
  });
  const gems = new Set<Body>();
  for (let tower = 0; tower < Math.min(1 + level, 3); tower++) {
    const [x, stories] = [800 - 150 * tower, 2 + ((level + tower) % 3)];
    for (let story = 0; story < stories; story++) {
      const [y, isGlass] = [FLOOR - 84 * story, (story + tower) % 2 === 1];
      const breakable = isGlass ? { impulse: 150_000, shatter: { shards: 6, seed: story } } : null;
      for (const side of [-36, 36])
        add(isGlass ? 'glass' : 'wood', x + side, y - 35, { shape: { box: [14, 70] }, breakable });
      add('wood', x, y - 77, { shape: { box: [110, 14] } });
    }
    gems.add(
      add('gem', x, FLOOR - 84 * stories - 16, {
        shape: {
          convex: [
            [-10, 16],
            [10, 16],
            [20, -4],
            [0, -20],
            [-20, -4],
          ],
        },
      }),
    );
  }
  return { ground, gems };
}

/** Keeps a picture for each body, and draws it anew when the body's shape has been cut. */
class Pictures extends Container {
  readonly #known = new Map<Body, { picture: Graphics; shape: Shape }>();

  #forget(body: Body): void {
    this.#known.get(body)?.picture.destroy();
    this.#known.delete(body);
  }

  show(world: World, share: number): void {
    for (const [body, { shape }] of this.#known)
      if (!body.exists || body.colliders[0].shape !== shape) this.#forget(body);
    const bodies = world.bodies.filter((body) => body.userData);
    const poses = world.readPoses(bodies, undefined, share);
    bodies.forEach((body, index) => {
      const picture = this.#known.get(body)?.picture ?? this.#draw(body);
      picture.position.set(poses[3 * index], poses[3 * index + 1]);
      picture.rotation = poses[3 * index + 2];
    });
  }

  #draw(body: Body): Graphics {
    const [{ shape }, look] = [body.colliders[0], body.userData as Look];
    const picture = this.addChild(new Graphics());
    if (shape.kind === 'circle') picture.circle(0, 0, shape.radius);
    else for (const ring of shape.rings) picture.poly(ring);
    picture.fill({ color: COLORS[look], alpha: look === 'glass' ? 0.6 : 1 }).stroke({ color: 0x13151f, width: 1.5 });
    this.#known.set(body, { picture, shape });
    return picture;
  }
}

export async function start(stage: Stage): Promise<void> {
  const app = new Application();
  const resizeTo = stage.canvas.parentElement ?? window;
  await app.init({
    canvas: stage.canvas,
    resizeTo,
    background: 0x27365a,
    antialias: true,
    resolution: devicePixelRatio,
    autoStart: false,
  });
  const leave = (): void => {
    app.destroy(false, true);
  };
  if (stage.signal.aborted) {
    leave();
    return;
  }
  stage.signal.addEventListener('abort', leave);
  const view = app.stage.addChild(new Container());
  const [pictures, sling] = [view.addChild(new Pictures()), view.addChild(new Graphics())];

  const world = new World({ pixelsPerMeter: 60 });
  let [level, shots, idle] = [0, SHOTS, 0];
  let { ground, gems } = build(world, level);
  let pull: { from: Vec2; by: Vec2 } | undefined;

  world.on('contactBegin', ({ bodyA, bodyB }) => {
    const other = bodyA === ground ? bodyB : bodyB === ground ? bodyA : undefined;
    if (other && gems.delete(other)) other.remove();
  });
  world.on('afterStep', (seconds) => {
    const isWon = gems.size === 0;
    idle = isWon || shots === 0 ? idle + seconds : 0;
    if (idle > (isWon ? 2 : 6)) {
      for (const body of world.bodies) if (body.userData) body.remove();
      [level, shots] = [level + Number(isWon), SHOTS];
      ({ ground, gems } = build(world, level));
    }
    const state = `Level ${String(level + 1)}. Gems: ${String(gems.size)}. Shots: ${String(shots)}.`;
    stage.say(isWon ? 'Well done!' : `Pull back anywhere and let go, to bring the gems to the ground. ${state}`);
  });

  Object.assign(app.stage, { eventMode: 'static', hitArea: app.screen });
  app.stage.on(
    'pointerdown',
    (event) => (pull = shots > 0 ? { from: view.toLocal(event.global), by: { x: 0, y: 0 } } : undefined),
  );
  app.stage.on('globalpointermove', (event: FederatedPointerEvent) => {
    if (!pull) return;
    const to = view.toLocal(event.global);
    const [x, y] = [to.x - pull.from.x, to.y - pull.from.y];
    const scale = Math.min(1, PULL / Math.hypot(x, y));
    pull.by = { x: scale * x, y: scale * y };
  });
  const release = (): void => {
    const { x, y } = pull?.by ?? { x: 0, y: 0 };
    pull = undefined;
    if (Math.hypot(x, y) < 15) return;
    shots--;
    const stone = { shape: { circle: 15 }, density: 5, rollingResistance: 0.2, userData: 'stone' };
    world.createBody({ position: [SLING.x + x, SLING.y + y], velocity: [-POWER * x, -POWER * y], ...stone });
  };
  app.stage.on('pointerup', release).on('pointerupoutside', release);

  run(stage, world, (share) => {
    const scale = Math.min(app.screen.width / WIDTH, app.screen.height / HEIGHT);
    view.scale.set(scale);
    view.position.set((app.screen.width - scale * WIDTH) / 2, (app.screen.height - scale * HEIGHT) / 2);
    pictures.show(world, share);
    const by = pull?.by ?? { x: 0, y: 0 };
    const [x, y] = [SLING.x + by.x, SLING.y + by.y];
    sling.clear().moveTo(SLING.x, FLOOR).lineTo(SLING.x, SLING.y).stroke({ color: COLORS.wood, width: 10 });
    sling.moveTo(SLING.x, SLING.y).lineTo(x, y).stroke({ color: 0xf1e3c2, width: 3 });
    if (shots > 0) sling.circle(x, y, 15).fill(COLORS.stone);
    for (let time = 0.05; pull && time < 0.5; time += 0.05) {
      sling
        .circle(x - POWER * by.x * time, y - POWER * by.y * time + (world.gravity.y * time ** 2) / 2, 3)
        .fill(0xffffff);
    }
    app.render();
  });
}
