// The map, the clock and the legend, working together on one scene.
import { Backdrop } from "player/backdrop.js";
import { Board } from "player/board.js";
import { byId, isTyping } from "player/dom.js";
import { drawGrid } from "player/grid.js";
import { Legend } from "player/legend.js";
import { projectionFor } from "player/projection.js";
import { Scenery } from "player/scenery.js";
import { Stage } from "player/stage.js";
import { Tooltip } from "player/tooltip.js";
import { Transport } from "player/transport.js";

const TALLY_EVERY_MS = 250;
const SHOWN_LEG_PX = 70;
const CLOSEST_STOP_ZOOM = 19;

export class Player {
  /** The editor's own marks: `(context, view)`, under and over the pieces. */
  drawUnder = () => {};
  drawOver = () => {};
  /** Called with the time, whenever the legend is brought up to it. */
  onProgress = () => {};
  scenery = new Scenery();
  isPlan = false;
  #clicked = null;
  #lastTally_ms = 0;

  constructor() {
    this.stage = new Stage(byId("map"), (view, isBlank) => this.#paint(view, isBlank));
    this.backdrop = new Backdrop(this.stage);
    this.legend = new Legend(byId("legend"), () => this.stage.repaint());
    this.transport = new Transport(() => this.stage.requestFrame());
    this.tooltip = new Tooltip(this);
    this.legend.onChoose = (entry) => this.goTo(entry);
    const { map } = this.stage;
    map.on("projection", () => this.#lay(this.board.scene));
    byId("zoom-in").addEventListener("click", () => map.zoomIn());
    byId("zoom-out").addEventListener("click", () => map.zoomOut());
    byId("fit").addEventListener("click", () => this.fit());
    addEventListener("keydown", (event) => this.#onKey(event));
    addEventListener("pointerdown", ({ target }) => {
      this.#clicked = target.closest?.("button, summary");
    });
    addEventListener("keydown", ({ key }) => key === "Tab" && (this.#clicked = null));
  }

  /** Another plan of the same game leaves the lists and the clock as they are. */
  showPlan(scene, { isSameGame = false } = {}) {
    const { time_s } = this.transport;
    this.#show(scene, true, isSameGame);
    if (isSameGame) this.transport.seek(time_s);
  }

  /** A scene in which nobody moves. */
  showStill(scene) {
    this.#show(scene, false);
  }

  /** What lies under every scene from now on. */
  showScenery(data) {
    this.scenery = new Scenery(data);
    this.legend.showScenery(this.scenery.keys);
    this.backdrop.creditStreets(data.credit);
    this.stage.repaint();
  }

  /** Frame the scene or, if it is empty, the background image. */
  fit() {
    const { routes, fruits, obstacles } = this.board.scene;
    const isEmpty = !routes.length && !fruits.lat.length && !obstacles?.polygons.length;
    const own = [...(obstacles?.polygons.flat(2) ?? []), ...this.scenery.corners];
    const corners = isEmpty ? this.backdrop.corners : own;
    const column = (name, axis) =>
      [
        fruits[name],
        ...routes.map((route) => route[name]),
        corners.map((corner) => corner[axis]),
      ].flat();
    this.stage.fit(column("lat", 0), column("lon", 1));
  }

  /** Show the place and the time of an entry of the lists. */
  goTo(entry) {
    const time_s = entry.begin_s ?? entry.time_s;
    this.transport.pause();
    if (time_s !== undefined) this.transport.seek(time_s);
    this.lookAt(entry);
  }

  /** Show only its place. */
  lookAt(entry) {
    this.legend.mark(entry);
    this.stage.lookAt(entry, Math.max(this.stage.view.zoom, this.#zoomFor(entry)));
    this.tooltip.pointOut(entry);
  }

  /** Frame and highlight a Pacman's route, and open its list. */
  goToPacman(pacman) {
    const { lat, lon } = this.board.scene.routes[pacman];
    this.legend.mark({ pacman });
    this.legend.pin(pacman);
    this.legend.open(pacman).scrollIntoView();
    this.tooltip.hide();
    this.stage.fit(lat, lon);
  }

  /** Close enough that the way to a stop can be seen. */
  #zoomFor({ lat, leg_m = Infinity }) {
    const { view } = this.stage;
    const closer = Math.ceil(Math.log2(SHOWN_LEG_PX / (leg_m * view.pixelsPerMetre(lat))));
    return Math.min(view.zoom + closer, CLOSEST_STOP_ZOOM);
  }

  pick(pixel, reach) {
    return this.board.pick(this.stage.view, pixel, reach, this.transport.time_s);
  }

  #show(scene, isPlan, isSameGame = false) {
    this.isPlan = isPlan;
    this.legend.show(isPlan ? scene : null, isSameGame);
    this.transport.reset(isPlan ? scene : null);
    this.#lay(scene);
    const needed = projectionFor([scene.fruits.lat, ...scene.routes.map(({ lat }) => lat)].flat());
    if (needed.pole && !this.stage.projection.pole) this.fit();
  }

  #lay(scene) {
    this.board = new Board(scene, this.stage.projection, this.legend);
    this.tooltip.hide();
    this.stage.repaint();
  }

  #paint(view, isBlank) {
    this.transport.tick();
    const { time_s, isPlaying } = this.transport;
    const { grid, ground, fruits, actors } = this.stage.layers;
    if (isBlank) drawGrid(grid, view);
    if (isBlank || this.board.isAheadOf(time_s)) {
      ground.clearRect(0, 0, view.width, view.height);
      this.backdrop.drawImage(ground, view);
      this.scenery.draw(ground, view);
      this.drawUnder(ground, view);
      this.board.drawGround(ground, view);
    }
    this.board.drawTrails(ground, view, time_s);
    this.board.orchard.draw(fruits, view, time_s, isBlank);
    actors.clearRect(0, 0, view.width, view.height);
    this.board.drawPacmans(actors, view, time_s, isPlaying);
    this.drawOver(actors, view);
    if (!isPlaying || isBlank || performance.now() - this.#lastTally_ms > TALLY_EVERY_MS) {
      this.#lastTally_ms = performance.now();
      this.legend.showProgress(time_s, this.board.orchard.eatenCounts(time_s));
      this.tooltip.update();
      this.onProgress(time_s);
    }
  }

  #onKey(event) {
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "0") this.fit();
    if (event.key !== " " || this.#takesSpace(event.target)) return;
    event.preventDefault();
    if (!event.repeat) this.transport[this.transport.isPlaying ? "pause" : "play"]();
  }

  /** Space presses a control that keys led to, but not one that has the focus from a click. */
  #takesSpace(target) {
    const control = target.closest("button, summary, [type=checkbox], [type=radio]");
    const runsClock = control === this.#clicked || control?.matches("#play, #pause");
    return Boolean(control) && !(this.isPlan && runsClock);
  }
}
