// How values lie in the module's memory, which is as C has them on a 32-bit machine.
import type { Rosters } from '../roster.js';
import { heap, reserve, view } from './engine.js';

export interface Codec {
  readonly size: number;
  readonly align: number;
  /** `scope` has the objects of the world that the call is about. */
  read(at: number, scope?: Rosters): unknown;
  write(at: number, value: unknown, scope?: Rosters): void;
  /** A scalar is passed as itself, and anything else by its address. */
  pass?(value: unknown): number | bigint;
}

/** An argument that is not of its type. Each container adds its part to the path. */
export class Mismatch extends Error {
  path = '';

  static of(value: unknown, wanted: string): Mismatch {
    return new Mismatch(`must be ${wanted}, and is ${describe(value)}`);
  }

  static within(part: string, error: unknown): unknown {
    if (error instanceof Mismatch) error.path = part + error.path;
    return error;
  }
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return `an array of ${String(value.length)}`;
  return typeof value === 'object' && value !== null ? 'another kind of object' : String(value);
}

export const aligned = (offset: number, align: number): number => Math.ceil(offset / align) * align;

export function number(value: unknown): number {
  if (typeof value !== 'number') throw Mismatch.of(value, 'a number');
  return value;
}

export const f32: Codec = {
  size: 4,
  align: 4,
  pass: number,
  read: (at) => view().getFloat32(at, true),
  write(at, value) {
    view().setFloat32(at, number(value), true);
  },
};

/** A scalar of 32 bits, with the ways to them and back. */
function word(pass: (value: unknown) => number, meaning: (bits: number) => unknown): Codec {
  return {
    size: 4,
    align: 4,
    pass,
    read: (at) => meaning(view().getUint32(at, true)),
    write(at, value) {
      view().setUint32(at, pass(value), true);
    },
  };
}

function whole(convert: (value: number) => number, wanted: string): Codec {
  return word((value) => {
    if (typeof value !== 'number' || convert(value) !== value) throw Mismatch.of(value, wanted);
    return value;
  }, convert);
}

export const u32 = whole((value) => value >>> 0, 'a whole number from 0 to 2³² - 1');
export const i32 = whole((value) => value | 0, 'a whole number from -2³¹ to 2³¹ - 1');

export function enumeration(names: readonly string[]): Codec & { names: readonly string[] } {
  const index = (value: unknown): number => {
    const index = names.indexOf(value as string);
    if (index < 0) throw Mismatch.of(value, `one of "${names.join('", "')}"`);
    return index;
  };
  return { ...word(index, (index) => names[index]), names };
}

/** A negative number has all of its high bits, so that `~2` is a mask of all but one category. */
function bits(value: unknown): bigint {
  const big = Number.isSafeInteger(value) ? BigInt(value as number) : value;
  if (typeof big !== 'bigint' || big < -(2n ** 63n) || big >= 2n ** 64n) {
    throw Mismatch.of(value, 'a whole number or a bigint of 64 bits');
  }
  return big;
}

export const u64: Codec = {
  size: 8,
  align: 8,
  pass: bits,
  read: (at) => view().getBigUint64(at, true),
  write(at, value) {
    view().setBigUint64(at, bits(value), true);
  },
};

function flag(value: unknown): number {
  if (typeof value !== 'boolean') throw Mismatch.of(value, 'true or false');
  return value ? 1 : 0;
}

export const bool: Codec = {
  size: 1,
  align: 1,
  pass: flag,
  read: (at) => view().getUint8(at) !== 0,
  write(at, value) {
    view().setUint8(at, flag(value));
  },
};

export const vec2: Codec = {
  size: 8,
  align: 4,
  read: (at) => ({ x: view().getFloat32(at, true), y: view().getFloat32(at + 4, true) }),
  write(at, value) {
    const point = value as Partial<Record<'x' | 'y' | 'length' | 0 | 1, unknown>> | null | undefined;
    const isPair = point?.length === 2;
    const x = isPair ? point[0] : point?.x;
    const y = isPair ? point[1] : point?.y;
    if (typeof x !== 'number' || typeof y !== 'number') throw Mismatch.of(value, '{ x, y } or [x, y], of numbers');
    view().setFloat32(at, x, true);
    view().setFloat32(at + 4, y, true);
  },
};

export function optional(inner: Codec): Codec {
  const { align } = inner;
  return {
    size: align + inner.size,
    align,
    read: (at, scope) => (view().getUint8(at) ? inner.read(at + align, scope) : null),
    write(at, value, scope) {
      view().setUint8(at, value === null ? 0 : 1);
      if (value !== null) inner.write(at + align, value, scope);
    },
  };
}

/** Makes an array at an address, and gives the address of its items. */
export function startArray(at: number, count: number, itemSize: number): number {
  const items = reserve(count * itemSize);
  view().setUint32(at, items, true);
  view().setUint32(at + 4, count, true);
  return items;
}

export const itemsOf = (at: number): number => view().getUint32(at, true);
export const countOf = (at: number): number => view().getUint32(at + 4, true);

export function array(inner: Codec): Codec {
  return {
    size: 8,
    align: 4,
    read(at, scope) {
      const [items, count, all] = [itemsOf(at), countOf(at), [] as unknown[]];
      for (let index = 0; index < count; index++) all.push(inner.read(items + index * inner.size, scope));
      return all;
    },
    write(at, value, scope) {
      if (!Array.isArray(value)) throw Mismatch.of(value, 'an array');
      const count = value.length;
      const items = startArray(at, count, inner.size);
      let index = 0;
      try {
        for (; index < count; index++) inner.write(items + index * inner.size, value[index], scope);
      } catch (error) {
        throw Mismatch.within(`[${String(index)}]`, error);
      }
    },
  };
}

export const bytes: Codec = {
  size: 8,
  align: 4,
  read: (at) => heap().slice(itemsOf(at), itemsOf(at) + countOf(at)),
  write(at, value) {
    const given = value instanceof ArrayBuffer ? new Uint8Array(value) : value;
    if (!ArrayBuffer.isView(given)) throw Mismatch.of(value, 'a Uint8Array or an ArrayBuffer');
    const items = startArray(at, given.byteLength, 1);
    heap().set(new Uint8Array(given.buffer, given.byteOffset, given.byteLength), items);
  },
};
