// Functions that the engine calls in the middle of a call of its own.
import type { Rosters } from '../roster.js';
import { type Codec, Mismatch } from './codecs.js';
import { callbacks, defer, exported, view } from './engine.js';
import type { Struct } from './struct.js';

type Given = (argument: unknown) => unknown;

/** An exception must not unwind the engine. It waits here until the call has ended. */
export const pending: { thrown?: { error: unknown } | undefined } = {};

function callback(answer: (given: Given, address: number, scope?: Rosters) => void): Codec {
  return {
    size: 8,
    align: 4,
    read: () => undefined,
    write(at, value, scope) {
      if (typeof value !== 'function') throw Mismatch.of(value, 'a function');
      const forward = exported('callback_address')();
      view().setUint32(at, forward, true);
      view().setUint32(at + 4, callbacks.length, true);
      callbacks.push((address) => {
        try {
          if (!pending.thrown) answer(value as Given, address, scope);
        } catch (error) {
          pending.thrown = { error };
        }
      });
      defer(() => callbacks.pop());
    },
  };
}

export function predicate(candidate: Struct): Codec {
  return callback((accepts, address, scope) => {
    candidate.writeField(address, 'accepted', Boolean(accepts(candidate.readField(address, 'collider', scope))));
  });
}

export function hook(draft: Struct): Codec {
  return callback((hook, address, scope) => {
    const contact = draft.read(address, scope);
    hook(contact);
    try {
      for (const name of ['enabled', 'friction', 'restitution', 'conveyorSpeed']) {
        draft.writeField(address, name, contact[name]);
      }
    } catch (error) {
      throw Mismatch.within('contact', error);
    }
  });
}
