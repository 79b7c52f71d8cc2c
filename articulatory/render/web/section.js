// The midsagittal section: the layers of section.py, then contacts and measured coils.
import { freshContext } from "./canvas.js";
import { pointsOf } from "./clip.js";

/** Draw one moment, and return the names of the places that are touched. */
export function drawSection(canvas, { section, colours }, moment) {
  const { context, width, height } = freshContext(canvas);
  const [front, bottom, back, top] = section.bounds;
  const scale = Math.min(width / (back - front), height / (top - bottom));
  context.transform(scale, 0, 0, -scale, (width - scale * (front + back)) / 2, (height + scale * (bottom + top)) / 2);
  context.lineJoin = context.lineCap = "round";

  const paint = (points, { fill, stroke, width }) => {
    context.beginPath();
    for (let at = 0; at < points.length; at += 2) context.lineTo(points[at], points[at + 1]);
    Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    if (fill) context.closePath();
    if (fill) context.fill();
    if (stroke) context.stroke();
  };
  const dots = (points, radius, colour) => {
    context.beginPath();
    for (const [y, z] of points) {
      context.moveTo(y, z);
      context.arc(y, z, radius, 0, 2 * Math.PI);
    }
    context.fillStyle = colour;
    context.fill();
  };

  for (const layer of section.layers) paint(pointsOf(layer.line, moment), layer);
  const touches = section.contactPairs.map((pair) => touched(pair, moment, section.touch));
  dots(touches.flat().map((touch) => touch.point), 1.2, colours.contact);
  const coils = moment.coils.map((coil) => coil.slice(1));
  dots(coils, 1.5, colours.ink);
  dots(coils, 1.1, colours.coil);
  return touches.filter((points) => points.length).map((points) => points[points.length >> 1].place);
}

/** The points of a pair's target that its organ touches. The sliders move both, so it is found here. */
function touched(pair, moment, reach) {
  const [organ, target] = [pointsOf(pair.organ, moment), pointsOf(pair.target, moment)];
  return pair.places.flatMap((place, index) => {
    const [y, z] = target.subarray(2 * index);
    for (let at = 0; at < organ.length; at += 2) {
      if (Math.hypot(organ[at] - y, organ[at + 1] - z) < reach) return { point: [y, z], place };
    }
    return [];
  });
}
