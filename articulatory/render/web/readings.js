// The phone, its caption, the breath, the voice and the palatogram (readings.py).
import { contextShowing, dots, paint } from "./canvas.js";
import { intervalAt } from "./clip.js";

export function showReadings(part, { readings, colours, frames, frameRate, compared, symbols }, { time, frame, phone }) {
  const other = compared && intervalAt(compared.phones, time);
  const texts = {
    phone: (intervalAt(symbols, time) ?? phone)?.label,
    place: intervalAt(readings.dropouts, frame / frameRate) ? readings.dropout : phone?.caption,
    breath: readings.airflows[readings.airflow[frame]].caption,
    voicing: readings.voiced[frame] ? "vocal folds vibrate" : "",
    other: compared && `— ${compared.note}${other?.label ? `: ${other.label}, ${other.caption}` : ""}`,
  };
  for (const [name, text] of Object.entries(texts)) setText(part(name), text ?? "");

  const context = contextShowing(part("palatogram"), [0, 0, 10, 10]);
  const isTouched = (_, at) => readings.palatogram[(at >> 3) * frames + frame] & (128 >> (at & 7));
  paint(context, readings.palate, { fill: colours.air, stroke: colours.bone_edge, width: 0.12 });
  dots(context, readings.electrodes, 0.16, colours.bone_edge);
  dots(context, readings.electrodes.filter(isTouched), 0.44, colours.contact_ink);
}

/** Writing the same text again would lay the page out again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
