/**
 * Fulcrum, a 2D rigid-body physics engine. Begin with {@link World}.
 * @packageDocumentation
 */

export { Body, type NewBody } from './body.js';
export { Character } from './character.js';
export { Collider, type NewCollider } from './collider.js';
export { MouseDrag, type PointerView } from './drag.js';
export { FulcrumError } from './error.js';
export type { Events } from './events.js';
export type * from './generated/types.js';
export { Joint, type NewJoint } from './joint.js';
export { type Canvas, DebugRenderer, type RendererOptions } from './renderer.js';
export { Runner, type RunnerOptions } from './runner.js';
export { Outline, type OutlineLike, type PolylineOptions, Shape, type ShapeLike } from './shape.js';
export { Snapshot } from './snapshot.js';
export type { Point, Vec2 } from './vector.js';
export { memorySize } from './wire/engine.js';
export { type NewWorld, World } from './world.js';
