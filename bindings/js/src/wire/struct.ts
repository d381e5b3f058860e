import { FulcrumError } from '../error.js';
import type { Rosters } from '../roster.js';
import { type Codec, Mismatch, aligned } from './codecs.js';
import { exported, heap } from './engine.js';

type Role = 'required' | 'optional' | 'hidden';

interface Field {
  codec: Codec;
  offset: number;
}

/** A C struct, as an object. A field that an object leaves out gets the engine's default. */
export class Struct implements Codec {
  readonly size: number;
  readonly align: number = 1;
  readonly fields = new Map<string, Field>();
  readonly #required: string[] = [];
  #defaults: Uint8Array | undefined;

  constructor(
    readonly name: string,
    kind: 'value' | 'report' | 'def',
    members: readonly (readonly [string, Codec, Role])[],
  ) {
    // A definition begins with its size.
    let end = kind === 'def' ? 4 : 0;
    for (const [name, codec, role] of members) {
      const offset = aligned(end, codec.align);
      if (role !== 'hidden') this.fields.set(name, { codec, offset });
      if (role === 'required') this.#required.push(name);
      end = offset + codec.size;
      this.align = Math.max(this.align, codec.align);
    }
    this.size = aligned(end, this.align);
  }

  read(at: number, scope?: Rosters): Record<string, unknown> {
    const value: Record<string, unknown> = {};
    this.fields.forEach(({ codec, offset }, name) => (value[name] = codec.read(at + offset, scope)));
    return value;
  }

  readField(at: number, name: string, scope?: Rosters): unknown {
    const field = this.fields.get(name);
    return field?.codec.read(at + field.offset, scope);
  }

  write(at: number, value: unknown, scope?: Rosters): void {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) throw Mismatch.of(value, 'an object');
    this.#writeDefaults(at);
    const given = value as Record<string, unknown>;
    for (const name of this.#required) {
      if (given[name] === undefined) throw new Mismatch(`needs \`${name}\``);
    }
    // An instance of a class, such as a body that stands for its placement, has keys of its own and may have getters.
    const isPlain = Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
    for (const name of isPlain ? Object.keys(given) : this.fields.keys()) this.writeField(at, name, given[name], scope);
  }

  writeField(at: number, name: string, value: unknown, scope?: Rosters): void {
    const field = this.fields.get(name);
    if (!field) throw new Mismatch(`has no key \`${name}\`; its keys are ${[...this.fields.keys()].join(', ')}`);
    try {
      if (value !== undefined) field.codec.write(at + field.offset, value, scope);
    } catch (error) {
      throw Mismatch.within(`.${name}`, error);
    }
  }

  #writeDefaults(at: number): void {
    if (!this.#defaults) {
      if (exported(`default_${this.name}`)(at) !== this.size) {
        throw new FulcrumError('internal', `the engine and the package disagree on the size of ${this.name}`);
      }
      this.#defaults = heap().slice(at, at + this.size);
    }
    heap().set(this.#defaults, at);
  }
}
