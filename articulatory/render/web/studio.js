// The text boxes, chart and downloads of `tonguesynth serve`.
import { drawChart } from "./chart.js";
import { addListening } from "./listening.js";

export class Studio {
  shown = null; // the fields behind the clip on screen; null if it came from elsewhere, such as a recording

  constructor(form, offer, viewer) {
    const find = (id) => form.querySelector(`#${id}`);
    Object.assign(this, { form, viewer, find, root: form.parentElement, tools: find("tools") });
    const [text, compare] = [find("text"), find("other-text")];
    form.hidden = false;
    for (const [name, options] of Object.entries(offer.choices)) {
      const list = Object.assign(document.createElement("select"), { id: name, name, ariaLabel: name, title: name });
      list.append(...Object.entries(options).map(([value, label]) => new Option(label, value)));
      list.addEventListener("change", () => this.speak());
      find("choices").append(list);
    }
    for (const suffix of offer.downloads) {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: suffix });
      find("downloads").appendChild(button).addEventListener("click", () => {
        find("saving").open = false;
        this.download(suffix);
      });
    }

    let target = text; // the box that the chart writes in
    for (const box of [text, compare]) {
      box.addEventListener("focus", () => (target = box));
      box.addEventListener("input", () => this.showStatus());
      box.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
        event.preventDefault();
        form.requestSubmit();
      });
    }
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      viewer.focus();
      this.speak();
    });
    find("swap").addEventListener("click", () => {
      if (!compare.value.trim()) return compare.focus();
      [text.value, compare.value] = [compare.value, text.value];
      this.speak();
    });
    drawChart(find("chart"), offer.chart, async (sound, event) => {
      (event.shiftKey ? compare : target).value = sound.text;
      if (!(await this.speak())) return;
      const phones = viewer.clip.phones.filter((phone) => phone.label);
      this.restAt = phones[phones.length >> 1]; // the sound itself, between its two vowels
    });
    find("show-chart").addEventListener("click", ({ target: button }) => {
      button.ariaPressed = !(find("chart").hidden = !find("chart").hidden);
    });
    viewer.host.addEventListener("ended", () => this.restAt && viewer.seek(this.restAt.time));
    addEventListener("popstate", () => this.restore());
    addListening(this);
    this.defaults = this.fields();
    this.restore();
  }

  /** What the form asks for. A box or a list that is left empty is left out. */
  fields() {
    return Object.fromEntries([...new FormData(this.form)].filter(([name, value]) => name === "text" || value.trim()));
  }

  /** Each history entry holds its fields, so a reload or Back shows the same. They stay out of the address. */
  restore() {
    const fields = history.state ?? this.defaults;
    for (const control of this.form.querySelectorAll("[name]")) {
      control.value = fields[control.name] ?? "";
      if (control.selectedIndex < 0) control.selectedIndex = 0; // the server no longer offers it
    }
    return this.speak({ isRestored: true });
  }

  async speak({ isRestored = false } = {}) {
    const fields = this.fields();
    if (!(await this.request("studio/view", asJson(fields), { fields, play: !isRestored }))) return false;
    const isSame = isRestored || JSON.stringify(fields) === JSON.stringify(history.state);
    history[isSame ? "replaceState" : "pushState"](fields, "");
    return true;
  }

  /** Show the clip that the server answers with, and say whether that worked. It cancels any earlier request. */
  async request(address, options, { fields = null, play = true } = {}) {
    this.pending?.abort();
    const { signal } = (this.pending = new AbortController());
    return this.whileWorking(address, { ...options, signal }, async (response) => {
      await this.viewer.load(await response.json());
      if (signal.aborted) return false;
      Object.assign(this, { shown: fields, restAt: null });
      document.title = `${this.viewer.title || "Recording"} · tonguesynth`;
      if (play) this.viewer.play();
      return true;
    });
  }

  /** What is on screen, whatever the boxes hold by now. */
  download(suffix) {
    return this.whileWorking(`studio/speech${suffix}`, asJson({ ...this.shown, sliders: this.viewer.anatomy }), async (response) => {
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download: `speech${suffix}` }).click();
      URL.revokeObjectURL(href);
    });
  }

  async whileWorking(address, options, use) {
    this.jobs = (this.jobs ?? 0) + 1;
    this.report("");
    this.showStatus();
    try {
      const response = await fetch(address, options);
      if (response.ok) return await use(response);
      this.report((await response.json().catch(() => ({}))).detail ?? response.statusText);
    } catch (error) {
      if (!options.signal?.aborted) this.report(`The server gave no usable answer (${error.message}). Is it still running?`);
    } finally {
      this.jobs -= 1;
      this.showStatus();
    }
    return false;
  }

  showStatus() {
    const isStale = this.shown && JSON.stringify(this.shown) !== JSON.stringify(this.fields());
    this.find("status").textContent = this.jobs ? "Working…" : isStale ? "Not spoken yet. The picture, sound and downloads are of the earlier text." : "";
    this.viewer.host.classList.toggle("stale", Boolean(this.jobs || isStale));
    for (const button of this.find("downloads").children) button.disabled = !this.shown;
  }

  report(problem) {
    Object.assign(this.find("problem"), { textContent: problem, hidden: !problem });
  }
}

function asJson(fields) {
  return { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
}
