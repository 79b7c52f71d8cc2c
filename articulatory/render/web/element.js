// <tongue-viewer>: the viewer as a custom element. It shows its `text`, or the .html file at its `src`.
import { askServer } from "./tonguesynth.js";
import { Viewer } from "./viewer.js";

export class TongueViewer extends HTMLElement {
  static observedAttributes = ["text", "voice", "src"];
  #viewer;
  #pending;

  /** Made on first use. With the attribute `page-keys` it hears the keys of the whole page. */
  get viewer() {
    return (this.#viewer ??= new Viewer(this, { keyTarget: this.hasAttribute("page-keys") ? document : this }));
  }

  attributeChangedCallback() {
    queueMicrotask(() => {
      const [text, voice, src] = TongueViewer.observedAttributes.map((name) => this.getAttribute(name));
      if (this.asked === (this.asked = JSON.stringify([text, voice, src])) || !(src || text)) return;
      (src ? this.open(src) : this.say(text, { voice })).catch((error) => this.dispatchEvent(new ErrorEvent("error", { error, message: error.message })));
    });
  }

  /** Have the server speak, and resolve when it is ready to play. `fields` are the API's, and `compare`. */
  say(text, fields = {}) {
    const server = this.getAttribute("server");
    return this.#show(async (signal) => (await askServer("studio/view", { ...fields, text }, { server, signal })).json());
  }

  /** Show a page that `-o x.html` wrote. None of its scripts is run. */
  open(address) {
    return this.#show(async (signal) => {
      const page = new DOMParser().parseFromString(await (await fetch(address, { signal })).text(), "text/html");
      const clip = JSON.parse(page.getElementById("data")?.textContent ?? "{}").clip;
      if (!clip) throw new Error(`${address} is not a page that tonguesynth wrote.`);
      return clip;
    });
  }

  async #show(fetchClip) {
    this.#pending?.abort();
    const { signal } = (this.#pending = new AbortController());
    try {
      await this.viewer.load(await fetchClip(signal));
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    if (!signal.aborted) this.dispatchEvent(new Event("load"));
  }

  get time() {
    return this.viewer.time;
  }

  get duration() {
    return this.viewer.clip?.duration ?? 0;
  }

  get words() {
    return this.viewer.clip?.words ?? [];
  }

  play() {
    if (this.viewer.clip) this.viewer.play();
  }

  pause() {
    this.viewer.pause();
  }

  seek(seconds) {
    if (this.viewer.clip) this.viewer.seek(seconds);
  }

  /** One that is only moved within the page goes on. */
  disconnectedCallback() {
    queueMicrotask(() => this.isConnected || this.#viewer?.pause());
  }
}

if (!customElements.get("tongue-viewer")) customElements.define("tongue-viewer", TongueViewer);
