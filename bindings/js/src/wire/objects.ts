// The objects that stand for the engine's: handles of what is in no world, and ids of what is in one.
import type { Handle } from '../handle.js';
import type { Resident } from '../resident.js';
import type { Rosters } from '../roster.js';
import { type Codec, Mismatch } from './codecs.js';
import { defer, view } from './engine.js';

/** The engine's name for a world, which comes before the object that stands for it. */
export class Key {
  constructor(
    readonly index: number,
    readonly generation: number,
  ) {}
}

/** What a class tells its codec. The classes are made of the calls, so the calls cannot import them. */
interface Kind {
  make(index: number, generation: number): object;
  /** Makes one for the length of a call, from plain data. */
  from?(value: unknown): Handle;
}

function handle(name: string): Codec & { kind?: Kind } {
  const codec: Codec & { kind?: Kind } = {
    size: 8,
    align: 4,
    read: (at) => codec.kind?.make(view().getUint32(at, true), view().getUint32(at + 4, true)),
    write(at, value) {
      const given = value as Handle | null | undefined;
      const handle = given?._kind === name ? given : temporary(value);
      view().setUint32(at, handle._index, true);
      view().setUint32(at + 4, handle._generation, true);
    },
  };
  function temporary(value: unknown): Handle {
    const made = codec.kind?.from?.(value);
    if (!made) throw Mismatch.of(value, `a ${name}`);
    defer(() => {
      made.destroy();
    });
    return made;
  }
  return codec;
}

export const world = handle('world');
world.kind = { make: (index, generation) => new Key(index, generation) };
export const shape = handle('shape');
export const outline = handle('outline');
export const snapshot = handle('snapshot');

function id(name: 'body' | 'collider' | 'joint'): Codec {
  return {
    size: 16,
    align: 4,
    read: (at, scope) => scope?.[name].find(view().getUint32(at + 8, true), view().getUint32(at + 12, true)),
    write(at, value) {
      const resident = value as Resident | null | undefined;
      if (resident?._kind !== name) throw Mismatch.of(value, `a ${name}`);
      const data = view();
      data.setUint32(at, resident.world._index, true);
      data.setUint32(at + 4, resident.world._generation, true);
      data.setUint32(at + 8, resident._index, true);
      data.setUint32(at + 12, resident._generation, true);
    },
  };
}

export const body = id('body');
export const collider = id('collider');
export const joint = id('joint');

/** The objects of the world that something is, or is in. */
export function scopeOf(receiver: unknown): Rosters | undefined {
  return (receiver as { _rosters?: Rosters } | null | undefined)?._rosters;
}
