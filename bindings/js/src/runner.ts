import { FulcrumError } from './error.js';
import type { World } from './world.js';

/** How a runner keeps time. */
export interface RunnerOptions {
  /** Steps per second. Default: 60. */
  hertz?: number | undefined;
  /** The most steps in one frame. Time beyond that is dropped, so that a slow machine slows down and does not stall. Default: 5. */
  maxSteps?: number | undefined;
  /** It is called once a frame. Draw poses at that share of the last step, and motion is smooth at any frame rate. */
  render?: ((share: number) => void) | undefined;
}

/** Steps a world at a fixed rate, whatever the rate of frames, and so gives the same result on every screen. */
export class Runner {
  /** What time is multiplied by. Zero pauses the world, and goes on rendering it. */
  timeScale = 1;
  readonly #hertz: number;
  readonly #maxSteps: number;
  readonly #render: RunnerOptions['render'];
  /** The time that has passed and has not been stepped, in steps. */
  #owed = 0;
  #cancel: (() => void) | undefined;

  constructor(
    readonly world: World,
    { hertz = 60, maxSteps = 5, render }: RunnerOptions = {},
  ) {
    if (!(Number.isFinite(hertz) && hertz > 0 && maxSteps >= 1)) {
      throw new FulcrumError('invalidValue', 'new Runner: `hertz` must be positive, and `maxSteps` at least 1');
    }
    [this.#hertz, this.#maxSteps, this.#render] = [hertz, Math.floor(maxSteps), render];
  }

  /** Whether it has been started and not stopped. */
  get running(): boolean {
    return this.#cancel !== undefined;
  }

  /** Lets some seconds pass: takes the steps that are due, and renders. This is for a loop of your own. Gives the share. */
  advance(seconds: number): number {
    const steps = seconds * this.timeScale * this.#hertz;
    if (!(steps >= 0 && steps < Infinity)) {
      throw new FulcrumError(
        'invalidValue',
        'runner.advance: `seconds` and `timeScale` must be finite and not negative',
      );
    }
    const owed = this.#owed + steps;
    this.#owed = owed % 1;
    for (let due = Math.min(Math.floor(owed), this.#maxSteps); due > 0; due--) this.world.step(1 / this.#hertz);
    this.#render?.(this.#owed);
    return this.#owed;
  }

  /** Advances it in each animation frame or, where there are none, by a timer. An exception stops it. */
  start(): this {
    if (this.running) return this;
    const hasFrames = typeof requestAnimationFrame === 'function';
    let last: number | undefined;
    let ticket = 0;
    const request = (): void => {
      ticket = hasFrames ? requestAnimationFrame(frame) : setTimeout(frame, 1000 / this.#hertz);
    };
    const frame = (now = performance.now()): void => {
      const elapsed = now - (last ?? now);
      last = now;
      request();
      try {
        this.advance(Math.max(elapsed, 0) / 1000);
      } catch (error) {
        this.stop();
        throw error;
      }
    };
    this.#cancel = () => {
      (hasFrames ? cancelAnimationFrame : clearTimeout)(ticket);
    };
    request();
    return this;
  }

  /** Asks for no more frames. */
  stop(): void {
    this.#cancel?.();
    this.#cancel = undefined;
  }
}
