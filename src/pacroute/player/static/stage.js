// A Leaflet map with canvases on it, and the loop that paints them.
import { CLOSEST_ZOOM, MERCATOR, framing, projectionFor, wrapped } from "player/projection.js";
import { View } from "player/view.js";

// Bottom to top, each with its Leaflet pane. The grid is under the tiles, and shows where they fail.
// It is opaque, so that a browser with no GPU blends one layer less for each frame.
const LAYERS = {
  grid: "gridPane",
  ground: "overlayPane",
  fruits: "overlayPane",
  actors: "overlayPane",
};
const CLEAR_OF_SCALE_PX = 44;

export class Stage {
  projection = MERCATOR;
  /** The 2D context of each layer. */
  layers = {};
  /** How much of the map's top lies under controls. */
  coveredTop_px = 0;
  #painter;
  #isMoved = true;
  #isWaiting = false;
  #corner;

  /** `painter(view, isMoved)` draws a frame. After a move, the layers are blank. */
  constructor(container, painter) {
    this.#painter = painter;
    this.map = L.map(container, {
      center: [25, 10],
      zoom: 2,
      zoomSnap: 0.25,
      maxZoom: CLOSEST_ZOOM,
      zoomControl: false,
      attributionControl: false,
      trackResize: false,
    });
    this.map.createPane("gridPane").style.zIndex = 100;
    for (const [name, pane] of Object.entries(LAYERS)) {
      const canvas = L.DomUtil.create(
        "canvas",
        `leaflet-zoom-animated ${name}`,
        this.map.getPane(pane),
      );
      this.layers[name] = canvas.getContext("2d", { alpha: name !== "grid" });
    }
    L.control.scale({ imperial: false, maxWidth: 140 }).addTo(this.map);
    this.map.on("move zoom viewreset resize", () => this.repaint());
    this.map.on("zoomanim", (event) => this.#stretch(event));
    new ResizeObserver(() => this.map.invalidateSize({ animate: false })).observe(container);
    this.repaint();
  }

  /** After `goTo` this is that very place, not the nearest pixel's. */
  get middle() {
    const { lat, lng } = this.map.getCenter();
    return { lat, lon: Math.abs(lng) > 180 ? wrapped(lng, 360) : lng };
  }

  /** Ask for a frame that starts from blank layers. */
  repaint() {
    const { map } = this;
    this.view = new View(this.projection, map.getZoom(), map.getPixelBounds().min, map.getSize());
    this.#isMoved = true;
    this.requestFrame();
  }

  requestFrame() {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    requestAnimationFrame(() => this.#paint());
  }

  /** Frame these places, in the projection that suits them. */
  fit(lats, lons) {
    if (!lats.length) return;
    const size = this.map.getSize().subtract([0, this.coveredTop_px]);
    const room = size.multiplyBy(0.86);
    room.y = Math.max(Math.min(room.y, size.y - 2 * CLEAR_OF_SCALE_PX), size.y / 2);
    const { projection, middle, zoom } = framing(lats, lons, room);
    const middleY = middle.y - this.coveredTop_px / 2 ** zoom / 2;
    this.#look(projection, projection.place(middle.x, middleY), zoom);
  }

  /** To a place of the scene, whose projection stays. */
  lookAt(place, zoom) {
    this.#look(this.projection, place, zoom);
  }

  goTo(place, zoom) {
    this.#look(projectionFor([place.lat]), place, zoom);
  }

  #look(projection, { lat, lon }, zoom) {
    const isOther = projection !== this.projection;
    this.projection = projection;
    this.map.options.crs = projection.crs;
    if (isOther) this.map.fire("projection");
    this.map.setView([lat, lon], zoom, { reset: true });
  }

  #paint() {
    const [view, isMoved] = [this.view, this.#isMoved];
    this.#isWaiting = this.#isMoved = false;
    if (isMoved) {
      this.#corner = { x: view.left, y: view.top, zoom: view.zoom };
      for (const context of Object.values(this.layers)) this.#cover(context, view);
    }
    this.#painter(view, isMoved);
  }

  /** Lay a blank canvas over the screen, one canvas pixel to a device pixel. */
  #cover(context, { width, height }) {
    const { canvas } = context;
    const size = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    L.DomUtil.setPosition(canvas, this.map.containerPointToLayerPoint([0, 0]));
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    context.lineCap = context.lineJoin = "round";
  }

  /** While Leaflet animates a zoom, the last frame grows or shrinks with the tiles. */
  #stretch({ center, zoom }) {
    if (!this.#corner) return;
    const scale = 2 ** (zoom - this.#corner.zoom);
    const newCorner = this.map.project(center, zoom).subtract(this.map.getSize().divideBy(2));
    const offset = L.point(this.#corner).multiplyBy(scale).subtract(newCorner);
    for (const { canvas } of Object.values(this.layers)) {
      L.DomUtil.setTransform(canvas, this.map.containerPointToLayerPoint(offset), scale);
    }
  }
}
