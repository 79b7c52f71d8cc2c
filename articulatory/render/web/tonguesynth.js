// Speech for a three.js avatar in a page of your own. It imports nothing; docs/drive-an-avatar.md shows its use.

const SPAN = 10; // standard deviations of pose between a tongue target's weights 0 and 1
const AHEAD = 20; // s of sound that are fetched before they are due
const RELEASE = 0.25; // s in which the mouth goes back to rest after the last sentence
const WARNING = 0.08; // s that the sound card needs to start a sentence on time

/** Moves the morph targets under a three.js object as a .json file or a line of the stream says. */
export class Puppet {
  targets = new Map(); // each name's [influences, index] in every mesh that has it

  constructor(avatar) {
    avatar.traverse((mesh) => {
      for (const [name, index] of Object.entries(mesh.morphTargetDictionary ?? {})) {
        for (const spelling of new Set([name, name.replace(/_L$/, "Left").replace(/_R$/, "Right")])) {
          this.targets.set(spelling, [...(this.targets.get(spelling) ?? []), [mesh.morphTargetInfluences, index]]);
        }
      }
    });
  }

  /** `time` is in seconds from the clip's own start. The first and last shape hold outside it. */
  show({ blendshapes, pose, frame_rate }, time, strength = 1) {
    const position = Math.max(0, Math.min(time * frame_rate, pose.length - 1));
    const [before, after, share] = [Math.floor(position), Math.ceil(position), position % 1];
    const set = (name, from, to) => {
      for (const [influences, index] of this.targets.get(name) ?? []) influences[index] = strength * (from + share * (to - from));
    };
    for (const [name, weights] of Object.entries(blendshapes)) set(name, weights[before], weights[after]);
    set("tongue0", 1, 1);
    pose[before].forEach((weight, at) => set(`tongue${at + 1}`, 0.5 + weight / SPAN, 0.5 + pose[after][at] / SPAN));
  }
}

/** Plays the stream on an avatar. Its events "word" and "phone" have the new one, or null, as `detail`. */
export class Speaker extends EventTarget {
  #queue = []; // { sentence, source, at }, where `at` is its start on the context's clock
  #current = {};
  #stopping;

  constructor(avatar, { server, context = new AudioContext(), output = context.destination } = {}) {
    super();
    Object.assign(this, { puppet: new Puppet(avatar), server, context, output });
  }

  /** Takes the place of any earlier speech, and resolves when its sound ends or is stopped. */
  async say(text, fields = {}) {
    this.stop();
    const { context } = this;
    const { signal } = (this.#stopping = new AbortController());
    const endings = [];
    let end = 0;
    try {
      await context.resume();
      for await (const sentence of sentences(text, fields, { server: this.server, signal })) {
        const source = new AudioBufferSourceNode(context, { buffer: await soundOf(sentence, context) });
        signal.throwIfAborted();
        const at = Math.max(end, context.currentTime + WARNING); // after a late sentence, all moves together
        source.connect(this.output);
        source.start(at);
        end = at + sentence.duration;
        this.#queue.push({ sentence, source, at });
        endings.push(new Promise((resolve) => (source.onended = resolve)));
        while (endings.length > 2 && end - context.currentTime > AHEAD) await endings.shift();
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    await Promise.all(endings);
  }

  stop() {
    this.#stopping?.abort();
    const queue = this.#queue.splice(0);
    for (const { source } of queue) source.stop();
    if (queue.length) this.puppet.show(queue[0].sentence, 0, 0);
  }

  /** Call it before each picture is drawn. It goes by the sound that is leaving the loudspeaker. */
  update() {
    const { contextTime, performanceTime } = this.context.getOutputTimestamp();
    const heard = Math.min(contextTime + (performance.now() - performanceTime) / 1000, this.context.currentTime);
    while (this.#queue[1]?.at <= heard) this.#queue.shift();
    const { sentence, at } = this.#queue[0] ?? {};
    if (sentence) {
      const strength = Math.max(0, Math.min(1, 1 - (heard - at - sentence.duration) / RELEASE));
      this.puppet.show(sentence, heard - at, strength);
      if (!strength) this.#queue.shift(); // the page's own expressions have the mouth again
    }
    this.time = sentence ? sentence.start + heard - at : 0;
    for (const kind of ["word", "phone"]) {
      const found = sentence?.[`${kind}s`].find(({ start, end }) => start <= this.time && this.time < end);
      const detail = found?.label ? found : null;
      if (detail !== (this.#current[kind] ?? null)) this.dispatchEvent(new CustomEvent(kind, { detail: (this.#current[kind] = detail) }));
    }
  }
}

/** The lines of /api/stream, each as soon as it is spoken. `fields` are the API's, such as voice and rate. */
export async function* sentences(text, fields = {}, options = {}) {
  const response = await askServer("api/stream", { ...fields, text }, options);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const line of lines) {
        const sentence = JSON.parse(line);
        if (sentence.detail) throw new Error(sentence.detail);
        yield sentence;
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** A sentence as TalkingHead's speakAudio takes it. */
export async function forTalkingHead(sentence, context) {
  const timed = (items) => [
    items.map((item) => item.label),
    items.map((item) => 1000 * (item.start - sentence.start)),
    items.map((item) => 1000 * (item.end - item.start)),
  ];
  const [words, wtimes, wdurations] = timed(sentence.words);
  const [visemes, vtimes, vdurations] = timed(sentence.visemes.filter((viseme) => viseme.label !== "sil"));
  return { audio: await soundOf(sentence, context), words, wtimes, wdurations, visemes, vtimes, vdurations };
}

/** POST to `server`, which is by default the one that this module came from. */
export async function askServer(route, fields, { server, signal } = {}) {
  const address = new URL(route, server ? new URL(server.replace(/\/?$/, "/"), location) : import.meta.url);
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(address, { method: "POST", headers, body: JSON.stringify(fields), signal });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).detail ?? response.statusText);
  return response;
}

function soundOf(sentence, context) {
  return context.decodeAudioData(Uint8Array.from(atob(sentence.audio), (letter) => letter.charCodeAt(0)).buffer);
}
