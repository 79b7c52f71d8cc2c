// How far the tongue is from the palate, by the map of articulatory.shape.contact.Roof.
import { clamp } from "./clip.js";

/** Fill `gaps` with the mm below the palate of flat `points`. The map is of the palate `before` any slider made it `now`. */
export function gapsBelow({ corner, cell, size, planes, anchors }, points, before, now, gaps) {
  const [[left, front], [rows, columns], cells] = [corner, size, size[0] * size[1]];
  const along = (distance, count) => clamp((distance / cell + 0.5) | 0, 0, count - 1);
  const cellAt = (x, y) => along(x - left, rows) * columns + along(y - front, columns);
  for (let vertex = 0; vertex < points.length / 3; vertex++) {
    const anchor = 3 * anchors[cellAt(points[3 * vertex], points[3 * vertex + 1])];
    const x = points[3 * vertex] + before[anchor] - now[anchor];
    const y = points[3 * vertex + 1] + before[anchor + 1] - now[anchor + 1];
    const z = points[3 * vertex + 2] + before[anchor + 2] - now[anchor + 2];
    const at = cellAt(x, y);
    gaps[vertex] = planes[at] * x + planes[cells + at] * y + planes[2 * cells + at] * z + planes[3 * cells + at];
  }
}
