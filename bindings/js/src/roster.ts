// Which object stands for which id.
import type { Body } from './body.js';
import type { Collider } from './collider.js';
import { FulcrumError } from './error.js';
import type { Joint } from './joint.js';
import type { Resident } from './resident.js';

export interface Rosters {
  body: Roster<Body>;
  collider: Roster<Collider>;
  joint: Roster<Joint>;
}

export type Slots<T> = readonly (T | undefined)[];

/** The objects of one kind in one world. Each is made when the engine first names it. */
export class Roster<T extends Resident> {
  /** By index. One that has been removed stays until its index is used again. */
  #slots: (T | undefined)[] = [];
  /** Whether a snapshot has `#slots` too, which must then be copied before it is changed. */
  #isShared = false;
  /** Those that have lost their slot, since the last step and before it. Events may still name them. */
  #departed = new Map<bigint, T>();
  #departedBefore = new Map<bigint, T>();
  /** For each slot, the step in which it was filled, or -1 once the engine has named its object again. */
  readonly #born: number[] = [];
  #step = 0;

  constructor(private readonly make: (index: number, generation: number) => T) {}

  find(index: number, generation: number): T {
    const holder = this.#slots[index];
    if (holder?._generation === generation) {
      this.#born[index] = -1;
      return holder;
    }
    const made = this.make(index, generation);
    if (!holder) return this.#seat(made);
    const found = this.#departed.get(made.id) ?? this.#departedBefore.get(made.id) ?? made;
    if (isAlive(holder) || (found !== made && !isAlive(found))) {
      this.#departed.set(found.id, found);
      return found;
    }
    // What was made and removed with no step between is in no event, so a loop that never steps piles nothing up.
    if (this.#born[index] !== this.#step) this.#departed.set(holder.id, holder);
    return this.#seat(found);
  }

  /** The one that has an id that a user gave, if it is alive. */
  search(id: bigint): T | null {
    if (typeof id !== 'bigint') throw new FulcrumError('invalidValue', 'an `id` must be a bigint');
    const [index, generation] = [Number(BigInt.asUintN(32, id)), Number(BigInt.asUintN(32, id >> 32n))];
    return this.make(index, generation).exists ? this.find(index, generation) : null;
  }

  #seat(resident: T): T {
    if (this.#isShared) this.#slots = this.#slots.slice();
    this.#isShared = false;
    this.#slots[resident._index] = resident;
    this.#born[resident._index] = this.#step;
    return resident;
  }

  /** Forgets those that only earlier steps' events could name. */
  endStep(): void {
    const emptied = this.#departedBefore;
    if (emptied.size > 0) emptied.clear();
    this.#departedBefore = this.#departed;
    this.#departed = emptied;
    this.#step++;
  }

  save(): Slots<T> {
    this.#isShared = true;
    return this.#slots;
  }

  /** Goes back to what `save` gave. */
  restore(slots: Slots<T>): void {
    this.#slots = slots as (T | undefined)[];
    this.#isShared = true;
    this.#departed.clear();
    this.#departedBefore.clear();
  }

  /** Takes objects of its own for those of another world, with their user data. */
  adopt(slots: Slots<T>): void {
    const counterpart = (other: T): T => {
      const holder = this.#slots[other._index];
      const own = holder?._generation === other._generation ? holder : this.make(other._index, other._generation);
      own.userData = other.userData;
      return own;
    };
    this.restore(slots.map((other) => other && counterpart(other)));
  }
}

/** During a step the world cannot be asked. But then the engine names only what is alive, and this is not that. */
function isAlive(resident: Resident): boolean {
  return !resident.world._isStepping && resident.exists;
}
