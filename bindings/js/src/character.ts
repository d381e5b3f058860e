import type { Body } from './body.js';
import { checked } from './error.js';
import * as calls from './generated/calls.js';
import { CharacterBase } from './generated/classes.js';
import type { CharacterOptions } from './generated/types.js';
import type { Call } from './wire/call.js';

/** A kinematic body that each step walks: up slopes and stairs, and along with what it stands on. */
export class Character extends CharacterBase {
  /** @internal */
  readonly _kind = 'body';
  /** The body that it moves. */
  readonly body: Body;

  /** @internal */
  constructor(body: Body) {
    super(body.world, body._index, body._generation);
    this.body = body;
  }

  /** @internal */
  protected get _existence(): Call<[object], boolean> {
    return calls.characterExists;
  }

  /** The engine's right is a quarter turn from up, from y toward x. Where y is down, that is left on the screen. */
  #onScreen(speed: number): number {
    return this.world.yDown && typeof speed === 'number' ? 0 - speed : speed;
  }

  /** Keeps it going to the right, in units/s, or to the left if that is negative. */
  walk(speed: number): void {
    calls.characterWalk.run(this, this.#onScreen(speed));
  }

  /** The speed that it was told to walk at, in units/s. */
  get walkSpeed(): number {
    return this.#onScreen(calls.characterWalkSpeed.run(this));
  }

  /** Changes some of its settings at once. */
  set(changes: CharacterOptions): void {
    calls.characterSetDef.run(this, { ...this.def, ...checked('character.set', changes) });
  }
}
