import type { Body } from './body.js';
import type { Collider } from './collider.js';
import * as calls from './generated/calls.js';
import { SnapshotBase } from './generated/classes.js';
import type { Joint } from './joint.js';
import type { Rosters, Slots } from './roster.js';
import * as objects from './wire/objects.js';

/** @internal */
export interface Cast {
  source: Rosters;
  body: Slots<Body>;
  collider: Slots<Collider>;
  joint: Slots<Joint>;
}

/** The state of a world. Until it is turned into bytes, it also keeps that world's objects, and so their user data. */
export class Snapshot extends SnapshotBase {
  /** @internal */
  _cast: Cast | undefined;

  /** @internal */
  constructor(index: number, generation: number) {
    super('snapshot', index, generation, calls.snapshotDestroy);
  }
}

objects.snapshot.kind = { make: (index, generation) => new Snapshot(index, generation) };
