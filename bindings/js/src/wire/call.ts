import { FulcrumError } from '../error.js';
import { pending } from './callbacks.js';
import { type Codec, Mismatch } from './codecs.js';
import { type Export, enter, exported, lastError, leave, reserve, view } from './engine.js';
import { scopeOf } from './objects.js';
import type { Struct } from './struct.js';

/** The statuses of the C interface, after the one for success. */
const CODES = ['nullPointer', 'staleId', 'invalidValue', 'unsupported', 'badSnapshot', 'busy', 'internal'] as const;

/** A function of the C interface. */
export class Call<Arguments extends unknown[], Result> {
  #function: Export | undefined;

  constructor(
    private readonly symbol: string,
    /** What a user knows it as. */
    private readonly label: string,
    private readonly parameters: readonly (readonly [string, Codec])[],
    private readonly result: Codec | null,
  ) {}

  /** For callers that lay out their own arguments, and pass the status to `check`. */
  get raw(): Export {
    return (this.#function ??= exported(this.symbol));
  }

  run(...args: Arguments): Result {
    return this.#run(args) as Result;
  }

  /** Gives one field of the result. */
  field<Name extends keyof Result & string>(name: Name, ...args: Arguments): Result[Name] {
    return this.#run(args, name) as Result[Name];
  }

  check(status: number): void {
    if (status === 0) return;
    const cause = lastError().slice(this.symbol.length);
    const spelled = cause.replace(/`\w+`/g, (name) => name.replace(/_(.)/g, (_, next: string) => next.toUpperCase()));
    throw new FulcrumError(CODES[status - 1] ?? 'internal', this.label + spelled);
  }

  /** What to throw for something that was thrown in the course of a call. */
  explain(error: unknown, label = this.label): unknown {
    if (error instanceof Mismatch)
      return new FulcrumError('invalidValue', `${label}: \`${error.path}\` ${error.message}`);
    if (!(error instanceof WebAssembly.RuntimeError)) return error;
    const message = `${label}: the engine has run out of memory, or has a fault; this world cannot go on`;
    return new FulcrumError('internal', message, { cause: error });
  }

  #run(args: unknown[], field?: string): unknown {
    const scope = scopeOf(args[0]);
    enter();
    try {
      let index = 0;
      for (const [name, codec] of this.parameters) {
        try {
          const passed = codec.pass ? codec.pass(args[index]) : reserve(codec.size);
          if (!codec.pass) codec.write(passed as number, args[index], scope);
          args[index++] = passed;
        } catch (error) {
          throw Mismatch.within(name === 'def' ? 'options' : name, error);
        }
      }
      const { result } = this;
      const at = result ? reserve(result.size) : 0;
      // A definition that is to be filled in must begin with its size. Any other result overwrites that.
      if (result) view().setUint32(at, result.size, true);
      args[index] = at;
      const status = this.raw(...args);
      const { thrown } = pending;
      pending.thrown = undefined;
      if (thrown) throw thrown.error;
      this.check(status);
      return field ? (result as Struct).readField(at, field, scope) : result?.read(at, scope);
    } catch (error) {
      throw this.explain(error);
    } finally {
      leave();
    }
  }
}
