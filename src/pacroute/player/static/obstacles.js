// Zones and walls.
import { INK } from "player/shapes.js";

// An edge is straight in degrees, which is a curve on the screen.
const LONGEST_STEP_DEG = 0.05;
const MOST_STEPS = 128;
// Edges thin out where they lie this close together, as the walls of a large maze do, and then go.
const THINNING_SPACING_PX = 12;
const LEAST_SPACING_PX = 4;
const LONE_MARGIN_PX = 40; // so that a small zone, which is all edge, keeps it

/** Rings of [lat, lon], whose longitudes run on past ±180 where they cross the date line. */
export class Polygon {
  constructor(rings, projection) {
    const isCut = cutOf(rings[0]);
    this.rings = rings.map((ring) => {
      const { lats, lons, cuts } = densified(ring, isCut);
      return { ...projection.points(lats, lons), cuts };
    });
    const [xs, ys] = ["x", "y"].map((axis) => this.rings[0][axis].slice().sort());
    this.box = { west: xs[0], east: xs.at(-1), north: ys[0], south: ys.at(-1) };
    this.middleX = (xs[0] + xs.at(-1)) / 2;
    this.isCut = this.rings.some(({ cuts }) => cuts.includes(true));
    this.edgeLength = this.rings.reduce((sum, ring) => sum + lengthOf(ring), 0);
  }

  /** Add it to a path, in one piece, on the nearest copy of the world. */
  trace(path, view) {
    return this.#trace(path, view, false);
  }

  /** The same, but for where a polygon round a pole was cut open. */
  traceEdge(path, view) {
    return this.#trace(path, view, true);
  }

  #trace(path, view, skipsCuts) {
    const middle = view.screenX(this.middleX);
    for (const { x, y, cuts } of this.rings) {
      const go = (pen, at) =>
        path[pen](middle + (x[at] - this.middleX) * view.scale, view.screenY(y[at]));
      go("moveTo", 0);
      for (let from = 0; from < x.length; from++)
        go(skipsCuts && cuts[from] ? "moveTo" : "lineTo", (from + 1) % x.length);
    }
    return path;
  }
}

/** A test of two corners: whether their edge runs along a meridian that the outline has twice. */
function cutOf(outline) {
  const lons = Float64Array.from(outline, ([, lon]) => lon).sort();
  const sides = lons.at(-1) - lons[0] > 360 - 1e-6 ? [lons[0], lons.at(-1)] : [];
  return ([lat, lon], [nextLat, nextLon]) =>
    (lon === nextLon && sides.includes(lon)) || (lat === nextLat && Math.abs(lat) === 90);
}

function densified(ring, isCut) {
  const [lats, lons, cuts] = [[], [], []];
  ring.forEach((corner, index) => {
    const next = ring[(index + 1) % ring.length];
    const [[lat, lon], [nextLat, nextLon]] = [corner, next];
    const span_deg = Math.max(Math.abs(nextLat - lat), Math.abs(nextLon - lon));
    const steps = Math.min(Math.ceil(span_deg / LONGEST_STEP_DEG), MOST_STEPS) || 1;
    for (let step = 0; step < steps; step++) {
      lats.push(lat + ((nextLat - lat) * step) / steps);
      lons.push(lon + ((nextLon - lon) * step) / steps);
      cuts.push(isCut(corner, next));
    }
  });
  return { lats, lons, cuts };
}

function lengthOf({ x, y }) {
  return x.reduce((sum, _, at) => sum + Math.hypot(x[at] - x.at(at - 1), y[at] - y.at(at - 1)), 0);
}

/** How much of their width the edges keep, from 0 to 1. */
function edgeShare(view, polygons) {
  if (!polygons.length) return 1;
  const farthest = (side, pick) =>
    polygons.map(({ box }) => box[side]).reduce((a, b) => pick(a, b));
  const span_px = (from, to) =>
    (farthest(to, Math.max) - farthest(from, Math.min)) * view.scale + LONE_MARGIN_PX;
  const length_px = polygons.reduce((sum, { edgeLength }) => sum + edgeLength, 0) * view.scale;
  const spacing_px = (span_px("west", "east") * span_px("north", "south")) / length_px;
  const share = (spacing_px - LEAST_SPACING_PX) / (THINNING_SPACING_PX - LEAST_SPACING_PX);
  return Math.min(Math.max(share, 0), 1);
}

export function drawObstacles(context, view, polygons, { color, opacity }) {
  const share = edgeShare(view, polygons);
  for (const polygon of polygons) {
    Object.assign(context, { globalAlpha: opacity, fillStyle: color });
    const path = polygon.trace(new Path2D(), view);
    context.fill(path, "evenodd");
    if (!share) continue;
    const edge = polygon.isCut ? polygon.traceEdge(new Path2D(), view) : path;
    Object.assign(context, { globalAlpha: 0.5, strokeStyle: INK, lineWidth: 3 * share });
    context.stroke(edge);
    Object.assign(context, { globalAlpha: 1, strokeStyle: color, lineWidth: 1.5 * share });
    context.stroke(edge);
  }
  context.globalAlpha = 1;
}
