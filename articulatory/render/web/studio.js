// The text box of `tonguesynth serve`.

export function openStudio(offer, { show, play, report }) {
  const form = document.getElementById("studio");
  const { text, voice, speak } = form.elements;
  voice.append(...offer.voices.map((name) => new Option(name)));
  form.hidden = false;

  /** Send the form, and hand the server's answer to `use`. */
  async function request(address, button, use) {
    button.disabled = true;
    report("");
    try {
      const response = await fetch(address, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ text: text.value, voice: voice.value }),
      });
      if (response.ok) await use(response);
      else report((await response.json().catch(() => ({}))).detail ?? response.statusText);
    } catch (error) {
      report(`The server gave no usable answer (${error.message}). Is it still running?`);
    } finally {
      button.disabled = false;
    }
  }

  const view = (then) => request("studio/view", speak, async (response) => show(await response.json()).then(then));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!speak.disabled) view(play);
  });
  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  for (const suffix of offer.downloads) {
    const button = document.getElementById("downloads").appendChild(document.createElement("button"));
    Object.assign(button, { type: "button", value: suffix.slice(1), textContent: suffix });
    button.addEventListener("click", () =>
      request(`api/say.${button.value}`, button, async (response) => {
        const href = URL.createObjectURL(await response.blob());
        Object.assign(document.createElement("a"), { href, download: `speech.${button.value}` }).click();
        URL.revokeObjectURL(href);
      }),
    );
  }
  view();
}
