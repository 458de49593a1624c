// A tile server's tiles. Where it has none, as beyond its deepest zoom, a coarser one is enlarged.
import { element } from "player/dom.js";
import { WORLD } from "player/projection.js";

const REFERRER_POLICY = "strict-origin-when-cross-origin";
const DEEPEST_ZOOM = 19;
const ANSWER_KEPT_MS = 10_000;

export class Tiles extends L.GridLayer {
  #url;
  #isComplete;
  #answers = new Map();
  #painted = new Set();

  /** A server that `isComplete`, as OpenStreetMap's is, is asked for nothing in a tile's place. */
  constructor(url, isComplete, maxZoom) {
    const pace = { updateWhenIdle: isComplete, updateWhenZooming: false };
    super({ maxNativeZoom: DEEPEST_ZOOM, maxZoom, ...pace });
    [this.#url, this.#isComplete] = [url, isComplete];
    this.on("tileload", ({ tile }) => this.#painted.add(tile));
    this.on("tileunload", ({ tile }) => this.#painted.delete(tile));
  }

  get isBlank() {
    return !this.#painted.size;
  }

  /** Whether the server gives the tile in the map's middle, which the map needs anyway. */
  async answersFor(map) {
    const z = Math.min(Math.round(map.getZoom()), DEEPEST_ZOOM);
    const { x, y } = map.project(map.getCenter().wrap(), z).divideBy(WORLD).floor();
    const inWorld = (index) => Math.min(Math.max(index, 0), 2 ** z - 1);
    return Boolean(await this.#imageOf(inWorld(x), inWorld(y), z));
  }

  createTile(coords, done) {
    const canvas = element("canvas", { width: 0, height: 0 });
    this.#paint(canvas, coords).then((isPainted) => {
      if (canvas.isConnected) done(isPainted ? null : new Error("no tile"), canvas);
    });
    return canvas;
  }

  async #paint(canvas, { x, y, z }) {
    for (let coarser = 0; coarser <= (this.#isComplete ? 0 : z); coarser++) {
      const image = await this.#imageOf(x >> coarser, y >> coarser, z - coarser);
      if (!canvas.isConnected) break;
      if (!image) continue;
      const [side, parts] = [image.naturalWidth, 2 ** coarser];
      canvas.width = canvas.height = side;
      const corner = [x, y].map((index) => -(index % parts) * side);
      canvas.getContext("2d").drawImage(image, ...corner, parts * side, parts * side);
      return true;
    }
    return false;
  }

  /** The image, or null. Neighbours share their coarser tiles, so an answer is kept a while. */
  #imageOf(x, y, z) {
    const variants = { s: "abc"[(x + y) % 3], r: L.Browser.retina ? "@2x" : "" };
    const src = L.Util.template(this.#url, { x, y, z, "-y": 2 ** z - 1 - y, ...variants });
    if (!this.#answers.has(src)) {
      this.#answers.set(src, loaded(src));
      setTimeout(() => this.#answers.delete(src), ANSWER_KEPT_MS);
    }
    return this.#answers.get(src);
  }
}

function loaded(src) {
  return new Promise((resolve) => {
    const [onload, onerror] = [({ target }) => resolve(target), () => resolve(null)];
    element("img", { referrerPolicy: REFERRER_POLICY, onload, onerror, src });
  });
}
