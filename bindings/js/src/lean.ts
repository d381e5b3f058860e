// The calls of every frame. They lay out their own arguments, and so make no garbage.
import type { Body } from './body.js';
import * as calls from './generated/calls.js';
import type { Call } from './wire/call.js';
import { Mismatch, array, countOf, itemsOf, startArray } from './wire/codecs.js';
import { enter, leave, reserve, view } from './wire/engine.js';
import * as objects from './wire/objects.js';
import type { World } from './world.js';

type AnyCall = Pick<Call<[], unknown>, 'raw' | 'check' | 'explain'>;

/** A pose and a velocity are each three floats. */
const FLOATS = 3;
const bodyList = array(objects.body);

function key(world: World): number {
  const at = reserve(objects.world.size);
  objects.world.write(at, world);
  return at;
}

function ids(bodies: readonly Body[]): number {
  const at = reserve(bodyList.size);
  try {
    bodyList.write(at, bodies);
  } catch (error) {
    throw Mismatch.within('bodies', error);
  }
  return at;
}

function checkNumber(name: string, value: unknown): void {
  if (typeof value !== 'number') throw Mismatch.within(name, Mismatch.of(value, 'a number'));
}

function checkLength(floats: Float32Array, count: number): void {
  if (!ArrayBuffer.isView(floats) || !(floats.length >= FLOATS * count)) {
    throw Mismatch.within('floats', new Mismatch(`must be a Float32Array of at least ${String(FLOATS * count)}`));
  }
}

export function step(world: World, seconds: number): void {
  enter();
  try {
    checkNumber('seconds', seconds);
    calls.worldStep.check(calls.worldStep.raw(key(world), seconds));
  } catch (error) {
    throw calls.worldStep.explain(error);
  } finally {
    leave();
  }
}

/** Whether a call of a world gives an empty list. */
export function isEmpty(list: AnyCall, world: World): boolean {
  enter();
  try {
    const result = reserve(bodyList.size);
    list.check(list.raw(key(world), result));
    return countOf(result) === 0;
  } finally {
    leave();
  }
}

export function readFloats(
  call: AnyCall,
  world: World,
  bodies: readonly Body[],
  floats?: Float32Array,
  share?: number,
): Float32Array {
  enter();
  try {
    const list = ids(bodies);
    if (share !== undefined) checkNumber('share', share);
    floats ??= new Float32Array(FLOATS * bodies.length);
    checkLength(floats, bodies.length);
    const result = reserve(bodyList.size);
    call.check(share === undefined ? call.raw(key(world), list, result) : call.raw(key(world), list, share, result));
    const items = itemsOf(result);
    const data = view();
    for (let index = 0; index < FLOATS * bodies.length; index++)
      floats[index] = data.getFloat32(items + 4 * index, true);
    return floats;
  } catch (error) {
    throw call.explain(error);
  } finally {
    leave();
  }
}

export function writeFloats(call: AnyCall, world: World, bodies: readonly Body[], floats: Float32Array): void {
  enter();
  try {
    const list = ids(bodies);
    checkLength(floats, bodies.length);
    const values = reserve(bodyList.size);
    const items = startArray(values, bodies.length, 4 * FLOATS);
    const data = view();
    for (let index = 0; index < FLOATS * bodies.length; index++)
      data.setFloat32(items + 4 * index, floats[index] ?? NaN, true);
    call.check(call.raw(key(world), list, values));
  } catch (error) {
    throw call.explain(error);
  } finally {
    leave();
  }
}
