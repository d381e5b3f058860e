import type { Call } from './wire/call.js';

type Destructor = Call<[object], void>;

/** Enough of a handle to destroy its object by. */
interface Remnant {
  _kind: string;
  _index: number;
  _generation: number;
  destructor: Destructor;
}

const collected = new FinalizationRegistry<Remnant>((remnant) => {
  remnant.destructor.run(remnant);
});

/** A world, a shape, an outline or a snapshot. The engine frees it once the garbage collector has found it unused. */
export abstract class Handle {
  #destructor: Destructor | undefined;

  /** @internal */
  constructor(
    /** @internal */
    readonly _kind: string,
    /** @internal */
    readonly _index: number,
    /** @internal */
    readonly _generation: number,
    destructor: Destructor,
  ) {
    this.#destructor = destructor;
    collected.register(this, { _kind, _index, _generation, destructor }, this);
  }

  /**
   * Frees it now. That is never required, but memory is only reclaimed by itself when the program returns to its event
   * loop. So this is for a loop that makes thousands and awaits nothing. A second call does nothing.
   */
  destroy(): void {
    collected.unregister(this);
    this.#destructor?.run(this);
    this.#destructor = undefined;
  }
}
