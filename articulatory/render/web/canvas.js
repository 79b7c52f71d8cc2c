/** Setting the same size again would make a new picture, and lay the page out again. */
export function clearedContext(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.reset();
  return context;
}

/** A cleared 2D context that is measured in CSS pixels and sharp on any screen. */
export function freshContext(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const context = clearedContext(canvas, Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = context.lineCap = "round";
  return { context, width, height };
}

/** The same, with y upwards and [left, bottom, right, top] as large as fits. */
export function contextShowing(canvas, [left, bottom, right, top]) {
  const { context, width, height } = freshContext(canvas);
  const scale = Math.min(width / (right - left), height / (top - bottom));
  context.transform(scale, 0, 0, -scale, (width - scale * (left + right)) / 2, (height + scale * (bottom + top)) / 2);
  return context;
}

/** A line through flat `points`, which continues a `path` if there is one. */
export function traced(points, closed = false, path = new Path2D()) {
  path.moveTo(points[0], points[1]);
  for (let at = 2; at < points.length; at += 2) path.lineTo(points[at], points[at + 1]);
  if (closed) path.closePath();
  return path;
}

export function paint(context, path, { fill, stroke, width }, thickness = 1) {
  if (fill) {
    context.fillStyle = fill;
    context.fill(path);
  }
  if (stroke) {
    context.strokeStyle = stroke;
    context.lineWidth = thickness * width;
    context.stroke(path);
  }
}

export function dots(context, points, radius, colour) {
  if (!points.length) return;
  context.beginPath();
  for (const [x, y] of points) {
    context.moveTo(x, y);
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
  context.fillStyle = colour;
  context.fill();
}
