import type { Body } from './body.js';
import { FulcrumError } from './error.js';
import * as calls from './generated/calls.js';
import type { Hit, JointBroken, Remains, Stuck, Touch } from './generated/types.js';
import { isEmpty } from './lean.js';
import type { Call } from './wire/call.js';
import type { World } from './world.js';

/** What a world's listeners are given, by the name of the event. */
export interface Events {
  /** A step of so many seconds is about to begin. */
  beforeStep: number;
  /** Two solid colliders began to touch. */
  contactBegin: Touch;
  /** Two colliders met at more than the world's `hitSpeed`. */
  hit: Hit;
  /** They ceased to touch. */
  contactEnd: Touch;
  /** Collider `b` entered the sensor or area `a`. */
  sensorEnter: Touch;
  /** It left. */
  sensorExit: Touch;
  /** A sticky collider welded two bodies together. */
  stuck: Stuck;
  /** A joint broke. */
  jointBreak: JointBroken;
  /** A body broke in the step, or was cut since the step before. */
  cut: Remains;
  /** A body fell asleep. */
  sleep: Body;
  /** A body was disabled, since it was about to leave the range of ±1e9. */
  runaway: Body;
  /** A step of so many seconds has ended, and its events have been told. */
  afterStep: number;
}

type Listener = (event: never) => void;

/** The lists that a step leaves, in the order in which they are told. */
const LISTS: readonly { name: keyof Events; list: Call<[object], unknown[]> }[] = [
  { name: 'contactBegin', list: calls.worldContactsBegun },
  { name: 'hit', list: calls.worldHits },
  { name: 'contactEnd', list: calls.worldContactsEnded },
  { name: 'sensorEnter', list: calls.worldSensorsEntered },
  { name: 'sensorExit', list: calls.worldSensorsExited },
  { name: 'stuck', list: calls.worldStuck },
  { name: 'jointBreak', list: calls.worldJointsBroken },
  { name: 'cut', list: calls.worldCuts },
  { name: 'sleep', list: calls.worldFellAsleep },
  { name: 'runaway', list: calls.worldRunaways },
];
const NAMES = ['beforeStep', ...LISTS.map(({ name }) => name), 'afterStep'];

/** @internal */
export class Listeners {
  /** A list is replaced and never changed, so a listener may add and remove others. */
  readonly #lists = new Map<keyof Events, readonly Listener[]>();

  add(name: keyof Events, listener: Listener): void {
    if (!NAMES.includes(name)) {
      throw new FulcrumError('invalidValue', `world.on: there is no event "${name}"; there are ${NAMES.join(', ')}`);
    }
    if (typeof listener !== 'function')
      throw new FulcrumError('invalidValue', 'world.on: `listener` must be a function');
    this.#lists.set(name, [...(this.#lists.get(name) ?? []), listener]);
  }

  remove(name: keyof Events, listener: Listener): void {
    const rest = this.#lists.get(name)?.filter((other) => other !== listener);
    if (rest?.length) this.#lists.set(name, rest);
    else this.#lists.delete(name);
  }

  tell(name: keyof Events, event: unknown): void {
    const list = this.#lists.get(name);
    if (list) for (const listener of list) listener(event as never);
  }

  /** All events are read before any is told, since a listener may change the world. */
  tellStep(world: World): void {
    if (this.#lists.size === 0) return;
    let read: [keyof Events, unknown[]][] | undefined;
    for (const { name, list } of LISTS) {
      if (this.#lists.has(name) && !isEmpty(list, world)) (read ??= []).push([name, list.run(world)]);
    }
    if (read) for (const [name, events] of read) for (const event of events) this.tell(name, event);
  }
}
