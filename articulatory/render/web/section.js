// The midsagittal section: the layers of section.py, then what is measured in it. drawing.py does the same.
import { contextShowing, dots, paint, traced } from "./canvas.js";
import { pointsOf, sample } from "./clip.js";

/** A layer's path. One that only the sliders move is traced once for them. */
export function outlineOf(layer, moment) {
  if (layer.anatomy !== moment.anatomy) {
    layer.path = traced(pointsOf(layer.line, moment), layer.fill);
    if (!layer.line.terms.some(([, weight]) => weight)) layer.anatomy = moment.anatomy;
  }
  return layer.path;
}

export function drawSection(canvas, { section, colours, readings, compared }, moment) {
  const context = contextShowing(canvas, section.bounds);
  const { time, frame, phone } = moment;
  paint(context, outlineOf(section.fold, moment), section.fold);
  section.layers.forEach((layer, index) => paint(context, moment.outlines[index], layer));
  if (readings.voiced[frame]) paint(context, traced(pointsOf(section.voice, moment)), { stroke: colours.voice, width: 0.8 });
  dots(context, section.contactPairs.flatMap((pair) => touched(pair, moment, section.touch)), 1.1, colours.contact);
  const arrows = new Path2D();
  for (const arrow of breath(section.airways, readings, moment)) traced(arrow, false, arrows);
  paint(context, arrows, { stroke: colours.breath, width: 0.5 });
  if (compared) {
    const other = { anatomy: moment.anatomy, weights: sample(compared.weights, compared, time) };
    for (const line of compared.lines) paint(context, traced(pointsOf(line, other)), { stroke: colours.other, width: 0.8 });
  }
  // The place was measured in the speaker's own anatomy.
  if (phone?.point && Math.abs(time - phone.time) <= readings.marked && !moment.anatomy.some(Boolean)) {
    context.beginPath();
    context.arc(...phone.point, 4.5, 0, 2 * Math.PI);
    Object.assign(context, { strokeStyle: colours.contact_ink, lineWidth: 0.55 }).stroke();
  }
  const coils = moment.coils.map((coil) => coil.slice(1));
  dots(context, coils, 1.5, colours.ink);
  dots(context, coils, 1.1, colours.coil);
}

/** The points of a target that its organ touches. The sliders move both, so it is found here. */
function touched(pair, moment, reach) {
  const [organ, target] = pair.map((line) => pointsOf(line, moment));
  const points = [];
  for (let point = 0; point < target.length; point += 2) {
    const y = target[point], z = target[point + 1];
    for (let at = 0; at < organ.length; at += 2) {
      const across = organ[at] - y, up = organ[at + 1] - z;
      if (across * across + up * up >= reach * reach) continue;
      points.push([y, z]);
      break;
    }
  }
  return points;
}

/** Arrowheads that drift along the breath's way, or stand behind the closure that blocks it. */
function* breath(airways, { airflow, airflows, stops, nowhere, stride, drift }, moment) {
  const [{ name }, stop] = [airflows[airflow[moment.frame]], stops[moment.frame]];
  if (name === "none" || !moment.isMeasured) return;
  const way = pointsOf(airways[name] ?? airways.oral, moment);
  const isBlocked = stop > nowhere;
  const end = isBlocked ? way.findLastIndex((y, at) => at % 2 === 0 && y > stop) : way.length;
  for (let at = isBlocked ? 0 : 2 * (Math.floor(moment.time * drift) % stride); at < end - 2; at += 2 * stride) {
    const [y, z] = [way[at], way[at + 1]];
    const angle = Math.atan2(way[at + 3] - z, way[at + 2] - y);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    yield [y - 1.3 * cos + sin, z - 1.3 * sin - cos, y, z, y - 1.3 * cos - sin, z - 1.3 * sin + cos];
  }
}
