import { Body, type NewBody, noteCut } from './body.js';
import type { Character } from './character.js';
import { Collider, type NewCollider } from './collider.js';
import { FulcrumError, checked } from './error.js';
import { type Events, Listeners } from './events.js';
import * as calls from './generated/calls.js';
import { WorldBase } from './generated/classes.js';
import type {
  ContactDraft,
  CutOptions,
  ExplosionOptions,
  QueryFilterOptions,
  Remains,
  WorldOptions,
} from './generated/types.js';
import { Joint, type NewJoint } from './joint.js';
import * as lean from './lean.js';
import { Roster, type Rosters } from './roster.js';
import type { Cast, Snapshot } from './snapshot.js';
import { Key } from './wire/objects.js';

/** A world to make. */
export interface NewWorld extends WorldOptions {
  /** Makes lengths pixels, of which so many are a meter, and makes y point down. Gravity is then toward y. */
  pixelsPerMeter?: number | undefined;
}

function create({ pixelsPerMeter, ...options }: NewWorld): Key {
  if (pixelsPerMeter === undefined) return calls.worldCreate.run(options);
  if (!(Number.isFinite(pixelsPerMeter) && pixelsPerMeter > 0) || options.unitsPerMeter !== undefined) {
    throw new FulcrumError(
      'invalidValue',
      'new World: `pixelsPerMeter` must be a positive number, and replaces `unitsPerMeter`',
    );
  }
  const gravity = options.gravity ?? { x: 0, y: 10 * pixelsPerMeter };
  return calls.worldCreate.run({ ...options, unitsPerMeter: pixelsPerMeter, gravity });
}

/** Bodies, and all that acts on them. */
export class World extends WorldBase {
  /** Whether it was made with `pixelsPerMeter`. */
  readonly yDown: boolean;
  /**
   * It is called before each contact of a `hooked` collider is solved, and may change that contact. It cannot use the world.
   * If it throws, the step is finished without it, and then throws the same.
   */
  hook: ((contact: ContactDraft) => void) | null = null;

  /** @internal */
  readonly _rosters: Rosters = {
    body: new Roster((index, generation) => new Body(this, index, generation)),
    collider: new Roster((index, generation) => new Collider(this, index, generation)),
    joint: new Roster((index, generation) => new Joint(this, index, generation)),
  };
  /** @internal */
  _isStepping = false;
  /** @internal */
  _restores = 0;
  readonly #listeners = new Listeners();

  /** Makes an empty one. Unless `pixelsPerMeter` is given, lengths are meters and y points up. */
  constructor(options: NewWorld = {}) {
    const key = options instanceof Key ? options : create(checked('new World', options));
    super('world', key.index, key.generation, calls.worldDestroy);
    this.yDown = options.pixelsPerMeter !== undefined;
  }

  /** Adds a body, which is dynamic unless its `type` says otherwise. */
  createBody(def: NewBody = {}): Body {
    const { shape, colliders, userData, type = 'dynamic', ...options } = checked('world.createBody', def);
    if (colliders !== undefined && !Array.isArray(colliders)) {
      throw new FulcrumError('invalidValue', 'world.createBody: `colliders` must be an array');
    }
    const own: Record<string, unknown> = { type };
    const material: Record<string, unknown> = {};
    for (const [key, value] of Object.entries(options)) {
      const isMaterial = calls.ColliderDef.fields.has(key) && !calls.BodyDef.fields.has(key);
      (isMaterial ? material : own)[key] = value;
    }
    const wanted = [...(shape === undefined ? [] : [{ shape }]), ...((colliders ?? []) as NewCollider[])];
    const [stray] = shape || colliders ? [] : Object.keys(material);
    if (stray) throw new FulcrumError('invalidValue', `world.createBody: \`${stray}\` needs a \`shape\``);
    const body = calls.worldCreateBody.run(this, own);
    try {
      for (const collider of wanted) body.createCollider({ ...material, ...collider });
    } catch (error) {
      // The last to come goes first, so that later colliders get the places that they would have had.
      for (const collider of body.colliders.reverse()) collider.remove();
      body.remove();
      throw error;
    }
    body.userData = userData;
    return body;
  }

  /** Joins two bodies. */
  createJoint(def: NewJoint): Joint {
    const { userData, ...options } = checked('world.createJoint', def);
    const joint = calls.worldCreateJoint.run(this, options);
    joint.userData = userData;
    return joint;
  }

  /** The body that has an `id`, if there is one. */
  body(id: bigint): Body | null {
    return this._rosters.body.search(id);
  }

  /** The collider that has an `id`, if there is one. */
  collider(id: bigint): Collider | null {
    return this._rosters.collider.search(id);
  }

  /** The joint that has an `id`, if there is one. */
  joint(id: bigint): Joint | null {
    return this._rosters.joint.search(id);
  }

  /** Every character. */
  get characters(): Character[] {
    return calls.worldCharacters.run(this).flatMap((body) => body.character ?? []);
  }

  /** Advances it by some seconds, and then tells its listeners. Keep that time the same from step to step. */
  step(seconds = 1 / 60): void {
    if (this._isStepping) throw new FulcrumError('busy', 'world.step: a hook cannot use the world');
    this.#listeners.tell('beforeStep', seconds);
    this._isStepping = true;
    try {
      if (this.hook) calls.worldStepWith.run(this, seconds, this.hook);
      else lean.step(this, seconds);
    } finally {
      this._isStepping = false;
    }
    this._rosters.body.endStep();
    this._rosters.collider.endStep();
    this._rosters.joint.endStep();
    if (!lean.isEmpty(calls.worldCuts, this)) this.cuts.forEach(noteCut);
    this.#listeners.tellStep(this);
    this.#listeners.tell('afterStep', seconds);
  }

  /** Calls a listener for each event of a kind. It may change the world. Gives a function that removes the listener. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    this.#listeners.add(name, listener);
    return () => {
      this.off(name, listener);
    };
  }

  /** Removes a listener. */
  off<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): void {
    this.#listeners.remove(name, listener);
  }

  /**
   * Gives x, y and the angle of each of some bodies. With an array to fill, it makes no garbage.
   * @param share How far through the last step to take them, from 0 to 1. Default: its end.
   */
  readPoses(bodies: readonly Body[], floats?: Float32Array, share?: number): Float32Array {
    return lean.readFloats(
      share === undefined ? calls.worldPoses : calls.worldInterpolatedPoses,
      this,
      bodies,
      floats,
      share,
    );
  }

  /** Gives the velocity along x, that along y, and the spin of each of some bodies. */
  readVelocities(bodies: readonly Body[], floats?: Float32Array): Float32Array {
    return lean.readFloats(calls.worldVelocities, this, bodies, floats);
  }

  /** Puts some bodies somewhere at once, given as `readPoses` gives them. */
  writePoses(bodies: readonly Body[], floats: Float32Array): void {
    lean.writeFloats(calls.worldSetPoses, this, bodies, floats);
  }

  /** Changes how some bodies move, given as `readVelocities` gives that. */
  writeVelocities(bodies: readonly Body[], floats: Float32Array): void {
    lean.writeFloats(calls.worldSetVelocities, this, bodies, floats);
  }

  /** Strikes each dynamic body in range, and shatters the breakable colliders that it is too much for. */
  explode(explosion: ExplosionOptions, filter: QueryFilterOptions = {}): void {
    calls.worldExplode.run(this, explosion, filter);
    this.cutsSinceStep.forEach(noteCut);
  }

  /** Makes a cut in each body that it reaches, and gives what is left of those. A fill goes to one body only. */
  cutAll(cut: CutOptions, filter: QueryFilterOptions = {}): Remains[] {
    const all = calls.worldCutAll.run(this, cut, filter);
    all.forEach(noteCut);
    return all;
  }

  /** Saves all that decides its future. Given an earlier snapshot, it reuses that one's memory. */
  snapshot(into?: Snapshot): Snapshot {
    if (into !== undefined) calls.worldSnapshotInto.run(this, into);
    const snapshot = into ?? calls.worldSnapshot.run(this);
    snapshot._cast = this.#cast();
    return snapshot;
  }

  /**
   * Goes back, or forward, to a snapshot of any world. The same calls then give the same bits as they did after it.
   * Bodies, colliders and joints that were there then are the same objects again.
   */
  restore(snapshot: Snapshot): void {
    calls.worldRestore.run(this, snapshot);
    this._restores++;
    if (snapshot._cast) this.#take(snapshot._cast);
  }

  /** Makes another that goes on exactly as this one does. It has the same user data, and no listeners and no hook. */
  clone(): World {
    const key = calls.worldClone.run(this);
    const copy = new World(Object.assign(key, { pixelsPerMeter: this.yDown ? this.unitsPerMeter : undefined }));
    copy.#take(this.#cast());
    return copy;
  }

  #cast(): Cast {
    const { body, collider, joint } = this._rosters;
    return { source: this._rosters, body: body.save(), collider: collider.save(), joint: joint.save() };
  }

  #take(cast: Cast): void {
    const how = cast.source === this._rosters ? 'restore' : 'adopt';
    this._rosters.body[how](cast.body);
    this._rosters.collider[how](cast.collider);
    this._rosters.joint[how](cast.joint);
  }
}
