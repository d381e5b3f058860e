import type { Body } from './body.js';
import type { QueryFilterOptions } from './generated/types.js';
import type { Joint } from './joint.js';
import type { Point } from './vector.js';
import type { World } from './world.js';

/** Where pointers are. A `DebugRenderer` is one. */
export interface PointerView {
  /** The element that is pointed at. */
  readonly canvas: object;
  /** The world point under a pointer event. */
  toWorld(event: { offsetX: number; offsetY: number }): Point;
}

/** How far beside a body a finger may land, in CSS pixels. */
const REACH = 12;

/** Lets the mouse, and each finger, pull dynamic bodies about. */
export class MouseDrag {
  /** For each pointer that holds something: the joint, and the static body at its other end. */
  readonly #grips = new Map<number, { joint: Joint; base: Body }>();
  readonly #stop: () => void;

  /** @param filter Which colliders can be grabbed. */
  constructor(
    private readonly world: World,
    private readonly view: PointerView,
    private readonly filter: QueryFilterOptions = {},
  ) {
    const element = view.canvas as HTMLElement;
    const { touchAction } = element.style;
    const controller = new AbortController();
    const listen = (
      type: `pointer${'down' | 'move' | 'up' | 'cancel'}`,
      listener: (event: PointerEvent) => void,
    ): void => {
      element.addEventListener(type, listener, { signal: controller.signal });
    };
    // Or a finger would scroll the page.
    element.style.touchAction = 'none';
    listen('pointerdown', (event) => {
      if (event.button === 0 && this.#grab(event) && event.isTrusted) element.setPointerCapture(event.pointerId);
    });
    listen('pointermove', (event) => {
      const joint = this.#grips.get(event.pointerId)?.joint;
      if (joint?.exists) joint.target = view.toWorld(event);
    });
    for (const type of ['pointerup', 'pointercancel'] as const) {
      listen(type, (event) => {
        this.#release(event.pointerId);
      });
    }
    this.#stop = () => {
      controller.abort();
      element.style.touchAction = touchAction;
    };
  }

  /** The bodies that are being held. */
  get bodies(): Body[] {
    return [...this.#grips.values()].filter(({ joint }) => joint.exists).map(({ joint }) => joint.bodyB);
  }

  /** Lets go, and stops listening. */
  destroy(): void {
    this.#stop();
    for (const pointer of this.#grips.keys()) this.#release(pointer);
  }

  #grab({ pointerId, offsetX, offsetY }: PointerEvent): boolean {
    this.#release(pointerId);
    const target = this.view.toWorld({ offsetX, offsetY });
    const [from, to] = [xOf(target), xOf(this.view.toWorld({ offsetX: offsetX + REACH, offsetY }))];
    const nearest = this.world.closestPoint(target, Math.abs(to - from), {
      ...this.filter,
      accepts: (collider) => collider.body.type === 'dynamic' && (this.filter.accepts?.(collider) ?? true),
    });
    if (!nearest) return false;
    const base = this.world.createBody({ type: 'static' });
    const joint = this.world.createJoint({
      kind: 'drag',
      bodyA: base,
      bodyB: nearest.body,
      anchor: nearest.point,
      target,
    });
    this.#grips.set(pointerId, { joint, base });
    return true;
  }

  #release(pointer: number): void {
    const base = this.#grips.get(pointer)?.base;
    this.#grips.delete(pointer);
    if (base?.exists) base.remove();
  }
}

const xOf = (point: Point): number => ('x' in point ? point.x : point[0]);
