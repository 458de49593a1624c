// Zones and walls.
import { INK } from "player/shapes.js";

// An edge is straight in degrees, which is a curve on the screen.
const LONGEST_STEP_DEG = 0.05;
const MOST_STEPS = 128;

/** Rings of [lat, lon], whose longitudes run on past ±180 where they cross the date line. */
export class Polygon {
  constructor(rings, projection) {
    this.rings = rings.map((ring) => projection.points(...densified(ring)));
    const xs = this.rings[0].x.slice().sort();
    this.middleX = (xs[0] + xs.at(-1)) / 2;
  }

  /** Add it to a path, in one piece, on the nearest copy of the world. */
  trace(path, view) {
    const middle = view.screenX(this.middleX);
    for (const { x, y } of this.rings) {
      const screenX = (index) => middle + (x[index] - this.middleX) * view.scale;
      path.moveTo(screenX(0), view.screenY(y[0]));
      for (let index = 1; index < x.length; index++)
        path.lineTo(screenX(index), view.screenY(y[index]));
      path.closePath();
    }
    return path;
  }
}

function densified(ring) {
  const [lats, lons] = [[], []];
  ring.forEach(([lat, lon], index) => {
    const [nextLat, nextLon] = ring[(index + 1) % ring.length];
    const span_deg = Math.max(Math.abs(nextLat - lat), Math.abs(nextLon - lon));
    const steps = Math.min(Math.ceil(span_deg / LONGEST_STEP_DEG), MOST_STEPS) || 1;
    for (let step = 0; step < steps; step++) {
      lats.push(lat + ((nextLat - lat) * step) / steps);
      lons.push(lon + ((nextLon - lon) * step) / steps);
    }
  });
  return [lats, lons];
}

export function drawObstacles(context, view, polygons, { color, opacity }) {
  for (const polygon of polygons) {
    const path = polygon.trace(new Path2D(), view);
    Object.assign(context, { globalAlpha: opacity, fillStyle: color });
    context.fill(path, "evenodd");
    Object.assign(context, { globalAlpha: 0.5, strokeStyle: INK, lineWidth: 3 });
    context.stroke(path);
    Object.assign(context, { globalAlpha: 1, strokeStyle: color, lineWidth: 1.5 });
    context.stroke(path);
  }
}
