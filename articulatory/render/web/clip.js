// The clip that Python wrote into the page (see page.py), and its shapes at any time and anatomy.

const LABELS = ["phones", "words", "terms", "verdicts", "avatar"]; // long lists that hold no packed array

export function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

/** Replace every packed array anywhere inside `value` by a flat Float32Array. */
export async function unpack(value) {
  if (value === null || typeof value !== "object") return value;
  if (!("packed" in value)) {
    const keys = Object.keys(value).filter((key) => typeof value[key] === "object" && !LABELS.includes(key));
    await Promise.all(keys.map(async (key) => (value[key] = await unpack(value[key]))));
    return value;
  }
  const stream = new Response(fromBase64(value.packed)).body.pipeThrough(new DecompressionStream("deflate"));
  const differences = new Int32Array(await new Response(stream).arrayBuffer());
  const values = new Float32Array(differences.length);
  for (let at = 0, sum = 0; at < values.length; at++) values[at] = (sum += differences[at]) * value.step;
  return values;
}

/** A flat (rows, count) table as (count, rows). */
export function interleave(table, rows, out = new Float32Array(table.length)) {
  const count = table.length / rows;
  for (let row = 0; row < rows; row++) for (let at = 0; at < count; at++) out[at * rows + row] = table[row * count + at];
  return out;
}

/** A shape's points as a flat array. Each of its terms is scaled by one slider and one weight (scene.py). */
export function pointsOf(shape, { anatomy, weights }, out = new Float32Array(shape.modes.length / shape.terms.length)) {
  const { modes, axes } = shape;
  out.fill(0);
  for (const { slider, weight, first, end, start } of (shape.runs ??= runsOf(shape))) {
    const factor = (slider ? anatomy[slider - 1] : 1) * weights[weight];
    if (factor) for (let from = first, to = start; from < end; from++, to += axes) out[to] += factor * modes[from];
  }
  return out;
}

/** For each term and axis, the stretch of `modes` between its zeros, and where that starts among the points. */
function runsOf({ terms, modes, axes }) {
  const [count, runs] = [modes.length / terms.length / axes, []];
  for (let row = 0; row < terms.length * axes; row++) {
    const [slider, weight] = terms[Math.floor(row / axes)];
    let [first, end] = [row * count, (row + 1) * count];
    while (first < end && !modes[first]) first++;
    while (first < end && !modes[end - 1]) end--;
    if (first < end) runs.push({ slider, weight, first, end, start: (first - row * count) * axes + (row % axes) });
  }
  return runs;
}

/** Every row of a flat (rows, frames) table at a time in seconds. */
export function sample(table, clip, time) {
  const position = Math.min(time * clip.frameRate, clip.frames - 1);
  const [before, after, share] = [Math.floor(position), Math.ceil(position), position % 1];
  return Array.from({ length: table.length / clip.frames }, (_, row) => {
    return (1 - share) * table[row * clip.frames + before] + share * table[row * clip.frames + after];
  });
}

/** The index of the last interval that starts at or before a time; -1 if none does. */
export function indexAt(intervals, time) {
  let [low, high] = [-1, intervals.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (intervals[middle].start <= time + 1e-6) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function intervalAt(intervals, time) {
  const interval = intervals[indexAt(intervals, time)];
  return interval && time < interval.end ? interval : null;
}

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
