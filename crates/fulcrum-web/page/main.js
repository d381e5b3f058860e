// Unpacks the player and the game, and runs a frame at a time.
import { Input } from './input.js';
import { screenCalls } from './screen.js';
import { Speaker } from './sound.js';

const canvas = document.querySelector('canvas');
const notice = document.getElementById('notice');
const speaker = new Speaker();
let [player, settings, input, lastReport] = [];
let hasEnded = false;

function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}

function end(text) {
  if (!hasEnded) notice.textContent = text;
  hasEnded = true;
  speaker.setLoops([]);
}

/** What the player may tell of. */
const LISTENERS = {
  start: (given) => (settings = given),
  print: (text) => console.log(text),
  error: (text) => console.error(text),
  fault: (text) => end(`The game cannot go on: ${text}`),
  sounds: (voices) => speaker.play(voices),
  loops: (voices) => speaker.setLoops(voices),
  keys: (names) => input.showButtons(names),
  report: (given) => (lastReport = given),
  quit() {
    end('The game has ended. Click or tap to play again.');
    addEventListener('click', () => location.reload());
  },
};

const bytesAt = (address, length) => new Uint8Array(player.memory.buffer, address >>> 0, length);
const textAt = (address, length) => new TextDecoder().decode(bytesAt(address, length));
const host = {
  ...screenCalls(canvas, () => player.memory),
  tell(address, length) {
    const [subject, content] = JSON.parse(textAt(address, length));
    LISTENERS[subject](content);
  },
  file: (name, nameLength, address, length) =>
    speaker.files.set(textAt(name, nameLength), bytesAt(address, length).slice()),
};

function run() {
  input = new Input(canvas, player, settings);
  if (!settings.fullScreen) {
    // A phone has no room to spare.
    const [width, height] = settings.size;
    if (!matchMedia('(pointer: coarse)').matches)
      canvas.style.cssText = `max-width: ${width}px; max-height: ${height}px`;
  }
  let wantsFullScreen = settings.fullScreen;
  for (const type of ['pointerup', 'keydown']) {
    addEventListener(type, () => {
      speaker.wake();
      if (wantsFullScreen) document.documentElement.requestFullscreen?.().catch(() => {});
      wantsFullScreen = false;
    });
  }
  document.addEventListener('visibilitychange', () => (document.hidden ? speaker.sleep() : speaker.wake()));
  /** For tests and bug reports: the world's hash, the game's state, and an input file that `fulcrum run` replays. */
  globalThis.fulcrumReport = () => (player.report(), lastReport);

  let last;
  requestAnimationFrame(function frame(now) {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    input.pollGamepads();
    player.frame((now - (last ?? now)) / 1000, width, height);
    last = now;
    if (!hasEnded) requestAnimationFrame(frame);
  });
  notice.textContent = '';
}

try {
  const [module, game] = await Promise.all(['module', 'game'].map(unpack));
  player = (await WebAssembly.instantiate(module, { host })).instance.exports;
  const inbox = player.inbox(game.byteLength);
  bytesAt(inbox, game.byteLength).set(new Uint8Array(game));
  player.start();
  if (!hasEnded) run();
} catch (error) {
  end(`This browser cannot play the game: ${error}`);
}
