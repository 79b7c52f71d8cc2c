// The viewer as one component. MARKUP is viewer.html with its styles, which page.py puts before this.
import { AvatarView } from "./avatar.js";
import { fromBase64, intervalAt, sample, unpack } from "./clip.js";
import { connectControls, makeSliders } from "./controls.js";
import { Player } from "./player.js";
import { drawPalatogram, setPressed, setText, showReadings } from "./readings.js";
import { drawSection, outlineOf } from "./section.js";
import { SolidView } from "./solid.js";
import { Timeline } from "./timeline.js";
import { Transcript } from "./transcript.js";
import { showVerdicts } from "./verdicts.js";

/**
 * Lives in the shadow root of `host`, and draws only when something changes. The host gets the events
 * "play", "pause", "ended", "seek", "phone" and "word". The `detail` of the last two is the new one, or null.
 */
export class Viewer {
  anatomy = []; // the sliders, in standard deviations

  /** Keys are heard while the focus is inside `keyTarget`. */
  constructor(host, { keyTarget = host } = {}) {
    const root = host.attachShadow({ mode: "open" });
    root.innerHTML = MARKUP;
    const part = (id) => root.getElementById(id);
    const player = new Player(part("sound"), () => this.#draw());
    Object.assign(this, { host, part, player, current: {}, ending: new AbortController() });
    this.timeline = new Timeline(part("timeline"), player);
    this.transcript = new Transcript(part("sentence"), player);
    try {
      this.solidView = new SolidView(part("solid"), part("front"), () => player.refresh());
    } catch {
      part("no-webgl").hidden = false;
    }
    connectControls(part, player, this.solidView, keyTarget, this.ending.signal);
    const events = { play: "play", pause: "pause", ended: "ended", seeking: "seek" };
    for (const [heard, name] of Object.entries(events)) part("sound").addEventListener(heard, () => this.#emit(name, player.time));
    new ResizeObserver(() => player.refresh()).observe(part("views"));
  }

  /** Show what page.py's page_data gives. If it is called again meanwhile, the later clip wins. */
  async load(data) {
    this.wanted = data;
    const clip = await unpack(data);
    const { part, player, solidView } = this;
    try {
      if (clip.avatar && solidView) await (this.avatarView ??= new AvatarView(part("avatar"), () => player.refresh())).load(clip.avatar);
    } catch (error) {
      Object.assign(clip, { avatar: null, warning: `${clip.warning} Your character cannot be shown (${error.message}).`.trim() });
    }
    const hasAvatar = Boolean(clip.avatar && solidView);
    if (this.wanted !== data) return;
    [part("front").hidden, part("avatar").hidden] = [hasAvatar, !hasAvatar];
    part("views").classList.toggle("with-avatar", hasAvatar);
    const wav = fromBase64(clip.wav);
    const coils = clip.measured.length ? " Yellow dots are the sensors that recorded it." : "";
    part("note").textContent = `${clip.note} The face and throat are an average adult's. Turquoise marks contact.${coils}`;
    Object.assign(part("warning"), { textContent: clip.warning, hidden: !clip.warning });
    part("terms").hidden = !clip.terms;
    part("terms").lastElementChild.textContent = clip.terms;
    part("scrubber").max = clip.duration;
    part("loop").disabled = !clip.words.length;
    part("viewer").hidden = false;
    const buttons = Object.keys(solidView ? clip.solid.views : {}).map((textContent) => {
      return Object.assign(document.createElement("button"), { textContent, onclick: () => solidView.show(textContent) });
    });
    part("angles").replaceChildren(...buttons);
    if (`${clip.sliders}` !== `${player.clip?.sliders}`) {
      makeSliders(part, clip.sliders, (values) => {
        this.anatomy = values;
        player.refresh();
      });
    }
    showVerdicts(part("verdicts"), clip, (seconds) => player.stopAt(seconds));
    solidView?.load(clip);
    this.timeline.load(clip, wav);
    this.transcript.load(clip);
    player.load(clip, wav);
  }

  get clip() {
    return this.player.clip;
  }

  get title() {
    return this.part("sentence").textContent.trim().slice(0, 60);
  }

  get time() {
    return this.player.time;
  }

  play() {
    this.player.play();
  }

  pause() {
    this.player.sound.pause();
  }

  seek(seconds) {
    this.player.seek(seconds);
  }

  focus() {
    this.part("viewer").focus({ preventScroll: true });
  }

  /** Stop, and give back the sound and the WebGL context. */
  dispose() {
    this.pause();
    this.ending.abort();
    URL.revokeObjectURL(this.player.sound.src);
    for (const view of [this.solidView, this.avatarView]) view?.renderer.forceContextLoss();
  }

  #emit(name, detail) {
    this.host.dispatchEvent(new CustomEvent(name, { detail }));
  }

  #draw() {
    const { part, player, clip, time, anatomy } = this;
    const frame = Math.min(Math.round(time * clip.frameRate), clip.frames - 1);
    const measured = sample(clip.measured, clip, frame / clip.frameRate);
    const coils = Array.from({ length: measured.length / 3 }, (_, coil) => measured.slice(3 * coil, 3 * coil + 3));
    const [phone, word] = [intervalAt(clip.phones, time), intervalAt(clip.words, time)];
    const moment = { time, frame, phone, anatomy, weights: sample(clip.weights, clip, time) };
    moment.isMeasured = clip.slidersKeepContact !== false || !anatomy.some(Boolean);
    moment.coils = coils.filter((coil) => Math.max(...coil) < clip.missing / 2);
    moment.outlines = clip.section.layers.map((layer) => outlineOf(layer, moment));
    drawSection(part("cut"), clip, moment);
    this.solidView?.draw(moment, part("show-head").checked);
    if (clip.avatar) this.avatarView?.draw(clip.avatar, time);
    drawPalatogram(part("palatogram"), clip, moment);
    this.timeline.draw();
    // Text changes last, since reading a size after that would lay the page out once more.
    this.transcript.draw(time);
    showReadings(part, clip, moment);

    for (const button of part("angles").children) setPressed(button, button.textContent === this.solidView.name);
    part("scrubber").value = time;
    setPressed(part("loop"), Boolean(player.loop));
    setText(part("clock"), `${time.toFixed(2)} / ${clip.duration.toFixed(2)} s`);
    setText(part("play"), player.playing ? "Pause" : "Play");
    for (const [name, now] of Object.entries({ word, phone: phone?.label ? phone : null })) {
      if (now !== (this.current[name] ?? null)) this.#emit(name, (this.current[name] = now));
    }
  }
}
