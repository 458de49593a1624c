// What lies under the game: tiles with their credit, and the user's own image.
import { element } from "player/dom.js";
import { WORLD, wrapped } from "player/projection.js";
import { Tiles } from "player/tiles.js";

const OSM_COPYRIGHT = "https://www.openstreetmap.org/copyright";
const OSM_COPYRIGHT_IN_TEXT = /([\w:/.]*openstreetmap\.org\/copyright)/;
const LOOPBACK_ADDRESS = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/;
const DAMAGED_IMAGE = "The background image is damaged. Export it again.";

export class Backdrop {
  #stage;
  #data = { tiles: null, attribution: "", image: null };
  #tiles;
  #image;
  #credit = element("div", { className: "credit", hidden: true });
  #streetsCredit = element("div", { className: "source", hidden: true });

  constructor(stage) {
    this.#stage = stage;
    for (const credit of [this.#credit, this.#streetsCredit]) {
      const control = L.control({ position: "bottomright" });
      control.onAdd = () => credit;
      control.addTo(stage.map);
      L.DomEvent.disableClickPropagation(credit);
    }
    stage.map.on("projection", () => this.#layTiles());
    addEventListener("online", () => this.#layTiles());
  }

  /** The image's corners as [lat, lon], if there is one. */
  get corners() {
    return this.#data.image?.mesh.flat() ?? [];
  }

  show(data) {
    this.#data = data;
    this.#image = data.image && element("img", { src: data.image.url });
    this.#image?.addEventListener("load", () => this.#stage.repaint());
    this.#image?.addEventListener("error", () => {
      if (this.#data === data) this.show({ ...data, image: null, attribution: DAMAGED_IMAGE });
      this.#showCredit(true, false);
    });
    this.#layTiles();
    this.#stage.repaint();
  }

  /** It shows with or without tiles, since the routes themselves are made from the streets. */
  creditStreets(text) {
    const link = (part) => element("a", { href: OSM_COPYRIGHT, target: "_blank" }, part);
    const parts = text.split(OSM_COPYRIGHT_IN_TEXT);
    this.#streetsCredit.replaceChildren(...parts.map((part, at) => (at % 2 ? link(part) : part)));
    this.#streetsCredit.hidden = !text;
  }

  /** Lay down each cell of the image with the flat transform that its corners give. */
  drawImage(context, view) {
    if (!this.#image?.naturalWidth) return;
    const { mesh } = this.#data.image;
    const [rows, columns] = [mesh.length - 1, mesh[0].length - 1];
    const [width, height] = [this.#image.naturalWidth / columns, this.#image.naturalHeight / rows];
    const points = mesh.map((row) => row.map(([lat, lon]) => view.projection.point(lat, lon)));
    const step = (from, to) => [
      wrapped(to.x - from.x, WORLD) * view.scale,
      (to.y - from.y) * view.scale,
    ];
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const [[corner, right], [below, opposite]] = [row, row + 1].map((at) =>
          points[at].slice(column, column + 2),
        );
        // Round a pole a cell is a wedge. Drawn as wide as its wider end, it leaves no gap.
        const [top, bottom, left] = [step(corner, right), step(below, opposite), step(corner, below)];
        const across = Math.hypot(...top) > Math.hypot(...bottom) ? top : bottom;
        const down = left.map((length, axis) => length + (bottom[axis] - top[axis]) / 2);
        const [x, y] = top.map((length, axis) => (length - across[axis]) / 2);
        // A pixel of overlap hides the seams.
        const [wide, tall] = [across, down].map((side) => 1 + 1 / Math.max(Math.hypot(...side), 1));
        context.save();
        context.transform(...across, ...down, view.screenX(corner.x) + x, view.screenY(corner.y) + y);
        const source = [column * width, row * height, width * wide, height * tall];
        context.drawImage(this.#image, ...source, 0, 0, wide, tall);
        context.restore();
      }
    }
  }

  async #layTiles() {
    const { tiles: url, is_osm_server: isOsm, shows_osm: showsOsm } = this.#data;
    this.#tiles?.remove();
    this.#tiles = null;
    this.#showCredit(Boolean(this.#image), false);
    // OpenStreetMap's policy demands a Referer, and a page opened from disk sends none.
    if (!url || (isOsm && !location.protocol.startsWith("http"))) return;
    const { map } = this.#stage;
    const tiles = (this.#tiles = new Tiles(url, isOsm, map.getMaxZoom()));
    const isWanted = () => this.#tiles === tiles && !this.#stage.projection.pole;
    // Later, so that no tile is fetched for a view that the caller is about to leave.
    await Promise.resolve();
    if (!isWanted() || (!navigator.onLine && !LOOPBACK_ADDRESS.test(url))) return;
    // The browser logs every tile that fails. OpenStreetMap has one for every place, so one tells.
    if (isOsm && !((await tiles.answersFor(map)) && isWanted())) return;
    const credit = () =>
      this.#showCredit(Boolean(this.#image) || !tiles.isBlank, showsOsm && !tiles.isBlank);
    tiles.on("tileload tileunload", credit).addTo(map);
  }

  #showCredit(isShown, showsOsm) {
    const link = element("a", { href: OSM_COPYRIGHT, target: "_blank" }, "OpenStreetMap");
    const own = this.#data.attribution;
    const osm = showsOsm ? ["© ", link, " contributors", own && " · "] : [];
    this.#credit.replaceChildren(...osm, own);
    this.#credit.hidden = !isShown || !this.#credit.textContent;
  }
}
