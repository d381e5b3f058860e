// The one instance of the WebAssembly module, and the memory in which arguments are passed to it.
import { gunzipSync } from 'fflate';

import { FulcrumError } from '../error.js';
import { PACKED } from '../generated/module.js';

export type Export = (...args: unknown[]) => number;

const STACK_SIZE = 1 << 16;

let instance: WebAssembly.Exports | undefined;
let memory: WebAssembly.Memory;
let allocate: Export;
let release: Export;
let bytes = new Uint8Array(0);
let data = new DataView(bytes.buffer);
let [top, end] = [0, 0];

/** What is undone when a call returns, the latest last. An entry is the address and size of a block, or an action. */
const chores: (number | (() => void))[] = [];
let choreCount = 0;
/** For each call that is running: where the stack's top was, and how many chores there were. */
const frames: number[] = [];
let depth = 0;

/** Those of the calls that are running. The engine knows one by its index. */
export const callbacks: ((address: number) => void)[] = [];

/** The module is in the script, and is compiled at first use. So there is nothing to fetch, to configure or to await. */
function start(): WebAssembly.Exports {
  const text = atob(PACKED);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const host = { call_back: (address: number, index: number) => callbacks[index]?.(address >>> 0) };
  try {
    instance = new WebAssembly.Instance(new WebAssembly.Module(gunzipSync(packed)), { host }).exports;
  } catch (cause) {
    const needs = "Fulcrum needs WebAssembly with SIMD and, under a content security policy, 'wasm-unsafe-eval'";
    throw new FulcrumError('unsupported', `${needs}: ${String(cause)}`, { cause });
  }
  memory = instance.memory as WebAssembly.Memory;
  [allocate, release] = [exported('allocate'), exported('release')];
  top = allocate(STACK_SIZE) >>> 0;
  end = top + STACK_SIZE;
  return instance;
}

export function exported(name: string): Export {
  return (instance ?? start())[name] as Export;
}

/** The module's memory. Any call into the module may grow that, and so outdate a view that was taken before. */
export function heap(): Uint8Array {
  if (bytes.length === 0) {
    bytes = new Uint8Array(memory.buffer);
    data = new DataView(memory.buffer);
  }
  return bytes;
}

export function view(): DataView {
  heap();
  return data;
}

/** The bytes that the engine has taken, for all worlds. What it frees is used again, and is never given back. */
export function memorySize(): number {
  return instance ? heap().length : 0;
}

/** Begins a call. What is reserved or deferred lasts until its `leave`. */
export function enter(): void {
  if (!instance) start();
  frames[depth++] = top;
  frames[depth++] = choreCount;
}

export function leave(): void {
  const count = frames[depth - 1] ?? 0;
  while (choreCount > count) {
    const chore = chores[--choreCount];
    chores[choreCount] = 0;
    if (typeof chore === 'function') chore();
    else release(chores[--choreCount], chore);
  }
  depth -= 2;
  top = frames[depth] ?? top;
}

export function defer(chore: () => void): void {
  chores[choreCount++] = chore;
}

/** The address of some bytes, aligned for any type. */
export function reserve(size: number): number {
  if (top + size <= end) {
    const address = top;
    top += (size + 7) & ~7;
    return address;
  }
  const address = size < 2 ** 31 ? allocate(size) >>> 0 : 0;
  if (address === 0)
    throw new FulcrumError('invalidValue', `there is no room for an argument of ${String(size)} bytes`);
  chores[choreCount++] = address;
  chores[choreCount++] = size;
  return address;
}

export function lastError(): string {
  const start = exported('f2d_last_error')() >>> 0;
  return new TextDecoder().decode(heap().subarray(start, heap().indexOf(0, start)));
}
