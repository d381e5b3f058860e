import { Character } from './character.js';
import type { Collider, NewCollider } from './collider.js';
import { checked } from './error.js';
import * as calls from './generated/calls.js';
import { BodyBase } from './generated/classes.js';
import type { BodyOptions, CharacterOptions, ColliderOptions, CutOptions, Remains } from './generated/types.js';
import type { ShapeLike } from './shape.js';
import type { Call } from './wire/call.js';

/** A body to make. The settings of a collider are for its `shape`, and are the defaults of its `colliders`. */
export interface NewBody extends BodyOptions, Omit<ColliderOptions, keyof BodyOptions> {
  /** Gives it a collider of this shape. */
  shape?: ShapeLike | undefined;
  /** Gives it these too. */
  colliders?: readonly NewCollider[] | undefined;
  /** Any value of your own. A piece that is cut from it gets the same. */
  userData?: unknown;
}

/** A rigid body. */
export class Body extends BodyBase {
  /** @internal */
  readonly _kind = 'body';
  #character: Character | undefined;

  /** @internal */
  protected get _existence(): Call<[object], boolean> {
    return calls.bodyExists;
  }

  /** Gives it a collider. */
  createCollider(def: NewCollider): Collider {
    const { shape, userData, ...options } = checked('body.createCollider', def);
    const collider = calls.bodyCreateCollider.run(this, shape, options);
    collider.userData = userData;
    return collider;
  }

  /** Makes it a character. It must be kinematic, and its solid colliders are the character's shape. */
  createCharacter(options: CharacterOptions = {}): Character {
    calls.characterSetDef.run(this, options);
    return (this.#character ??= new Character(this));
  }

  /** Its character, if it is one. */
  get character(): Character | null {
    return calls.characterExists.run(this) ? (this.#character ??= new Character(this)) : null;
  }

  /** Carves, fills, slices or shatters it, and gives what is left, unless that changes nothing. */
  cut(cut: CutOptions): Remains | null {
    const remains = calls.bodyCut.run(this, cut);
    if (remains) noteCut(remains);
    return remains;
  }
}

/**
 * Brings the objects up to date with a cut.
 * @internal
 */
export function noteCut({ body, colliders, pieces }: Remains): void {
  for (const collider of colliders) collider._shape = undefined;
  for (const piece of pieces) {
    piece.body.userData ??= body.userData;
    piece.colliders.forEach((collider, index) => (collider.userData ??= piece.sources[index]?.userData));
  }
}
