// The ground that is no part of the game's own pieces: streets, a coast, and bounds.
import { Polygon, drawObstacles } from "player/obstacles.js";

// A line of one pixel takes a much faster path through a canvas than a wider one.
const MOST_WIDE_STREET_POINTS = 4000;

export class Scenery {
  #data;
  #projection;
  #streets = [];
  #zones = [];
  #bounds = [];

  constructor(data = {}) {
    this.#data = data;
  }

  /** The [lat, lon] that a view of everything has to hold. */
  get corners() {
    return this.#data.corners ?? [];
  }

  /** The {title, color} of each layer. */
  get keys() {
    const { streets, zones, bounds } = this.#data;
    return [streets, zones, bounds].filter(Boolean);
  }

  draw(context, view) {
    if (this.#projection !== view.projection) this.#project(view.projection);
    const { streets, zones, bounds } = this.#data;
    context.save();
    if (bounds) drawBounds(context, view, this.#bounds, bounds);
    if (streets) drawStreets(context, view, this.#streets, streets);
    if (zones) drawObstacles(context, view, this.#zones, zones);
    context.restore();
  }

  #project(projection) {
    const { streets, zones, bounds } = this.#data;
    const polygonsOf = (layer) => layer?.polygons.map((rings) => new Polygon(rings, projection));
    [this.#zones, this.#bounds] = [zones, bounds].map(polygonsOf);
    this.#streets = streets && linesOf(streets, projection);
    this.#projection = projection;
  }
}

function linesOf({ lat_steps, lon_steps, step_deg, sizes }, projection) {
  const degrees = (steps) => {
    let sum = 0;
    return steps.map((step) => (sum += step) * step_deg);
  };
  const { x, y } = projection.points(degrees(lat_steps), degrees(lon_steps));
  let end = 0;
  return sizes.map((size) => {
    end += size;
    return { x: x.subarray(end - size, end), y: y.subarray(end - size, end) };
  });
}

function drawStreets(context, view, lines, { color, lat_steps }) {
  const path = new Path2D();
  for (const { x, y } of lines) view.traceLine(path, x, y);
  const lineWidth = lat_steps.length > MOST_WIDE_STREET_POINTS ? 1 / devicePixelRatio : 2;
  Object.assign(context, { globalAlpha: 0.55, strokeStyle: color, lineWidth }).stroke(path);
}

/** A tint tells on which side of the line routes may go. */
function drawBounds(context, view, polygons, { color }) {
  const [path, edge] = [new Path2D(), new Path2D()];
  for (const polygon of polygons) {
    polygon.trace(path, view);
    polygon.traceEdge(edge, view);
  }
  Object.assign(context, { globalAlpha: 0.12, fillStyle: color }).fill(path, "evenodd");
  Object.assign(context, { globalAlpha: 1, strokeStyle: color, lineWidth: 2 }).stroke(edge);
}
