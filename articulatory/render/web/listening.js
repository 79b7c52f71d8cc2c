// The studio's microphone, and recordings that are chosen or dropped on it.

// The server's limits, with room for the recorder to stop and for base64.
const LONGEST_RECORDING = 58; // seconds
const LARGEST_RECORDING = 12e6; // bytes

function inBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

export function addListening(studio) {
  const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
  const record = add(studio.tools, "button", { type: "button", id: "record", textContent: "Record" });
  const open = add(studio.tools, "button", { type: "button", id: "open-recording", textContent: "Open a recording" });
  const file = add(studio.tools, "input", { type: "file", id: "recording", accept: "audio/*,video/*", hidden: true });
  const label = add(studio.tools, "label", { id: "compare-label" });
  const compare = add(label, "input", { type: "checkbox", id: "compare", checked: true });
  label.append(" Compare with the text");

  async function send(blob) {
    if (blob.size > LARGEST_RECORDING) {
      return studio.report(`That file is over ${LARGEST_RECORDING / 1e6} MB. Use tonguesynth animate for it.`);
    }
    const { text, voice, accent } = studio.fields();
    const comparison = compare.checked && text.trim() ? { text, accent: accent || null, listen: true } : {};
    const audio = await inBase64(blob).catch(() => null);
    if (audio === null) return studio.report("That cannot be read as a file.");
    await studio.request("studio/listen", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ audio, voice, ...comparison }),
    });
  }

  let recorder = null;
  async function start() {
    if (!navigator.mediaDevices) return studio.report("Browsers allow the microphone only on localhost or over HTTPS.");
    record.disabled = true;
    // A browser's noise suppression takes weak friction, such as f and θ, for noise.
    const audio = { noiseSuppression: false, echoCancellation: false, autoGainControl: false };
    const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error) => {
      studio.report(`The microphone cannot be used (${error.message}). Allow it, or open a recording.`);
    });
    record.disabled = false;
    if (!stream) return;
    studio.viewer.pause();
    const own = (recorder = new MediaRecorder(stream, { audioBitsPerSecond: 128000 }));
    const timer = setTimeout(() => own.stop(), 1000 * LONGEST_RECORDING);
    own.addEventListener("dataavailable", (event) => {
      clearTimeout(timer);
      for (const track of stream.getTracks()) track.stop();
      recorder = null;
      showRecording(false);
      send(event.data);
    });
    own.start();
    studio.report("");
    showRecording(true);
  }

  function showRecording(on) {
    record.textContent = on ? "Stop" : "Record";
    record.setAttribute("aria-pressed", on);
  }

  showRecording(false);
  record.addEventListener("click", () => (recorder ? recorder.stop() : start()));
  open.addEventListener("click", () => file.click());
  file.addEventListener("change", () => {
    const [chosen] = file.files;
    file.value = "";
    if (chosen) send(chosen);
  });
  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  studio.root.addEventListener("dragover", (event) => holdsFiles(event) && event.preventDefault());
  studio.root.addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    send(event.dataTransfer.files[0]);
  });
}
