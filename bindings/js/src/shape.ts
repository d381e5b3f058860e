import { checked } from './error.js';
import * as calls from './generated/calls.js';
import { OutlineBase, ShapeBase } from './generated/classes.js';
import type { FillRule } from './generated/types.js';
import type { Point } from './vector.js';
import { Mismatch } from './wire/codecs.js';
import * as objects from './wire/objects.js';

/** An outline, or rings of points, where a ring inside another is a hole. */
export type OutlineLike = Outline | readonly (readonly Point[])[];

/** A shape, or plain data that describes one. */
export type ShapeLike =
  | Shape
  | { readonly circle: number }
  | { readonly box: readonly [width: number, height: number] }
  | { readonly ellipse: readonly [radiusX: number, radiusY: number] }
  | { readonly capsule: readonly [a: Point, b: Point, radius: number] }
  | { readonly segment: readonly [a: Point, b: Point] }
  | { readonly convex: readonly Point[] }
  | { readonly polygon: readonly Point[] }
  | { readonly outline: OutlineLike }
  | { readonly polyline: readonly Point[] };

/** How a polyline is read. */
export interface PolylineOptions {
  /** Whether its last point joins its first. */
  closed?: boolean | undefined;
  /** Makes it solid from one side. If it runs toward x, that is the side of y. */
  oneSided?: boolean | undefined;
}

/** Geometry, which never changes. Any number of colliders, in any worlds, may share one. */
export class Shape extends ShapeBase {
  /** @internal */
  constructor(index: number, generation: number) {
    super('shape', index, generation, calls.shapeDestroy);
  }

  /** A chain of lines with no mass, smooth at its joins. */
  static polyline(points: readonly Point[], options: PolylineOptions = {}): Shape {
    const { closed = false, oneSided = false } = checked('Shape.polyline', options);
    return calls.shapePolyline.run(points, closed, oneSided);
  }

  /** What is inside one ring of points, convex or not. */
  static polygon(points: readonly Point[]): Shape {
    return Shape.outline([points]);
  }
}

/** A region: concave, with holes, or of separate parts. It never changes. */
export class Outline extends OutlineBase {
  /** @internal */
  constructor(index: number, generation: number) {
    super('outline', index, generation, calls.outlineDestroy);
  }

  /** What is inside some rings. They may have either winding, and may cross. */
  static from(rings: readonly (readonly Point[])[], rule: FillRule = 'evenOdd'): Outline {
    return calls.outlineWithFillRule.run(rings, rule);
  }
}

/** For each key of plain data: the call, and how many arguments its value lists, if it is not the only one. */
const MAKERS = new Map<string, [(...args: never[]) => Shape, number?]>([
  ['circle', [(radius: number) => Shape.circle(radius)]],
  ['box', [(width: number, height: number) => Shape.rectangle(width, height), 2]],
  ['ellipse', [(x: number, y: number) => Shape.ellipse(x, y), 2]],
  ['capsule', [(a: Point, b: Point, radius: number) => Shape.capsule(a, b, radius), 3]],
  ['segment', [(a: Point, b: Point) => Shape.segment(a, b), 2]],
  ['convex', [(points: Point[]) => Shape.convex(points)]],
  ['polygon', [(points: Point[]) => Shape.polygon(points)]],
  ['outline', [(outline: OutlineLike) => Shape.outline(outline)]],
  ['polyline', [(points: Point[]) => Shape.polyline(points)]],
]);

objects.shape.kind = {
  make: (index, generation) => new Shape(index, generation),
  from(value) {
    const entries: [string, unknown][] = Object.entries(value ?? {});
    const [key, given] = entries[0] ?? [''];
    const [make, count] = MAKERS.get(key) ?? [];
    if (!make || entries.length > 1) {
      throw Mismatch.of(value, `a Shape, or an object with one of the keys ${[...MAKERS.keys()].join(', ')}`);
    }
    if (count && !(Array.isArray(given) && given.length === count)) {
      throw Mismatch.within(`.${key}`, Mismatch.of(given, `an array of ${String(count)}`));
    }
    return make(...((count ? given : [given]) as never[]));
  },
};

objects.outline.kind = {
  make: (index, generation) => new Outline(index, generation),
  from: (rings) => Outline.from(rings as Point[][]),
};
