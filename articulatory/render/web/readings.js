// The phone, its caption, the breath, the voice and the palatogram (readings.py).
import { contextShowing, dots, paint, traced } from "./canvas.js";
import { intervalAt } from "./clip.js";

export function showReadings(part, { readings, frameRate, compared, symbols }, { time, frame, phone, isMeasured }) {
  const other = compared && intervalAt(compared.phones, time);
  const texts = {
    phone: (intervalAt(symbols, time) ?? phone)?.label,
    place: intervalAt(readings.dropouts, frame / frameRate) ? readings.dropout : phone?.caption,
    breath: readings.airflows[readings.airflow[frame]].caption,
    voicing: readings.voiced[frame] ? "vocal folds vibrate" : "",
    other: compared && `— ${compared.note}${other?.label ? `: ${other.label}, ${other.caption}` : ""}`,
  };
  if (!isMeasured) Object.assign(texts, { place: "not measured in this anatomy", breath: "" });
  for (const [name, text] of Object.entries(texts)) setText(part(name), text ?? "");
}

export function drawPalatogram(canvas, { readings, colours, frames }, { frame, isMeasured }) {
  const isTouched = (_, at) => isMeasured && readings.palatogram[(at >> 3) * frames + frame] & (128 >> (at & 7));
  const touched = readings.electrodes.filter(isTouched);
  const wanted = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio, ...touched.flat()];
  if (wanted.length === canvas.shown?.length && wanted.every((value, at) => value === canvas.shown[at])) return;
  canvas.shown = wanted;
  const context = contextShowing(canvas, [0, 0, 10, 10]);
  paint(context, traced(readings.palate, true), { fill: colours.air, stroke: colours.bone_edge, width: 0.12 });
  dots(context, readings.electrodes, 0.16, colours.bone_edge);
  dots(context, touched, 0.44, colours.contact_ink);
}

/** Writing the same text again would lay the page out again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function setPressed(button, isPressed) {
  if (button.ariaPressed !== `${isPressed}`) button.ariaPressed = isPressed;
}
