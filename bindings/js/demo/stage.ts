import { DebugRenderer, type RendererOptions, Runner, type World } from 'fulcrum2d';

/** What the page gives a scene. */
export interface Stage {
  canvas: HTMLCanvasElement;
  /** It is aborted when another scene is chosen. */
  signal: AbortSignal;
  say: (text: string) => void;
}

/** Runs a world until its scene is left, and removes what falls out of it. */
export function run({ signal }: Stage, world: World, render: (share: number) => void): void {
  const runner = new Runner(world, { render }).start();
  signal.addEventListener('abort', () => {
    runner.stop();
  });
  const meter = world.unitsPerMeter;
  const position = { x: 0, y: (world.yDown ? 50 : -50) * meter };
  const drain = world.createBody({ type: 'static', position, shape: { box: [5000 * meter, meter] }, sensor: true });
  world.on('sensorEnter', ({ bodyA, bodyB }) => {
    if (bodyA === drain && bodyB.exists) bodyB.remove();
  });
}

/** The same, drawn by the debug renderer. A body's user data is its color. */
export function play(stage: Stage, world: World, options: RendererOptions): DebugRenderer {
  const { canvas } = stage;
  const renderer = new DebugRenderer(world, canvas, {
    color: ({ body }) => body.userData as string | undefined,
    ...options,
  });
  run(stage, world, (share) => {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    renderer.draw(share);
  });
  return renderer;
}

export const between = (low: number, high: number): number => low + (high - low) * Math.random();
