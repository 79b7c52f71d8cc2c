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
    Object.assign(this, { clip, start: 0, samples: new Int16Array(wav.buffer, WAV_HEADER) });
    this.peak = 1;
    for (let at = 0; at < this.samples.length; at++) this.peak = Math.max(this.peak, Math.abs(this.samples[at]));
    this.rows = [clip.words, clip.symbols.length ? clip.symbols : clip.phones, clip.compared?.phones].filter(Boolean);
    this.canvas.style.height = `${this.rows.length * ROW + 42}px`;
  }

  draw() {
    const { context, width, height } = freshContext(this.canvas);
    const { clip, player: { time, loop } } = this;
    const { accent, ink, faint, other } = clip.colours;
    this.span = Math.min(clip.duration, width / PIXELS_PER_SECOND);
    this.follow(this.player);
    const x = (seconds) => ((seconds - this.start) / this.span) * width;

    if (loop) {
      context.fillStyle = `${accent}1c`;
      context.fillRect(x(loop.start), 0, x(loop.end) - x(loop.start), height);
    }
    context.fillStyle = `${faint}99`;
    this.drawWaveform(context, width, this.rows.length * ROW + 4, height - 2);
    Object.assign(context, { textAlign: "center", textBaseline: "middle" });
    const font = getComputedStyle(this.canvas).fontFamily;
    this.rows.forEach((intervals, row) => {
      context.font = `${row ? 15 : 13}px ${font}`;
      for (const { label, start, end, time: peak } of this.visible(intervals).filter((interval) => interval.label)) {
        const [left, room, current] = [x(start), x(end) - x(start), start <= time + 1e-6 && time < end];
        const differs = row === 2 && intervalAt(clip.phones, peak)?.label !== label;
        context.fillStyle = current ? [`${accent}30`, accent, other][row] : differs ? `${other}40` : `${faint}1a`;
        context.beginPath();
        context.roundRect(left + 0.5, 4 + row * ROW, Math.max(room - 1, 0.5), ROW - 2, 4);
        context.fill();
        context.fillStyle = current && row ? "#fff" : ink;
        context.fillText(label, left + room / 2, 4 + (row + 0.5) * ROW, Math.max(room - 2, 7));
      }
    });
    context.font = `13px ${font}`;
    for (const { start, end } of this.visible(clip.readings.dropouts)) {
      const [left, right] = [Math.max(x(start), 0), Math.min(x(end), width)];
      context.fillStyle = `${clip.colours.coil}80`;
      context.fillRect(x(start), 0, x(end) - x(start), height);
      context.fillStyle = ink;
      if (right - left > 40) context.fillText("not recorded", (left + right) / 2, height - 12, right - left);
    }
    context.fillStyle = accent;
    context.fillRect(x(time) - 1, clip.phones.length ? this.rows.length * ROW + 2 : 0, 2, height);
  }

  visible(intervals) {
    return intervals.slice(Math.max(indexAt(intervals, this.start), 0), indexAt(intervals, this.start + this.span) + 1);
  }

  drawWaveform(context, width, top, bottom) {
    const rate = this.clip.sampleRate;
    const scale = (bottom - top) / 2 / this.peak;
    const sampleAt = (column) => Math.floor((this.start + (column / width) * this.span) * rate);
    context.beginPath();
    for (let column = 0; column < width; column++) {
      let [low, high] = [0, 0];
      for (let at = sampleAt(column), end = Math.min(sampleAt(column + 1), this.samples.length); at < end; at++) {
        low = Math.min(low, this.samples[at]);
        high = Math.max(high, this.samples[at]);
      }
      context.rect(column, (top + bottom) / 2 - high * scale, 1, (high - low) * scale + 0.5);
    }
    context.fill();
  }
}
