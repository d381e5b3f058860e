// Runs Cargo for WebAssembly. As a command, it takes Cargo's arguments: `node cargo.js build -p NAME`.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const TARGET = 'wasm32-unknown-unknown';
export const root = fileURLToPath(new URL('../../..', import.meta.url));
export const builds = resolve(process.env.CARGO_TARGET_DIR ?? join(root, 'target'));

/**
 * Runs a program in the repository's root, and gives its output.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} env
 * @returns {Promise<string>}
 */
export function run(program, args, env = {}) {
  const options = { cwd: root, env: { ...process.env, CARGO_TARGET_DIR: builds, ...env } };
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'inherit'] });
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (output += String(text)));
  return new Promise((done, fail) => {
    child.on('error', fail).on('close', (status) => {
      if (status === 0) done(output);
      else fail(new Error(`\`${program} ${args.join(' ')}\` failed\n${output}`));
    });
  });
}

/**
 * A Rust that has the target: the usual one, to which rustup may add it, or else conda-forge's.
 * @returns {{ cargo: string, env: Record<string, string> }}
 */
function toolchain() {
  const folder = join(builds, 'wasm-toolchain');
  // Only these two are taken, so that the system's linker still builds the macros.
  const fetched = { cargo: join(folder, 'bin/cargo'), env: { RUSTC: join(folder, 'bin/rustc') } };
  const libraries = spawnSync('rustc', ['--print', 'target-libdir', '--target', TARGET], { encoding: 'utf8' });
  if (libraries.error) throw new Error('The engine is built with Rust, which was not found. See https://rustup.rs.');
  if (existsSync(libraries.stdout.trim())) return { cargo: 'cargo', env: {} };
  if (existsSync(fetched.cargo)) return fetched;
  if (spawnSync('rustup', ['target', 'add', TARGET], { stdio: 'inherit' }).status === 0)
    return { cargo: 'cargo', env: {} };
  console.error(`Taking Rust with the ${TARGET} target from conda-forge.`);
  const args = ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', 'rust=1.96', `rust-std-${TARGET}=1.96`];
  if (spawnSync('micromamba', args, { stdio: 'inherit' }).status === 0) return fetched;
  throw new Error(`Rust lacks the ${TARGET} target, and neither rustup nor micromamba could get it.`);
}

/**
 * @param {string[]} args
 * @param {Record<string, string>} more
 */
function cargoForWasm(args, more = {}) {
  const { cargo, env } = toolchain();
  return run(cargo, [...args, '--locked', '--target', TARGET], { ...env, ...more });
}

/**
 * Builds a crate's library as a module with SIMD.
 * @param {string} name
 * @param {string} profile
 * @param {string[]} flags For the compiler.
 */
export function buildModule(name, profile, flags = []) {
  // Panic messages hold the paths of their files, which should not be the builder's.
  const paths = [process.env.CARGO_HOME ?? join(homedir(), '.cargo'), root].map((it) => `--remap-path-prefix=${it}=`);
  return cargoForWasm(['rustc', '-p', name, '--lib', '--crate-type', 'cdylib', '--profile', profile], {
    CARGO_ENCODED_RUSTFLAGS: ['-Ctarget-feature=+simd128', ...flags, ...paths].join('\x1f'),
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await cargoForWasm(process.argv.slice(2));
