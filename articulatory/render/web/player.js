// The clock. The audio element keeps the time, so the picture cannot drift from the sound.
import { clamp, indexAt, intervalAt } from "./clip.js";

const LEAD = 0.04; // s before a word at which its loop starts, because the mouth is ahead of the sound

export class Player {
  /** `onChange` is called once for each screen refresh in which anything has changed. */
  constructor(sound, onChange) {
    Object.assign(this, { sound, onChange, time: 0, loop: null });
    sound.preservesPitch = true;
    for (const event of ["play", "pause", "ratechange"]) sound.addEventListener(event, () => this.refresh());
    // These keep a loop going in a hidden tab, which gets no refreshes, and at the very end.
    sound.addEventListener("timeupdate", () => this.playing && this.follow());
    sound.addEventListener("ended", () => (this.loop ? this.play() : this.moveTo(this.clip.duration)));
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
    // Safari's clock steps back a little just after the sound starts.
    const now = this.sound.currentTime;
    if (now > this.time || now < this.time - 0.1) this.time = now;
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
