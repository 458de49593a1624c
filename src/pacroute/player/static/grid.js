// The background where there are no tiles: parallels and meridians at round degrees.
import { FONT, INK } from "player/shapes.js";
import { wrapped } from "player/projection.js";

const LINE_COLOR = "#18203a";
const LABEL_COLOR = "#66739b";
const SPACING_PX = 85;
const SCALE_BAR_PX = 160;
const METRES_PER_DEGREE = 111_320;
const CURVE_STEPS = 90;

export function drawGrid(context, view) {
  const { south, north, west, east } = degreesInView(view);
  const middle = view.place({ x: view.width / 2, y: view.height / 2 });
  const latStep = roundStep(SPACING_PX / view.pixelsPerMetre(middle.lat) / METRES_PER_DEGREE);
  const isCurved = Boolean(view.projection.pole);
  const lonStep = roundStep(isCurved ? (east - west) / 12 : (SPACING_PX * 360) / view.worldWidth);
  context.fillStyle = INK;
  context.fillRect(0, 0, view.width, view.height);
  Object.assign(context, { strokeStyle: LINE_COLOR, fillStyle: LABEL_COLOR, lineWidth: 1 });
  Object.assign(context, { font: `10px ${FONT}`, textAlign: "left", textBaseline: "alphabetic" });
  context.beginPath();
  for (const lat of multiples(latStep, south, north)) {
    const start = view.pixel({ lat, lon: isCurved ? middle.lon : west });
    const y = Math.round(start.y) + 0.5;
    if (isCurved)
      traceCurve(context, view, (share) => ({ lat, lon: west + share * (east - west) }));
    else context.rect(-1, y, view.width + 2, 0);
    const isClearOfScaleBar = y < view.height - 32;
    if (isClearOfScaleBar)
      context.fillText(label(lat, latStep, "NS"), isCurved ? start.x + 4 : 8, y - 5);
  }
  for (const lon of multiples(lonStep, west, east)) {
    if (isCurved) {
      traceCurve(context, view, (share) => ({ lat: south + share * (north - south), lon }));
    } else {
      const x = Math.round(view.projection.point(0, lon).x * view.scale - view.left) + 0.5;
      context.rect(x, -1, 0, view.height + 2);
      const text = label(wrapped(lon, 360), lonStep, "EW");
      if (x > SCALE_BAR_PX && x + 5 + context.measureText(text).width < view.width)
        context.fillText(text, x + 5, view.height - 8);
    }
  }
  context.stroke();
}

function degreesInView(view) {
  const { pole } = view.projection;
  const { width, height } = view;
  if (!pole) {
    const [north, south] = [0, height].map((y) => view.place({ x: 0, y }).lat);
    const [west, east] = [0, width].map((x) => ((view.left + x) / view.worldWidth) * 360 - 180);
    return { south: Math.max(south, -85), north: Math.min(north, 85), west, east };
  }
  const axis = view.pixel({ lat: pole * 90, lon: 0 });
  const nearest = {
    x: Math.min(Math.max(axis.x, 0), width),
    y: Math.min(Math.max(axis.y, 0), height),
  };
  const corners = [0, width].flatMap((x) => [0, height].map((y) => ({ x, y })));
  const places = [nearest, ...corners].map((pixel) => view.place(pixel));
  const lats = places.map(({ lat }) => lat);
  const middle = view.place({ x: width / 2, y: height / 2 }).lon;
  const lons = view.shows(axis.x, axis.y, 1)
    ? [-180, 180]
    : places.map(({ lon }) => middle + wrapped(lon - middle, 360));
  const [south, north] = [Math.min(...lats), Math.max(...lats)];
  return { south, north, west: Math.min(...lons), east: Math.max(...lons) };
}

function roundStep(least_deg) {
  if (least_deg > 10) return least_deg > 15 ? 30 : 15;
  const power = 10 ** Math.floor(Math.log10(least_deg));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least_deg);
}

function multiples(step, from, to) {
  const first = Math.ceil(from / step);
  return Array.from(
    { length: Math.floor(to / step) - first + 1 },
    (_, index) => (first + index) * step,
  );
}

function label(degrees, step, [positive, negative]) {
  const decimals = Math.max(0, Math.ceil(-Math.log10(step) - 1e-9));
  const side = Math.abs(degrees) % 180 === 0 ? "" : degrees > 0 ? positive : negative;
  return `${Math.abs(degrees).toFixed(decimals)}°${side}`;
}

function traceCurve(context, view, placeAt) {
  for (let step = 0; step <= CURVE_STEPS; step++) {
    const { x, y } = view.pixel(placeAt(step / CURVE_STEPS));
    context[step ? "lineTo" : "moveTo"](x, y);
  }
}
