/** A point or a vector. One that the engine gives is a copy, so changing it changes nothing else. */
export interface Vec2 {
  x: number;
  y: number;
}

/** What the engine takes as a point or a vector. */
export type Point = Readonly<Vec2> | readonly [x: number, y: number];
