// A scene in one projection: draws it at a time, and finds what lies under a pixel.
import { Labels, shortNames } from "player/labels.js";
import { Polygon, drawObstacles } from "player/obstacles.js";
import { Orchard } from "player/orchard.js";
import { doingAt } from "player/schedule.js";
import { INK, circle, drawFrame, drawPacman, drawRing } from "player/shapes.js";
import { Track } from "player/track.js";

const MOST_LABELS = 20;
const SPOT_PX = 3;
const BITES_PER_SECOND = 3;
const RESTING_GAPE = 0.6;
// A line of one pixel takes a much faster path through a canvas than a wider one.
const MOST_WIDE_POINTS = 4000;

export class Board {
  #emphasis;
  #names;
  #trailsDrawn_s = 0;
  #lineWidth = 1;

  constructor(scene, projection, emphasis) {
    Object.assign(this, { scene, projection });
    this.#emphasis = emphasis;
    this.#names = shortNames(scene.routes.map(({ id }) => id));
    this.tracks = scene.routes.map((route) => new Track(route, projection));
    this.orchard = new Orchard(scene, projection, emphasis);
    this.polygons = scene.obstacles?.polygons.map((rings) => new Polygon(rings, projection)) ?? [];
  }

  /** The Pacman or fruit drawn nearest to a pixel, within `reach`, as {kind, index, x, y}. */
  pick(view, pixel, reach, time_s) {
    const fruits = this.#fruitsNear(view, pixel, reach);
    const pieces = [...fruits, ...this.#pacmansNear(view, pixel, reach + 3, time_s)];
    return pieces.reduce((best, piece) => (best?.away < piece.away ? best : piece), null);
  }

  /** All that no pointer could tell from a piece at this pixel: fruits as eaten, then Pacmans. */
  piecesOn(view, pixel, time_s) {
    const { eaten_s = [] } = this.scene.fruits;
    const fruits = this.#fruitsNear(view, pixel, SPOT_PX);
    fruits.sort((a, b) => eaten_s[a.index] - eaten_s[b.index] || a.index - b.index);
    return [...fruits, ...this.#pacmansNear(view, pixel, SPOT_PX, time_s)];
  }

  #fruitsNear(view, pixel, reach) {
    return this.orchard.near(view, pixel, reach).map((fruit) => ({ kind: "fruit", ...fruit }));
  }

  /** Each answers where it is, and where it began. */
  #pacmansNear(view, pixel, reach, time_s) {
    return this.tracks.flatMap((track, index) => {
      const [now, start] = [time_s, 0].map((at_s) => {
        const { x, y } = view.pixel(track.placeAt(at_s));
        return { kind: "pacman", index, x, y, away: Math.hypot(x - pixel.x, y - pixel.y) };
      });
      const nearer = now.away <= start.away ? now : start;
      return nearer.away <= reach && this.#emphasis.alpha(index) ? [nearer] : [];
    });
  }

  /** Whether the trails on the ground go beyond this time, so that it has to be drawn afresh. */
  isAheadOf(time_s) {
    return this.#trailsDrawn_s > time_s;
  }

  /** What time does not change: the obstacles, and each whole route as a muted line. */
  drawGround(context, view) {
    if (this.scene.obstacles) drawObstacles(context, view, this.polygons, this.scene.obstacles);
    const isCrowded = this.#countPointsOnScreen(view) > MOST_WIDE_POINTS;
    this.#lineWidth = isCrowded ? 1 / devicePixelRatio : 2.5;
    this.#eachShown(context, (track, alpha) => {
      const line = new Path2D();
      view.traceLine(line, track.x, track.y);
      context.globalAlpha = 0.85 * alpha;
      if (isCrowded) drawShadow(context, line, this.#lineWidth);
      else stroke(context, line, INK, 5);
      context.globalAlpha = 0.55 * alpha;
      stroke(context, line, track.route.color, Math.min(this.#lineWidth, 2));
    });
    this.#trailsDrawn_s = 0;
  }

  /** Brighten what has been walked since the last frame. */
  drawTrails(context, view, time_s) {
    this.#eachShown(context, (track, alpha) => {
      if (alpha < 1) return;
      const line = new Path2D();
      track.trace(line, view, this.#trailsDrawn_s, time_s);
      stroke(context, line, track.route.color, this.#lineWidth);
    });
    this.#trailsDrawn_s = time_s;
  }

  drawPacmans(context, view, time_s, isPlaying) {
    const isFew = this.tracks.length <= MOST_LABELS;
    const bite = Math.abs(Math.sin((performance.now() / 1000) * Math.PI * BITES_PER_SECOND));
    const size = isFew ? 10 : 7.5;
    this.#eachShown(context, (track) => {
      const { lat, lon, color, has_end } = track.route;
      if (has_end) drawFrame(context, view.pixel(track.placeAt(Infinity)), 2.4 * size, color);
      if (time_s > 0 && isFew)
        drawRing(context, view.pixel({ lat: lat[0], lon: lon[0] }), 4, color);
    });
    const labels = new Labels(context, view);
    this.#eachShown(context, (track, alpha, index) => {
      const { color, radius_m, elapsed_s } = track.route;
      const place = track.placeAt(time_s);
      const pixel = view.pixel(place);
      const reach = radius_m * view.pixelsPerMetre(place.lat);
      if (!view.shows(pixel.x, pixel.y, reach + 60)) return;
      if (reach > size) drawReach(context, pixel, reach, color);
      const pause = doingAt(track.route, time_s)?.pause;
      const isBusy = isPlaying && !pause && time_s < elapsed_s.at(-1);
      const gape = isBusy ? 0.08 + 0.7 * bite : RESTING_GAPE;
      drawPacman(context, pixel, { color, size, gape, heading: track.headingAt(time_s) });
      if (!isFew && !this.#emphasis.isHighlighted(index)) return;
      const gap = size + 10;
      const above = { x: pixel.x, y: pixel.y - gap };
      const wouldHideFruit = time_s === 0 && this.orchard.near(view, above, 16).length;
      const text = pause ? `${this.#names[index]}, ${pause}` : this.#names[index];
      labels.draw(text, pixel, wouldHideFruit ? -gap : gap, color);
    });
  }

  #countPointsOnScreen(view) {
    let total = 0;
    for (const { x, y } of this.tracks) {
      for (let index = 0; index < x.length; index++) {
        total += view.shows(view.screenX(x[index]), view.screenY(y[index]), 0);
      }
    }
    return total;
  }

  /** The faded routes first, so that a highlighted one lies on top. */
  #eachShown(context, draw) {
    for (const isFull of [false, true]) {
      this.tracks.forEach((track, index) => {
        const alpha = this.#emphasis.alpha(index);
        if (!alpha || (alpha === 1) !== isFull) return;
        context.globalAlpha = alpha;
        draw(track, alpha, index);
      });
    }
    context.globalAlpha = 1;
  }
}

function stroke(context, line, strokeStyle, lineWidth) {
  Object.assign(context, { strokeStyle, lineWidth }).stroke(line);
}

/** A thin line's dark edge, made of thin lines. */
function drawShadow(context, line, width) {
  for (const offset of [
    [1, 0],
    [0, 1],
  ]) {
    context.save();
    context.translate(...offset);
    stroke(context, line, INK, width);
    context.restore();
  }
}

function drawReach(context, { x, y }, radius, color) {
  circle(context, x, y, radius);
  context.fillStyle = `${color}24`;
  context.fill();
  Object.assign(context, { strokeStyle: `${INK}70`, lineWidth: 3 });
  context.stroke();
  Object.assign(context, { strokeStyle: color, lineWidth: 1 });
  context.stroke();
}
