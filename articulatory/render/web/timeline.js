// Words and phones over the waveform. A long clip scrolls, so that its phones stay legible.
import { freshContext } from "./canvas.js";
import { clamp, indexAt, intervalAt } from "./clip.js";

const PIXELS_PER_SECOND = 260; // at least
const ROW = 27; // pixels
const SWIPE = 8; // pixels that a finger moves before a tap becomes a swipe
const WAV_HEADER = 44; // bytes

export class Timeline {
  constructor(canvas, player) {
    Object.assign(this, { canvas, player });
    const timeAt = ({ offsetX }) => this.start + clamp(offsetX / canvas.clientWidth, 0, 1) * this.span;
    const seek = (event) => {
      player.seek(timeAt(event));
      this.followed = player.time; // the strip stays still under the pointer
    };
    let touch = null;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.held = true;
      touch = event.pointerType === "touch" ? { from: event.clientX, start: this.start, swiped: false } : null;
      if (!touch) seek(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!this.held) return;
      if (!touch) return seek(event);
      touch.swiped ||= Math.abs(event.clientX - touch.from) > SWIPE;
      if (touch.swiped) this.scrollTo(touch.start - ((event.clientX - touch.from) / canvas.clientWidth) * this.span);
    });
    canvas.addEventListener("pointerup", (event) => touch && !touch.swiped && seek(event));
    canvas.addEventListener("lostpointercapture", () => {
      this.held = false;
      this.heldUntil = performance.now() + 500; // long enough for the second click of two
    });
    canvas.addEventListener("dblclick", (event) => player.loopWord(timeAt(event)));
    const wheel = (event) => {
      const pixels = event.deltaX || (event.shiftKey ? event.deltaY : 0);
      if (!event.shiftKey && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
      event.preventDefault();
      this.scrollTo(this.start + (pixels / canvas.clientWidth) * this.span);
    };
    canvas.addEventListener("wheel", wheel, { passive: false });
  }

  scrollTo(start) {
    this.start = start;
    this.player.refresh();
  }

  /** Keep the playhead in view, unless the user has just put the strip where it is. */
  follow({ time, loop, playing }) {
    const isInView = (seconds) => this.start <= seconds && seconds <= this.start + this.span;
    const isHeld = this.held || (playing && performance.now() < this.heldUntil);
    if (!isHeld && time !== this.followed && !(loop && (isInView(loop.word.start) || isInView(loop.end)))) {
      this.start = clamp(this.start, time - 0.8 * this.span, time - 0.1 * this.span);
    }
    this.followed = time;
    this.start = clamp(this.start, 0, this.clip.duration - this.span);
  }

  load(clip, wav) {
    const samples = new Int16Array(wav.buffer, WAV_HEADER);
    let peak = 1;
    for (let at = 0; at < samples.length; at++) if (Math.abs(samples[at]) > peak) peak = Math.abs(samples[at]);
    Object.assign(this, { clip, start: 0, samples, peak, painted: null });
    this.rows = [clip.words, clip.symbols.length ? clip.symbols : clip.phones, clip.compared?.phones].filter(Boolean);
    this.canvas.style.height = `${this.rows.length * ROW + 42}px`;
  }

  draw() {
    const { context, width, height } = freshContext(this.canvas);
    if (!width || !height) return;
    const { clip, player: { time, loop } } = this;
    const { accent, ink } = clip.colours;
    this.span = Math.min(clip.duration, width / PIXELS_PER_SECOND);
    this.follow(this.player);
    const scale = width / this.span;
    const scrolled = Math.round(this.start * scale * devicePixelRatio) / devicePixelRatio;
    const x = (seconds) => seconds * scale - scrolled;

    const first = Math.floor(scrolled / width) * width;
    if (this.painted !== (this.painted = `${first} ${width} ${devicePixelRatio}`)) this.paintStrip(first, 2 * width, height, scale);
    const [left, ratio] = [Math.round((first - scrolled) * devicePixelRatio), devicePixelRatio];
    context.drawImage(this.strip, left / ratio, 0, this.strip.width / ratio, this.strip.height / ratio);
    this.rows.forEach((intervals, row) => this.drawIntervals(context, [intervalAt(intervals, time)], row, x, true));
    for (const { start, end } of between(clip.readings.dropouts, this.start, this.start + this.span)) {
      const [left, right] = [Math.max(x(start), 0), Math.min(x(end), width)];
      context.fillStyle = `${clip.colours.coil}80`;
      context.fillRect(x(start), 0, x(end) - x(start), height);
      this.setType(context, 13).fillStyle = ink;
      if (right - left > 40) context.fillText("not recorded", (left + right) / 2, height - 12, right - left);
    }
    context.fillStyle = accent;
    context.fillRect(x(time) - 1, clip.phones.length ? this.rows.length * ROW + 2 : 0, 2, height);
    if (loop) {
      Object.assign(context, { fillStyle: `${accent}1c`, globalCompositeOperation: "destination-over" });
      context.fillRect(x(loop.start), 0, x(loop.end) - x(loop.start), height);
    }
  }

  /** All that only scrolls is painted once, from the pixel `first`, and copied for each frame. */
  paintStrip(first, width, height, scale) {
    const { context } = freshContext((this.strip ??= document.createElement("canvas")), width, height);
    const [start, end] = [first / scale, (first + width) / scale];
    this.font = getComputedStyle(this.canvas).fontFamily;
    context.fillStyle = `${this.clip.colours.faint}99`;
    this.drawWaveform(context, start, end, width, this.rows.length * ROW + 4, height - 2);
    const x = (seconds) => seconds * scale - first;
    this.rows.forEach((intervals, row) => this.drawIntervals(context, between(intervals, start, end), row, x, false));
  }

  setType(context, size) {
    return Object.assign(context, { font: `${size}px ${this.font}`, textAlign: "center", textBaseline: "middle" });
  }

  drawIntervals(context, intervals, row, x, current) {
    const { accent, ink, faint, other } = this.clip.colours;
    this.setType(context, row ? 15 : 13);
    for (const { label, start, end, time: peak } of intervals.filter((interval) => interval?.label)) {
      const [left, room] = [x(start), x(end) - x(start)];
      const differs = row === 2 && intervalAt(this.clip.phones, peak)?.label !== label;
      if (current) context.clearRect(left, 4 + row * ROW, room, ROW - 2);
      context.fillStyle = current ? [`${accent}30`, accent, other][row] : differs ? `${other}40` : `${faint}1a`;
      context.beginPath();
      context.roundRect(left + 0.5, 4 + row * ROW, Math.max(room - 1, 0.5), ROW - 2, 4);
      context.fill();
      context.fillStyle = current && row ? "#fff" : ink;
      context.fillText(label, left + room / 2, 4 + (row + 0.5) * ROW, Math.max(room - 2, 7));
    }
  }

  drawWaveform(context, start, end, width, top, bottom) {
    const { samples, clip: { sampleRate } } = this;
    const scale = (bottom - top) / 2 / this.peak;
    const sampleAt = (column) => Math.min(Math.floor((start + (column / width) * (end - start)) * sampleRate), samples.length);
    for (let column = 0; column < width; column++) {
      let low = 0, high = 0;
      for (let at = sampleAt(column), last = sampleAt(column + 1); at < last; at++) {
        low = Math.min(low, samples[at]);
        high = Math.max(high, samples[at]);
      }
      context.fillRect(column, (top + bottom) / 2 - high * scale, 1, (high - low) * scale + 0.5);
    }
  }
}

function between(intervals, start, end) {
  return intervals.slice(Math.max(indexAt(intervals, start), 0), indexAt(intervals, end) + 1);
}
