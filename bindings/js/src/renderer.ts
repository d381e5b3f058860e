import type { Collider } from './collider.js';
import { FulcrumError } from './error.js';
import type { Aabb, DebugFlagsOptions, DebugRole } from './generated/types.js';
import { addFigure } from './paths.js';
import type { Shape } from './shape.js';
import type { Vec2 } from './vector.js';
import type { World } from './world.js';

/** A `<canvas>` or an `OffscreenCanvas`. It is spelled out so that a project for Node needs no DOM types. */
export interface Canvas {
  width: number;
  height: number;
  getContext(kind: '2d'): unknown;
}

/** What a renderer shows. */
export interface RendererOptions {
  /** What of the world to fit in the canvas. Default: a pixel for a pixel, or else 20 m across, above the origin. */
  view?: Aabb | undefined;
  /** A CSS color. Default: a dark blue. With `null`, the canvas is not cleared. */
  background?: string | null | undefined;
  /** A CSS color for a collider, or `undefined` for the one that shows its state. */
  color?: ((collider: Collider) => string | undefined) | undefined;
  /** What to draw over the shapes. Default: joints. */
  overlay?: DebugFlagsOptions | undefined;
}

const COLORS: Record<DebugRole, string> = {
  static: '#7fa66b',
  kinematic: '#6ba3d6',
  awake: '#f2a65a',
  asleep: '#8f8f9d',
  sensor: '#58c4c9',
  joint: '#e8e8f0',
  bounds: '#b07cc6',
  center: '#ffffff',
  contact: '#ef5b5b',
};

const paths = new WeakMap<Shape, { path: Path2D; isSolid: boolean }>();

function pathOf(shape: Shape): { path: Path2D; isSolid: boolean } {
  let known = paths.get(shape);
  if (!known) {
    const { kind, radius, rings } = shape;
    known = { path: new Path2D(), isSolid: kind !== 'polyline' && kind !== 'segment' };
    for (const ring of rings) addFigure(known.path, ring, radius, known.isSolid || shape.closed);
    // A spoke shows that a disc turns.
    const center = kind === 'circle' && rings[0]?.[0];
    if (center) addFigure(known.path, [center, { x: center.x + radius, y: center.y }], 0, false);
    paths.set(shape, known);
  }
  return known;
}

function roleOf(collider: Collider): DebugRole {
  const { body } = collider;
  if (collider.sensor || collider.area) return 'sensor';
  if (body.type !== 'dynamic') return body.type;
  return body.awake ? 'awake' : 'asleep';
}

/** Draws what the engine sees. */
export class DebugRenderer {
  /** Any of them may be changed between frames. */
  readonly options: RendererOptions;
  readonly #context: CanvasRenderingContext2D;

  constructor(
    readonly world: World,
    readonly canvas: Canvas,
    options: RendererOptions = {},
  ) {
    const context = (canvas as Partial<Canvas> | null)?.getContext?.('2d');
    if (!context)
      throw new FulcrumError('invalidValue', 'new DebugRenderer: `canvas` must be a canvas with a 2D context');
    this.#context = context as CanvasRenderingContext2D;
    this.options = { ...options };
  }

  /** A world point goes to the canvas pixel (x + scale · point.x, y + down · point.y). */
  #camera(): { x: number; y: number; scale: number; down: number } {
    const { width, height } = this.canvas;
    const { yDown, unitsPerMeter: meter } = this.world;
    const { min, max } =
      this.options.view ??
      (yDown
        ? { min: { x: 0, y: 0 }, max: { x: width, y: height } }
        : { min: { x: -10 * meter, y: -2 * meter }, max: { x: 10 * meter, y: 12 * meter } });
    const scale = Math.min(width / (max.x - min.x), height / (max.y - min.y));
    const down = yDown ? scale : -scale;
    return { x: (width - scale * (min.x + max.x)) / 2, y: (height - down * (min.y + max.y)) / 2, scale, down };
  }

  /** The world point under a pointer event. It holds for a canvas that CSS has resized. */
  toWorld({ offsetX, offsetY }: { offsetX: number; offsetY: number }): Vec2 {
    const { x, y, scale, down } = this.#camera();
    const { width, height, clientWidth = width, clientHeight = height } = this.canvas as Canvas & Partial<HTMLElement>;
    return { x: ((offsetX * width) / clientWidth - x) / scale, y: ((offsetY * height) / clientHeight - y) / down };
  }

  /**
   * Draws a frame. The context is left in the world's coordinates, for what you draw over it.
   * @param share How far through the last step to show the bodies, as a runner gives it. Default: its end.
   */
  draw(share = 1): void {
    const context = this.#context;
    const { background = '#1b1e2b', color, overlay = { joints: true } } = this.options;
    const { x, y, scale, down } = this.#camera();
    context.resetTransform();
    if (background !== null) {
      context.clearRect(0, 0, this.canvas.width, this.canvas.height);
      context.fillStyle = background;
      context.fillRect(0, 0, this.canvas.width, this.canvas.height);
    }
    context.lineWidth = 1.5 / scale;
    context.lineJoin = 'round';
    for (const collider of this.world.colliders) {
      const { body } = collider;
      if (!body.enabled || !collider.enabled) continue;
      const { position, angle } = body.interpolatedPose(share);
      const { path, isSolid } = pathOf(collider.shape);
      context.setTransform(scale, 0, 0, down, x + scale * position.x, y + down * position.y);
      context.rotate(angle);
      context.fillStyle = context.strokeStyle = color?.(collider) ?? COLORS[roleOf(collider)];
      context.globalAlpha = 0.35;
      if (isSolid) context.fill(path, 'evenodd');
      context.globalAlpha = 1;
      context.stroke(path);
    }
    context.setTransform(scale, 0, 0, down, x, y);
    for (const { role, points, radius } of this.world.debugDraw(overlay)) {
      const path = new Path2D();
      addFigure(path, points, points.length === 1 ? radius || 2 / scale : radius);
      context.strokeStyle = COLORS[role];
      context.stroke(path);
    }
  }
}
