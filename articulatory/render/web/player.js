// The clock. The audio element keeps the time, so the picture cannot drift from the sound.
import { clamp, indexAt, intervalAt } from "./clip.js";

const LEAD = 0.04; // s before a word at which its loop starts, because the mouth is ahead of the sound
const JUMP = 0.05; // s beyond which a seek is not one of ours, but by a media key, say

export class Player {
  /** `onChange` is called once for each screen refresh in which anything has changed. */
  constructor(sound, onChange) {
    Object.assign(this, { sound, onChange, time: 0, loop: null });
    sound.preservesPitch = true;
    for (const event of ["play", "pause", "ratechange"]) sound.addEventListener(event, () => this.refresh());
    // These keep a loop going in a hidden tab, which gets no refreshes, and at the very end.
    sound.addEventListener("timeupdate", () => this.playing && this.follow());
    sound.addEventListener("ended", () => {
      if (!sound.ended) return; // it has been moved since
      if (this.loop) this.play();
      else this.time = this.clip.duration; // not by a seek, after which Firefox would end again, for ever
      this.refresh();
    });
    sound.addEventListener("seeking", () => {
      if (Math.abs(sound.currentTime - this.time) > JUMP) this.time = sound.currentTime;
      this.refresh();
    });
  }

  load(clip, wav) {
    URL.revokeObjectURL(this.sound.src);
    this.sound.src = URL.createObjectURL(new Blob([wav], { type: "audio/wav" }));
    Object.assign(this, { clip, loop: null });
    this.seek(0);
  }

  get playing() {
    return !this.sound.paused;
  }

  play() {
    const { start, end } = this.loop ?? { start: 0, end: this.clip.duration };
    if (this.sound.ended || this.time >= end - 0.01) this.moveTo(start);
    // A browser refuses to start sound that no click asked for; the button then still says "Play".
    this.sound.play().catch(() => this.refresh());
  }

  toggle() {
    if (this.playing) this.sound.pause();
    else this.play();
  }

  set speed(speed) {
    this.sound.playbackRate = this.sound.defaultPlaybackRate = speed;
  }

  seek(time) {
    this.moveTo(time);
    if (this.loop) this.loop = this.loopAt(this.time);
  }

  moveTo(time) {
    this.sound.currentTime = this.time = clamp(time, 0, this.clip.duration);
    this.refresh();
  }

  stopAt(time) {
    this.sound.pause();
    this.seek(time);
  }

  /** Stop at the constriction of a neighbouring phone. */
  stepPhone(step) {
    const phones = this.clip.phones.filter((phone) => phone.label || phone.caption);
    const inPause = !intervalAt(phones, this.time);
    this.stopAt(phones[indexAt(phones, this.time) + step + (inPause && step < 0)]?.time ?? this.time);
  }

  stepWord(step) {
    const word = this.clip.words[indexAt(this.clip.words, this.time) + step];
    if (word) this.seek(word.start);
  }

  stepFrame(step) {
    this.stopAt(this.time + step / this.clip.frameRate);
  }

  toggleLoop() {
    if (this.loop) this.loop = null;
    else this.loopWord(this.time);
    this.refresh();
  }

  loopWord(time) {
    this.loop = this.loopAt(time);
    if (!this.loop) return;
    this.moveTo(this.loop.start);
    this.play();
  }

  loopAt(time) {
    const word = this.clip.words[Math.max(indexAt(this.clip.words, time), 0)];
    return word ? { word, start: Math.max(word.start - LEAD, 0), end: word.end } : null;
  }

  follow() {
    // Only a seek goes back. Safari's clock does so just after the sound starts, and the picture waits for it.
    if (!this.sound.seeking) this.time = Math.max(this.time, this.sound.currentTime);
    if (this.loop && this.time >= this.loop.end) this.moveTo(this.loop.start);
  }

  refresh() {
    this.waiting ??= requestAnimationFrame(() => {
      this.waiting = null;
      if (this.playing) {
        this.follow();
        this.refresh();
      }
      if (this.clip) this.onChange();
    });
  }
}
