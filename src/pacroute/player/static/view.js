// The part of the plane that the screen shows, frozen for the drawing of a frame.
import { WORLD, wrapped } from "player/projection.js";

export class View {
  /** Device pixels to a pixel. The window is slow to tell it for each of many fruits. */
  density = devicePixelRatio;

  /** `corner` is the top left, in pixels of the plane at this zoom. */
  constructor(projection, zoom, corner, size) {
    Object.assign(this, { projection, zoom, scale: 2 ** zoom });
    ({ x: this.width, y: this.height } = size);
    ({ x: this.left, y: this.top } = corner);
    this.worldWidth = WORLD * this.scale;
  }

  /** Mercator repeats sideways: this is the copy nearest to the middle of the screen. */
  screenX(x) {
    const plain = x * this.scale - this.left;
    if (this.projection.pole) return plain;
    return wrapped(plain - this.width / 2, this.worldWidth) + this.width / 2;
  }

  screenY(y) {
    return y * this.scale - this.top;
  }

  pixel({ lat, lon }) {
    const { x, y } = this.projection.point(lat, lon);
    return { x: this.screenX(x), y: this.screenY(y) };
  }

  place({ x, y }) {
    return this.projection.place((x + this.left) / this.scale, (y + this.top) / this.scale);
  }

  pixelsPerMetre(lat) {
    return this.projection.unitsPerMetre(lat) * this.scale;
  }

  shows(x, y, margin) {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  /** Add a line through points of the plane to the path, leaving out what is off the screen. */
  traceLine(path, xs, ys) {
    let [fromX, fromY, isPenDown] = [this.screenX(xs[0]), this.screenY(ys[0]), false];
    for (let index = 1; index < xs.length; index++) {
      const [x, y] = [this.screenX(xs[index]), this.screenY(ys[index])];
      const jump = this.projection.pole ? 0 : Math.round((x - fromX) / this.worldWidth);
      if (jump) {
        this.#traceStep(path, fromX, fromY, x - jump * this.worldWidth, y, isPenDown);
        [fromX, isPenDown] = [fromX + jump * this.worldWidth, false];
      }
      isPenDown = this.#traceStep(path, fromX, fromY, x, y, isPenDown);
      [fromX, fromY] = [x, y];
    }
  }

  #traceStep(path, fromX, fromY, x, y, isPenDown) {
    const margin = 8;
    if (Math.max(fromX, x) < -margin || Math.min(fromX, x) > this.width + margin) return false;
    if (Math.max(fromY, y) < -margin || Math.min(fromY, y) > this.height + margin) return false;
    if (!isPenDown) path.moveTo(fromX, fromY);
    path.lineTo(x, y);
    return true;
  }
}
