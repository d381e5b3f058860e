import { checked } from './error.js';
import * as calls from './generated/calls.js';
import { ColliderBase } from './generated/classes.js';
import type { ColliderOptions } from './generated/types.js';
import type { Shape, ShapeLike } from './shape.js';
import type { Call } from './wire/call.js';

/** A collider to make. */
export interface NewCollider extends ColliderOptions {
  /** In its body's frame. */
  shape: ShapeLike;
  /** Any value of your own. */
  userData?: unknown;
}

/** A shape on a body, with a material. */
export class Collider extends ColliderBase {
  /** @internal */
  readonly _kind = 'collider';
  /** @internal */
  _shape: Shape | undefined;
  #restores = 0;

  /** @internal */
  protected get _existence(): Call<[object], boolean> {
    return calls.colliderExists;
  }

  /**
   * In its body's frame. It is the same object until it is set, or cut, or the world is restored. So a picture of it can
   * be kept in a `WeakMap`.
   */
  get shape(): Shape {
    if (!this._shape || this.#restores !== this.world._restores || !this.exists) {
      this._shape = calls.colliderShape.run(this);
      this.#restores = this.world._restores;
    }
    return this._shape;
  }

  set shape(shape: ShapeLike) {
    calls.colliderSetShape.run(this, shape);
    this._shape = undefined;
  }

  /** Changes some of its settings at once. */
  set(changes: ColliderOptions): void {
    calls.colliderSetDef.run(this, { ...this.def, ...checked('collider.set', changes) });
  }
}
