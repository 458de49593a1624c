// The marks on the map. Each has a dark edge, which keeps light colours legible on light tiles.

export const INK = "#0b1020";
export const FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif";
export const TURN = 2 * Math.PI;
export const LABEL_FONT = `600 11px ${FONT}`;

export function paint(context, fill, edge, edgeWidth) {
  Object.assign(context, { fillStyle: fill, strokeStyle: edge, lineWidth: edgeWidth });
  context.stroke();
  context.fill();
}

export function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, TURN);
}

/** `heading` and `gape`, half the mouth's opening, are radians. */
export function drawPacman(context, { x, y }, { color, size, heading, gape }) {
  const back = size * 0.25;
  context.beginPath();
  context.arc(x, y, size, heading + gape, heading - gape + TURN);
  context.lineTo(x - back * Math.cos(heading), y - back * Math.sin(heading));
  context.closePath();
  paint(context, color, INK, 4);
}

export function drawRing(context, { x, y }, radius, color) {
  circle(context, x, y, radius);
  outline(context, color);
}

export function drawFrame(context, { x, y }, side, color) {
  context.beginPath();
  context.rect(x - side / 2, y - side / 2, side, side);
  outline(context, color);
}

function outline(context, color) {
  Object.assign(context, { strokeStyle: INK, lineWidth: 4.5 });
  context.stroke();
  Object.assign(context, { strokeStyle: color, lineWidth: 2 });
  context.stroke();
}

export function drawLabel(context, text, x, y, color) {
  Object.assign(context, { font: LABEL_FONT, textAlign: "center", textBaseline: "middle" });
  Object.assign(context, { strokeStyle: INK, lineWidth: 4, fillStyle: color });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

/** A fruit on a small canvas of its own: copying it is much faster than drawing it. */
export function fruitSprite(color, radius, isEaten) {
  const reach = Math.ceil(radius * 1.9 + 1);
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = Math.ceil(2 * reach * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.translate(canvas.width / 2, canvas.height / 2);
  context.scale(devicePixelRatio, devicePixelRatio);
  (isEaten ? drawEatenFruit : drawFruit)(context, color, radius);
  return canvas;
}

/** A small, dim ring. */
function drawEatenFruit(context, color, radius) {
  circle(context, 0, 0, Math.max(radius * 0.55, 1));
  paint(context, INK, `${color}b0`, Math.min(radius * 0.5, 3));
}

function drawFruit(context, color, radius) {
  if (radius >= 5) {
    context.beginPath();
    context.ellipse(radius * 0.5, -radius * 1.2, radius * 0.55, radius * 0.26, -0.6, 0, TURN);
    paint(context, "#6fdc8c", INK, 2);
  }
  circle(context, 0, 0, radius);
  paint(context, color, INK, Math.min(radius * 0.7, 3));
  if (radius >= 4) {
    circle(context, -radius * 0.35, -radius * 0.35, radius * 0.24);
    context.fillStyle = "#ffffffb0";
    context.fill();
  }
}
