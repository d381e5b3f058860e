// Plays the game's sounds. A browser allows none until the player has done something, and without any the game goes on.

export class Speaker {
  files = new Map();
  #context;
  #decoded = new Map();
  #wanted = [];
  /** By their files, with a number for each of the same. */
  #loops = new Map();

  wake() {
    if (!globalThis.AudioContext) return;
    this.#context ??= new AudioContext();
    this.#context.resume().catch(() => {});
    this.setLoops(this.#wanted);
  }

  sleep() {
    this.#context?.suspend().catch(() => {});
  }

  #start({ file, volume, pitch }, loop) {
    const context = this.#context;
    if (!this.#decoded.has(file)) {
      const decoding = context.decodeAudioData(this.files.get(file)?.slice().buffer ?? new ArrayBuffer(0));
      this.#decoded.set(
        file,
        decoding.catch(() => console.warn(`${file} cannot be played`)),
      );
    }
    const source = new AudioBufferSourceNode(context, { loop, playbackRate: pitch });
    const gain = new GainNode(context, { gain: volume });
    source.connect(gain).connect(context.destination);
    this.#decoded.get(file).then((buffer) => {
      source.buffer = buffer ?? null;
      source.start();
    });
    return { source, gain };
  }

  play(voices) {
    if (this.#context?.state === 'running') for (const voice of voices) this.#start(voice, false);
  }

  setLoops(voices) {
    this.#wanted = voices;
    if (!this.#context) return;
    const old = this.#loops;
    this.#loops = new Map();
    for (const voice of voices) {
      // A loop of the same file goes on from one level to the next.
      const key = `${[...this.#loops.values()].filter(({ file }) => file === voice.file).length} ${voice.file}`;
      const loop = old.get(key) ?? { file: voice.file, ...this.#start(voice, true) };
      loop.gain.gain.value = voice.volume;
      loop.source.playbackRate.value = voice.pitch;
      old.delete(key);
      this.#loops.set(key, loop);
    }
    for (const { source, file } of old.values()) this.#decoded.get(file).then(() => source.stop());
  }
}
