// Keeps picture and sound together, and waits for the picture when it falls behind.

import { clamp } from "./dom.js";

const PATIENCE = 0.6; // seconds that the music goes on without its picture, so that changing take does not break it
const LOOP_MARGIN = 1; // seconds played on each side of a looped span, to show its joins

export class Player {
  time = 0;
  playing = false;
  waiting = false;
  reel = null;
  looped = null;
  #seenAt = 0;

  constructor(sound, picture, song) {
    Object.assign(this, { sound, picture, song });
  }

  play() {
    if (this.time >= this.song.duration - 0.05) this.seek(0);
    this.sound.context.resume();
    this.playing = true;
  }

  pause() {
    this.sound.stop();
    this.playing = false;
  }

  seek(time) {
    this.sound.stop();
    this.time = clamp(time, 0, this.song.duration);
  }

  /** Call it once for each frame of the screen. */
  tick() {
    const { sound, song, looped } = this;
    const again = looped ? Math.max(looped.start - LOOP_MARGIN, 0) : undefined;
    if (sound.running) {
      const turn = looped ? Math.min(looped.end + LOOP_MARGIN, song.duration) : Infinity;
      const before = this.time;
      this.time = Math.min(sound.time, song.duration);
      if (before < turn && this.time >= turn) this.seek(again);
      else if (this.time >= song.duration) this.pause();
    }
    const seen = !this.reel || this.picture.show(this.reel, this.time, song.duration, again);
    const audible = sound.prepare(this.time, song.duration, again);
    if (seen) this.#seenAt = this.time;
    if (this.playing && !sound.running && seen && audible) sound.start(this.time);
    else if (this.time - this.#seenAt > PATIENCE) sound.stop();
    if (sound.running) sound.schedule(song);
    this.waiting = !seen || (this.playing && !sound.running);
  }
}
