/** A cleared 2D context that is measured in CSS pixels and sharp on any screen. */
export function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const [columns, rows] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
  const context = canvas.getContext("2d");
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return { context, width, height };
}

/** The same, with y upwards and [left, bottom, right, top] as large as fits. */
export function contextShowing(canvas, [left, bottom, right, top]) {
  const { context, width, height } = freshContext(canvas);
  const scale = Math.min(width / (right - left), height / (top - bottom));
  context.transform(scale, 0, 0, -scale, (width - scale * (left + right)) / 2, (height + scale * (bottom + top)) / 2);
  return context;
}

/** A line through flat `points`. One with a `fill` is closed. */
export function paint(context, points, { fill, stroke, width }) {
  context.beginPath();
  for (let at = 0; at < points.length; at += 2) context.lineTo(points[at], points[at + 1]);
  Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth: width, lineJoin: "round", lineCap: "round" });
  if (fill) context.closePath();
  if (fill) context.fill();
  if (stroke) context.stroke();
}

export function dots(context, points, radius, colour) {
  context.beginPath();
  for (const [x, y] of points) {
    context.moveTo(x, y);
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
  context.fillStyle = colour;
  context.fill();
}
