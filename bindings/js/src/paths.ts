// Shapes as paths of a canvas.
import type { Vec2 } from './vector.js';

/** Adds all that is within a radius of a point, a line, or a convex ring that runs from x toward y. With no radius, any ring. */
export function addFigure(path: Path2D, points: readonly Vec2[], radius: number, isClosed = true): void {
  const own = new Path2D();
  points.forEach(({ x, y }, index) => {
    const before = points.at(index - 1) ?? { x, y };
    const after = points[(index + 1) % points.length] ?? { x, y };
    // An arc turns from the outward normal of the edge before to that of the edge after.
    const [from, to] = [Math.atan2(before.x - x, y - before.y), Math.atan2(x - after.x, after.y - y)];
    if (radius === 0) own.lineTo(x, y);
    else own.arc(x, y, radius, from, points.length === 1 ? from + 2 * Math.PI : to);
  });
  if (isClosed) own.closePath();
  path.addPath(own);
}
