// One Pacman's way: where it is at a time, and the line that it has drawn by then.
import { WORLD, wrapped } from "player/projection.js";

const RADIANS = Math.PI / 180;

/** How many of the sorted values are at most `limit`. */
export function countUpTo(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

function normal(lat, lon) {
  const level = Math.cos(lat * RADIANS);
  return [
    level * Math.cos(lon * RADIANS),
    level * Math.sin(lon * RADIANS),
    Math.sin(lat * RADIANS),
  ];
}

export class Track {
  constructor(route, projection) {
    Object.assign(this, { route, projection }, projection.points(route.lat, route.lon));
  }

  /** A scene's legs are short, so mixing their ends' verticals follows the geodesic, anywhere. */
  placeAt(time_s) {
    const { lat, lon, elapsed_s } = this.route;
    const next = countUpTo(elapsed_s, time_s);
    if (next === lat.length) return { lat: lat.at(-1), lon: lon.at(-1) };
    const share = (time_s - elapsed_s[next - 1]) / (elapsed_s[next] - elapsed_s[next - 1]);
    const [from, to] = [normal(lat[next - 1], lon[next - 1]), normal(lat[next], lon[next])];
    const [x, y, z] = from.map((start, axis) => start + share * (to[axis] - start));
    return { lat: Math.atan2(z, Math.hypot(x, y)) / RADIANS, lon: Math.atan2(y, x) / RADIANS };
  }

  /** On the screen, in radians. One that stands still faces the way it came. */
  headingAt(time_s) {
    const { x, y } = this;
    for (
      let end = Math.min(countUpTo(this.route.elapsed_s, time_s), x.length - 1);
      end > 0;
      end--
    ) {
      const [east, south] = [wrapped(x[end] - x[end - 1], WORLD), y[end] - y[end - 1]];
      if (east || south) return Math.atan2(south, east);
    }
    return 0;
  }

  /** Add what it walks between two times to the path. */
  trace(path, view, from_s, to_s) {
    const { elapsed_s } = this.route;
    if (from_s >= Math.min(to_s, elapsed_s.at(-1))) return;
    const [first, next] = [countUpTo(elapsed_s, from_s), countUpTo(elapsed_s, to_s)];
    const [start, end] = [this.#onLine(first, from_s), this.#onLine(next, to_s)];
    const column = (axis) => [start[axis], ...this[axis].subarray(first, next), end[axis]];
    view.traceLine(path, column("x"), column("y"));
  }

  #onLine(next, time_s) {
    const {
      x,
      y,
      route: { elapsed_s },
    } = this;
    if (next === x.length) return { x: x.at(-1), y: y.at(-1) };
    const share = (time_s - elapsed_s[next - 1]) / (elapsed_s[next] - elapsed_s[next - 1]);
    return {
      x: x[next - 1] + share * wrapped(x[next] - x[next - 1], WORLD),
      y: y[next - 1] + share * (y[next] - y[next - 1]),
    };
  }
}
