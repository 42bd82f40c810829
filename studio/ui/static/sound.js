// The song and the click, scheduled to the sample on one audio clock. The picture and the playhead follow that clock.

import { countUpTo } from "./dom.js";
import { Loader } from "./loader.js";

const LEAD = 0.04; // seconds between asking for sound and its start
const SCHEDULE_AHEAD = 0.5;

export class Sound {
  click = false;
  #run = null;

  constructor(api, { rate, chunkSeconds }, report) {
    this.api = api;
    this.chunkSeconds = chunkSeconds;
    this.context = new AudioContext({ sampleRate: rate });
    this.chunks = new Loader((bytes) => this.context.decodeAudioData(bytes), report);
  }

  get running() {
    return this.#run !== null;
  }

  /** The song time that is being heard. */
  get time() {
    const heard = this.context.currentTime - (this.context.outputLatency ?? 0);
    return Math.max(heard - this.#run.zero, this.#run.from);
  }

  /** Fetch the sound from `time` on, and say whether it can start there. */
  prepare(time, duration, alsoAt) {
    const starts = [time, time + this.chunkSeconds, alsoAt ?? time].filter((start) => start < duration);
    this.chunks.want([...new Set(starts.map((start) => this.#address(start)))]);
    return Boolean(this.chunks.get(this.#address(time))) && this.context.state === "running";
  }

  start(from) {
    const { context } = this;
    // On a whole sample, so that chunks meet without a tick.
    const zero = Math.round((context.currentTime + LEAD - from) * context.sampleRate) / context.sampleRate;
    const [music, clicks] = [new GainNode(context), new GainNode(context)];
    for (const bus of [music, clicks]) bus.connect(context.destination);
    this.#run = { from, zero, music, clicks, musicUntil: from, clicksUntil: from - 0.001 };
  }

  stop() {
    this.#run?.music.disconnect();
    this.#run?.clicks.disconnect();
    this.#run = null;
  }

  /** Queue what comes next. Call it often while running. */
  schedule({ beats, bars }) {
    const run = this.#run;
    const now = this.context.currentTime - run.zero;
    run.music.gain.value = this.click ? 0.55 : 1;
    run.clicks.gain.value = this.click ? 0.45 : 0;
    const from = Math.max(run.musicUntil, now);
    const buffer = this.chunks.get(this.#address(from));
    if (buffer && from < now + this.chunkSeconds) {
      const offset = from % this.chunkSeconds;
      const source = new AudioBufferSourceNode(this.context, { buffer });
      source.connect(run.music);
      source.start(run.zero + from, offset);
      run.musicUntil = (Math.floor(from / this.chunkSeconds) + 1) * this.chunkSeconds;
    }
    const until = now + SCHEDULE_AHEAD;
    for (const beat of beats.slice(countUpTo(beats, Math.max(run.clicksUntil, now)), countUpTo(beats, until))) {
      if (this.click) this.#tick(run.zero + beat, bars[countUpTo(bars, beat) - 1] === beat);
    }
    run.clicksUntil = until;
  }

  #tick(when, startsBar) {
    const tone = new OscillatorNode(this.context, { frequency: startsBar ? 1760 : 1175 });
    const decay = new GainNode(this.context);
    decay.gain.setTargetAtTime(0, when, 0.012);
    tone.connect(decay).connect(this.#run.clicks);
    tone.start(when);
    tone.stop(when + 0.08);
  }

  #address(time) {
    return `${this.api}/sound/${Math.floor(time / this.chunkSeconds)}`;
  }
}
