// The map, the clock and the legend, working together on one scene.
import { Backdrop } from "player/backdrop.js";
import { Board } from "player/board.js";
import { byId, element, isTyping } from "player/dom.js";
import { drawGrid } from "player/grid.js";
import { Legend } from "player/legend.js";
import { projectionFor } from "player/projection.js";
import { Scenery } from "player/scenery.js";
import { moment, statusAt } from "player/schedule.js";
import { Stage } from "player/stage.js";
import { Transport } from "player/transport.js";
import { counted, distance } from "player/units.js";

const TALLY_EVERY_MS = 250;
const HOVER_REACH_PX = 9;

export class Player {
  /** The editor's own marks: `(context, view)`, under and over the pieces. */
  drawUnder = () => {};
  drawOver = () => {};
  #scenery = new Scenery();
  #isPlan = false;
  #lastTally_ms = 0;

  constructor() {
    this.stage = new Stage(byId("map"), (view, isBlank) => this.#paint(view, isBlank));
    this.backdrop = new Backdrop(this.stage);
    this.legend = new Legend(byId("legend"), () => this.stage.repaint());
    this.transport = new Transport(() => this.stage.requestFrame());
    this.legend.onChoose = (entry) => this.goTo(entry);
    const { map } = this.stage;
    map.on("projection", () => this.#lay(this.board.scene));
    map.on("mousemove", ({ containerPoint }) => this.#describe(containerPoint));
    map.on("click", ({ containerPoint }) => this.#describe(containerPoint));
    map.on("mouseout movestart", () => (byId("tooltip").hidden = true));
    byId("zoom-in").addEventListener("click", () => map.zoomIn());
    byId("zoom-out").addEventListener("click", () => map.zoomOut());
    byId("fit").addEventListener("click", () => this.fit());
    addEventListener("keydown", (event) => this.#onKey(event));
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
    this.#scenery = new Scenery(data);
    this.legend.showScenery(this.#scenery.keys);
    this.backdrop.creditStreets(data.credit);
    this.stage.repaint();
  }

  /** Frame the scene or, if it is empty, the background image. */
  fit() {
    const { routes, fruits, obstacles } = this.board.scene;
    const isEmpty = !routes.length && !fruits.lat.length && !obstacles?.polygons.length;
    const own = [...(obstacles?.polygons.flat(2) ?? []), ...this.#scenery.corners];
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
    this.legend.mark(entry);
    this.transport.pause();
    if (time_s !== undefined) this.transport.seek(time_s);
    this.stage.goTo(entry, this.stage.view.zoom);
  }

  pick(pixel, reach) {
    return this.board.pick(this.stage.view, pixel, reach, this.transport.time_s);
  }

  #show(scene, isPlan, isSameGame = false) {
    this.#isPlan = isPlan;
    this.legend.show(isPlan ? scene : null, isSameGame);
    this.transport.reset(isPlan ? scene.makespan_s : null, scene.lulls_s);
    this.#lay(scene);
    const needed = projectionFor([scene.fruits.lat, ...scene.routes.map(({ lat }) => lat)].flat());
    if (needed.pole && !this.stage.projection.pole) this.fit();
  }

  #lay(scene) {
    this.board = new Board(scene, this.stage.projection, this.legend);
    byId("tooltip").hidden = true;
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
      this.#scenery.draw(ground, view);
      this.drawUnder(ground, view);
      this.board.drawGround(ground, view);
    }
    this.board.drawTrails(ground, view, time_s);
    this.board.orchard.draw(fruits, view, time_s, isBlank);
    actors.clearRect(0, 0, view.width, view.height);
    this.board.drawPacmans(actors, view, time_s, isPlaying);
    this.drawOver(actors, view);
    if (!isPlaying || performance.now() - this.#lastTally_ms > TALLY_EVERY_MS) {
      this.#lastTally_ms = performance.now();
      this.legend.showProgress(time_s, this.board.orchard.eatenCounts(time_s));
    }
  }

  #describe(pixel) {
    const [tooltip, found] = [byId("tooltip"), this.pick(pixel, HOVER_REACH_PX)];
    tooltip.hidden = !found;
    if (!found) return;
    const [title, detail] = this.#wordsFor(found);
    tooltip.replaceChildren(element("b", {}, title), this.#isPlan ? detail : "");
    const half = tooltip.offsetWidth / 2;
    const x = Math.min(Math.max(found.x, half), this.stage.view.width - half);
    Object.assign(tooltip.style, { left: `${x}px`, top: `${found.y}px` });
  }

  #wordsFor({ kind, index }) {
    const { scene } = this.board;
    const { routes, fruits } = scene;
    if (kind === "pacman") {
      const { id, fruits: eaten, distance_m } = routes[index];
      const totals = `${counted(eaten, "fruit")}, ${distance(distance_m)}`;
      const status = statusAt(scene, routes[index], this.transport.time_s);
      return [`Pacman ${id}`, status ? `${totals}. ${status}` : totals];
    }
    const eater = routes[fruits.eater[index]];
    const fate = eater
      ? `Pacman ${eater.id} eats it at ${moment(scene, fruits.eaten_s[index])}`
      : ["Left out", fruits.reason?.[index]].filter(Boolean).join(": ");
    return [`Fruit ${fruits.id[index]}`, fate];
  }

  #onKey(event) {
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "0") this.fit();
    const pressesControl = event.target.closest("button, summary, [type=checkbox], [type=radio]");
    if (event.key === " " && !pressesControl) {
      event.preventDefault();
      this.transport[this.transport.isPlaying ? "pause" : "play"]();
    }
  }
}
