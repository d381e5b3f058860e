// Keys, the pointer, buttons on a touch screen and gamepads, all as the game's keys.

const RENAMED = {
  Equal: 'equals',
  Backquote: 'backtick',
  BracketLeft: 'left_bracket',
  BracketRight: 'right_bracket',
  PageUp: 'page_up',
  PageDown: 'page_down',
};
const ARROWS = { left: '◀', right: '▶', up: '▲', down: '▼' };
const MOUSE = ['mouse_left', 'mouse_middle', 'mouse_right'];
/** Where the standard gamepad has south, east, west, north and start, and its cross. */
const PAD_BUTTONS = [0, 1, 2, 3, 9];
const PAD_CROSS = { up: 12, down: 13, left: 14, right: 15 };

/** A letter goes by the layout, as on the desktop, and any other key by its place. */
function nameOf({ key, code }) {
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  return (
    RENAMED[code] ?? code.replace(/^(Key|Digit|Numpad|Arrow)|(?<=Shift|Control|Alt)(Left|Right)$/, '').toLowerCase()
  );
}

export class Input {
  /** For each thing that holds a key down, that key. A key comes up when its last holder lets go. */
  #held = new Map();
  #read = new Set();

  constructor(canvas, player, { keys, gamepad }) {
    Object.assign(this, { player, keys, gamepad });
    addEventListener('keydown', (event) => {
      const name = nameOf(event);
      // The game's keys must not scroll the page around it, and the browser's own shortcuts stay.
      if (this.#read.has(name) && !event.ctrlKey && !event.metaKey) event.preventDefault();
      if (!event.repeat) this.#hold(event.code, name);
    });
    addEventListener('keyup', ({ code }) => this.#hold(code, undefined));
    addEventListener('blur', () => [...this.#held.keys()].forEach((holder) => this.#hold(holder, undefined)));
    addEventListener('contextmenu', (event) => event.preventDefault());
    if (matchMedia('(pointer: coarse)').matches) document.body.classList.add('touch');

    const point = (event) => {
      if (event.pointerType === 'touch') document.body.classList.add('touch');
      const holder = `pointer ${event.pointerId}`;
      // A finger may slide from one button to the next.
      const button =
        event.buttons && !this.#held.has(`${holder} 0`) && document.elementFromPoint(event.x, event.y)?.dataset.key;
      this.#hold(holder, button || undefined);
      const isOnScene = event.target === canvas && !button;
      if (isOnScene) {
        const { x, y, width, height } = canvas.getBoundingClientRect();
        player.set_pointer(((event.x - x) * canvas.width) / width, ((event.y - y) * canvas.height) / height);
      }
      [1, 4, 2].forEach((bit, index) =>
        this.#hold(`${holder} ${index}`, isOnScene && event.buttons & bit ? MOUSE[index] : undefined),
      );
    };
    for (const type of ['down', 'move', 'up', 'cancel']) addEventListener(`pointer${type}`, point);
    // In a frame, as on itch.io, keys come only once the page has the focus.
    addEventListener('pointerdown', () => focus());
  }

  #hold(holder, name) {
    const old = this.#held.get(holder);
    if (old === name) return;
    if (name) this.#held.set(holder, name);
    else this.#held.delete(holder);
    for (const changed of [old, name].filter((key) => this.keys.includes(key))) {
      const isDown = [...this.#held.values()].includes(changed);
      this.player.set_key(this.keys.indexOf(changed), isDown);
      document.querySelector(`[data-key="${changed}"]`)?.classList.toggle('down', isDown);
    }
  }

  /** Gives each key that the game reads a button, for a touch screen. */
  showButtons(names) {
    for (const name of names.filter((name) => !this.#read.has(name) && !MOUSE.includes(name))) {
      const button = document.createElement('div');
      button.dataset.key = name;
      button.textContent = ARROWS[name] ?? name.replace('_', ' ');
      if (ARROWS[name]) button.style.gridArea = name;
      document.getElementById(ARROWS[name] ? 'cross' : 'others').append(button);
    }
    this.#read = new Set(names);
  }

  pollGamepads() {
    const down = new Set();
    let pads = [];
    try {
      pads = navigator.getGamepads().filter(Boolean);
    } catch {
      // A frame may forbid them.
    }
    for (const { buttons, axes } of pads) {
      PAD_BUTTONS.forEach((button, index) => buttons[button]?.pressed && down.add(this.gamepad[index]));
      const tilt = { left: -axes[0], right: axes[0], up: -axes[1], down: axes[1] };
      for (const name in tilt) if (tilt[name] > 0.5 || buttons[PAD_CROSS[name]]?.pressed) down.add(name);
    }
    for (const name of [...this.gamepad, ...Object.keys(PAD_CROSS)])
      this.#hold(`pad ${name}`, down.has(name) ? name : undefined);
  }
}
