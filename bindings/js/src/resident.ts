import { FulcrumError } from './error.js';
import type { Rosters } from './roster.js';
import type { Call } from './wire/call.js';
import type { World } from './world.js';

/** Something that is in a world. A world gives the same object for it each time, so `===` compares them. */
export abstract class Resident {
  /** @internal */
  abstract readonly _kind: 'body' | 'collider' | 'joint';

  /** Any value of your own. */
  userData: unknown = undefined;

  /** @internal */
  constructor(
    /** The world that it is in, or was. */
    readonly world: World,
    /** @internal */
    readonly _index: number,
    /** @internal */
    readonly _generation: number,
  ) {}

  /** @internal */
  get _rosters(): Rosters {
    return this.world._rosters;
  }

  /** @internal */
  protected abstract get _existence(): Call<[object], boolean>;

  /** Whether it is still in its world. If not, all else but `userData` and `id` throws. */
  get exists(): boolean {
    try {
      return this._existence.run(this);
    } catch (error) {
      if (error instanceof FulcrumError && error.code === 'staleId') return false;
      throw error;
    }
  }

  /** Its name in snapshots, and in any copy of its world. Rust's `to_bits` gives the same. */
  get id(): bigint {
    return (BigInt(this._generation) << 32n) | BigInt(this._index);
  }
}
