import type { Status } from './generated/types.js';

/** What a refused call throws. It has changed nothing, and its world goes on, unless the code is `internal`. */
export class FulcrumError extends Error {
  override readonly name = 'FulcrumError';

  constructor(
    /** The kind of fault. */
    readonly code: Exclude<Status, 'ok'>,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

/**
 * Gives an argument back, unless it is no object. For what is taken apart before the engine sees it.
 * @internal
 */
export function checked<Options extends object>(label: string, options: Options): Options {
  const given: unknown = options;
  if (typeof given === 'object' && given !== null && !Array.isArray(given)) return options;
  throw new FulcrumError('invalidValue', `${label}: \`options\` must be an object`);
}
