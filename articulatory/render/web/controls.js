// Buttons, sliders and keys.
import { clamp } from "./clip.js";

const TURNS = { ArrowLeft: [10, 0], ArrowRight: [-10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] }; // degrees

/** `part` finds an element of the viewer, and keys are heard anywhere inside `keyTarget`. */
export function connectControls(part, player, solidView, keyTarget, signal) {
  const speed = part("speed");
  const stepSpeed = (step) => {
    speed.selectedIndex = clamp(speed.selectedIndex + step, 0, speed.length - 1);
    player.speed = Number(speed.value);
  };
  speed.addEventListener("change", () => stepSpeed(0));
  stepSpeed(0);
  part("play").addEventListener("click", () => player.toggle());
  part("previous").addEventListener("click", () => player.stepPhone(-1));
  part("next").addEventListener("click", () => player.stepPhone(1));
  part("loop").addEventListener("click", () => player.toggleLoop());
  part("scrubber").addEventListener("input", (event) => player.seek(event.target.valueAsNumber));
  part("show-head").addEventListener("change", () => player.refresh());

  const keys = {
    " ": () => player.toggle(),
    ArrowLeft: () => player.stepPhone(-1),
    ArrowRight: () => player.stepPhone(1),
    ArrowUp: () => player.stepWord(-1),
    ArrowDown: () => player.stepWord(1),
    ",": () => player.stepFrame(-1),
    ".": () => player.stepFrame(1),
    Home: () => player.seek(0),
    End: () => player.seek(Infinity),
    l: () => player.toggleLoop(),
    "-": () => stepSpeed(-1),
    "+": () => stepSpeed(1),
    "=": () => stepSpeed(1),
    m: () => part("show-head").click(),
  };
  for (const number of [1, 2, 3, 4]) keys[number] = () => part("angles").children[number - 1]?.click();

  let tabbed = false; // a control keeps its own keys only for someone who reached it by the keyboard
  keyTarget.addEventListener("pointerdown", () => (tabbed = false), { capture: true, signal });
  const onKey = (event) => {
    tabbed ||= event.key === "Tab";
    const turn = event.shiftKey && TURNS[event.key];
    const action = turn ? () => solidView?.turn(...turn) : (keys[event.key] ?? keys[event.key.toLowerCase()]);
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || !player.clip || modified || event.defaultPrevented || needsKey(event.composedPath()[0], event.key, tabbed)) return;
    event.preventDefault();
    action();
  };
  keyTarget.addEventListener("keydown", onKey, { signal });
}

function needsKey(target, key, tabbed) {
  if (target.matches("textarea, input[type=text]")) return true;
  return tabbed && target.matches(key === " " ? "button, select, summary, [type=checkbox]" : key.length > 1 ? "select, #sliders *" : ":not(*)");
}

/** Make one slider for each name. `onChange` gets all their values, in standard deviations. */
export function makeSliders(part, names, onChange) {
  const range = { type: "range", min: -2, max: 2, step: 0.05, value: 0 };
  const sliders = names.map(() => Object.assign(document.createElement("input"), range));
  const labels = names.map((name, index) => {
    const label = document.createElement("label");
    label.append(name, sliders[index]);
    return label;
  });
  const announce = () => onChange(sliders.map((slider) => slider.valueAsNumber));
  part("sliders").replaceChildren(...labels);
  part("sliders").oninput = announce;
  part("reset").onclick = () => {
    for (const slider of sliders) slider.value = 0;
    announce();
  };
  part("anatomy").hidden = !names.length;
  announce();
}
