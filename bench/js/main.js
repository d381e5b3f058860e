// Times the JavaScript package beside the engines on npm. docs/performance.md gives the method.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

process.chdir(fileURLToPath(new URL('.', import.meta.url)));
const { values: options } = parseArgs({
  options: { scene: { type: 'string', multiple: true, default: [] }, repeats: { type: 'string', default: '3' } },
});
const output = (program, args, input) =>
  JSON.parse(
    execFileSync(program, args, { input, maxBuffer: Infinity, stdio: ['pipe', 'pipe', 'inherit'], encoding: 'utf8' }),
  );
const chosen = options.scene.flatMap((name) => ['--scene', name]);
const scenes = output('cargo', [
  'run',
  '-q',
  '--release',
  '--manifest-path',
  '../Cargo.toml',
  '--',
  '--portable',
  '--export',
  ...chosen,
]);

const PEERS = ['box2d', 'rapier', 'planck', 'matter'];
const median = (runs, key) => runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1];
const mean = (ratios) => Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length).toFixed(2);
const ratios = { frame: [], step: [] };

console.log('| Scene | Fulcrum | Box2D | Rapier | planck | Matter | Times the fastest peer | Without poses |');
console.log('|---|---|---|---|---|---|---|---|');
for (const [name, scene] of Object.entries(scenes)) {
  const runs = Object.fromEntries(['fulcrum', ...PEERS].map((engine) => [engine, []]));
  for (let repeat = 0; repeat < Number(options.repeats); repeat++) {
    for (const [engine, own] of Object.entries(runs)) {
      // A peer whose steps alone have taken the whole time of Box2D is not the fastest, and is not waited for.
      const budget = PEERS.indexOf(engine) > 0 ? runs.box2d[0].frame : Infinity;
      if (!own[0]?.isCutShort)
        own.push(output(process.execPath, ['run.js', engine, String(budget)], JSON.stringify(scene)));
    }
  }
  const cells = Object.values(runs).map((own) => {
    const [{ isCutShort, escaped }] = own;
    return isCutShort ? 'slower' : median(own, 'frame').toPrecision(3) + (escaped ? ` (${escaped} escaped)` : '');
  });
  for (const [key, list] of Object.entries(ratios)) {
    list.push(Math.min(...PEERS.map((peer) => median(runs[peer], key))) / median(runs.fulcrum, key));
    cells.push(list.at(-1).toFixed(2));
  }
  console.log(`| \`${name}\` | ${cells.join(' | ')} |`);
}
console.log(
  `\nThe geometric mean is ${mean(ratios.frame)} times the fastest peer, and ${mean(ratios.step)} times without poses.`,
);
