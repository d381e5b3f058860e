// Fails unless each public call, field and variant of the engine is bound, or is listed in bindings/coverage.txt.
// JavaScript is generated from the same catalog as C, less what build/names.js leaves out with a reason.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

import { builds, root, run } from '../build/cargo.js';
import { LEFT_OUT, camel } from '../build/names.js';

await run('cargo', ['doc', '--locked', '--quiet', '--no-deps', '-p', 'fulcrum2d']);
const catalog = JSON.parse(await run('cargo', ['run', '--locked', '--quiet', '-p', 'fulcrum2d-c', '--', '--json']));
const bound = new Set([
  ...catalog.functions.map(({ name }) => name),
  ...catalog.types.flatMap((type) => [type.name, ...type.members.map(({ name }) => `${type.name}.${name}`)]),
]);

/** Everything that the engine's reference shows, but for the methods of foreign traits. */
function publicItems() {
  const folder = join(builds, 'doc/fulcrum2d');
  return readdirSync(folder).flatMap((file) => {
    const [, kind, owner] = /^(struct|enum|trait|fn)\.(\w+)\.html$/.exec(file) ?? [];
    if (!kind || kind === 'fn') return owner ?? [];
    const [own] = readFileSync(join(folder, file), 'utf8').split(
      /id="(?:deref-methods|trait-impl|synthetic-impl|implementors)/,
    );
    const members = own.matchAll(/id="(?:method|tymethod|structfield|variant|associatedconstant)\.(\w+)"/g);
    return [...members].map(([, name]) => `${owner}::${name}`);
  });
}

const KINDS = /^(Distance|Drag|Friction|Gear|MotorJoint|PinSlot|Prismatic|Pulley|Revolute|Weld|Wheel)$/;

/** The names that an item has if it follows the usual rules. */
function usualNames(item) {
  const [type, name] = item.split('::');
  const owner = type.replace(/Mut$/, '').replace(/^(Events|Query)$/, 'World');
  const struct = KINDS.test(owner) ? 'JointDef' : owner;
  // A setter or a getter, or what unsets an optional, stands for a field.
  const field = name?.replace(/^(set|without|is|has)_/, '');
  const fields = [`${struct}.${name}`, `${struct}.${field}`, `${struct}Def.${field}`];
  return [`f2d_${owner.toLowerCase()}_${name}`, ...fields, ...(name === 'new' ? [struct, `${struct}Def`] : [])];
}

const lines = readFileSync(join(root, 'bindings/coverage.txt'), 'utf8').split('\n');
const entries = lines
  .filter((line) => /^[^#]/.test(line))
  .map((line) => {
    const [, pattern, sign, rest] =
      /^(\S+) +([=-]) (\S.*)$/.exec(line) ?? assert.fail(`coverage.txt cannot be read at: ${line}`);
    if (sign === '=') for (const name of rest.split(' ')) assert(bound.has(name), `coverage.txt: ${name} is not bound`);
    return { pattern, matcher: new RegExp(`^(${pattern})$`), isUsed: false };
  });

const items = publicItems();
assert(items.includes('World::step') && items.includes('Hit::point'), 'the pages of the reference were not understood');
const missing = items.filter((item) => {
  if (usualNames(item).some((name) => bound.has(name))) return false;
  const entry = entries.find(({ matcher }) => matcher.test(item));
  if (entry) entry.isUsed = true;
  return !entry;
});
assert.equal(
  missing.join(' '),
  '',
  `These are neither bound nor listed in bindings/coverage.txt:\n${missing.join(' ')}`,
);
assert.deepEqual(
  entries.filter((entry) => !entry.isUsed).map((entry) => entry.pattern),
  [],
  'coverage.txt lists what it need not',
);

const sources = readdirSync(join(root, 'bindings/js/src'), { recursive: true }).filter((file) => file.endsWith('.ts'));
const text = sources.map((file) => readFileSync(join(root, 'bindings/js/src', file), 'utf8')).join('');
const isCalled = (name) => new RegExp(`calls\\.${camel(name.slice('f2d_'.length))}\\b`).test(text);
const uncalled = catalog.functions.map(({ name }) => name).filter((name) => !LEFT_OUT.has(name) && !isCalled(name));
assert.deepEqual(uncalled, [], 'These are in C, and are neither in JavaScript nor left out in build/names.js');
console.log(`All ${items.length} public items of the engine are bound or listed.`);
