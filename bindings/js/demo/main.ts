import type { Stage } from './stage.js';

const SCENES: Record<string, () => Promise<{ start(stage: Stage): void | Promise<void> }>> = {
  Plank: () => import('./scenes/plank.js'),
  Arrows: () => import('./scenes/arrows.js'),
  Hokkaido: () => import('./scenes/hokkaido.js'),
  Craters: () => import('./scenes/craters.js'),
  Game: () => import('./scenes/game.js'),
};

const [nav, main, status] = ['nav', 'main', 'p'].map((tag) => document.getElementsByTagName(tag)[0]);
let shown = new AbortController();

async function show(): Promise<void> {
  const name = Object.keys(SCENES).find((name) => `#${name}` === location.hash) ?? 'Plank';
  for (const link of nav.children) link.ariaCurrent = String(link.textContent === name);
  shown.abort();
  const { signal } = (shown = new AbortController());
  const scene = await SCENES[name]();
  if (signal.aborted) return;
  const canvas = document.createElement('canvas');
  main.replaceChildren(canvas);
  await scene.start({ canvas, signal, say: (text) => (status.textContent = text) });
}

for (const name of Object.keys(SCENES)) {
  const link = Object.assign(document.createElement('a'), { href: `#${name}`, textContent: name });
  // The link of the scene that is shown starts it again.
  link.addEventListener('click', () => {
    if (link.hash === location.hash) void show();
  });
  nav.append(link);
}
addEventListener('hashchange', () => void show());
void show();
