// What the player shows: the plan while it is current, else the game, with the editor's own marks.
import { byId, pageData } from "player/dom.js";
import { Polygon } from "player/obstacles.js";
import { INK, circle, drawRing, paint } from "player/shapes.js";
import { anchorOf, polygonOf, ringsOf } from "editor/pieces.js";
import { isEmpty, shownName } from "editor/store.js";

const MARK_COLOR = "#ffffff";
const GHOST_COLOR = "#aab4d4";
const STALE_COLOR = "#8290bd";
const MOST_DASHED_POINTS = 3000;

/** Fires "plan" whenever `plan`, `isCurrent` or `isFresh` may have changed. */
export class Display extends EventTarget {
  /** The zone being drawn, as {places, isBox}, or null. */
  sketch = null;
  #store;
  #player;
  #terms;
  #colors = new Map();
  #shown = {};
  #staleLines = null;

  constructor(store, player) {
    super();
    [this.#store, this.#player] = [store, player];
    player.drawUnder = (context, view) => this.#drawUnder(context, view);
    player.drawOver = (context, view) => this.#drawOver(context, view);
    for (const topic of ["game", "order", "draft"]) store.on(topic, () => this.#refresh());
    store.on("selection", () => player.stage.requestFrame());
    store.on("load", () => player.fit());
  }

  /**
   * The latest plan, or null. `game` and `terms` are what it was made for, `request` names it to
   * the server, and `broken` has the rules that it breaks, which it may if `isByHand`.
   */
  get plan() {
    return this.#store.order;
  }

  /** Whether the plan is for the game and the settings that the page shows. */
  get isCurrent() {
    const { game, hasDraft } = this.#store;
    return this.plan?.game === game && !hasDraft && JSON.stringify(this.plan.terms) === this.#terms;
  }

  /** Whether the plan may be handed out. */
  get isFresh() {
    return this.isCurrent && !this.plan.broken.length;
  }

  /** The settings that the page shows. */
  setTerms(terms) {
    this.#terms = JSON.stringify(terms);
    if (this.plan) this.#refresh();
  }

  /** Those that the user chose, by Pacman's id. They change no plan. */
  setColors(colors) {
    [this.#colors, this.#shown] = [new Map(Object.entries(colors)), {}];
    if (this.#store.game) this.#refresh();
  }

  frameDetours() {
    if (this.#hidesDetours()) this.#player.fit();
  }

  /** Whether the map shows all of the game, but not its routes, which may go far round a coast. */
  #hidesDetours() {
    const { view } = this.#player.stage;
    const isShown = (place) => {
      const { x, y } = view.pixel(place);
      return view.shows(x, y, 0);
    };
    const isWhole = ({ lat, lon }) => lat.every((_, at) => isShown({ lat: lat[at], lon: lon[at] }));
    const { pacman, fruit } = this.plan.game;
    return pacman.every(isShown) && fruit.every(isShown) && !this.plan.scene.routes.every(isWhole);
  }

  setSketch(sketch) {
    this.sketch = sketch;
    this.#player.stage.requestFrame();
  }

  /** Select a piece, and bring it onto the screen. */
  reveal(target) {
    this.#store.select(target);
    const { stage } = this.#player;
    const place = anchorOf(this.#store.selected);
    const { x, y } = stage.view.pixel(place);
    if (!stage.view.shows(x, y, -60)) stage.goTo(place, stage.view.zoom);
    byId("inspector").scrollIntoView({ block: "nearest" });
  }

  #refresh() {
    const [{ game }, before] = [this.#store, this.#shown];
    const plan = this.isCurrent ? this.plan : null;
    if (game !== before.game || plan !== before.plan) {
      this.#shown = { game, plan };
      // A plan's scene lacks the game's own zones if a coast lies among them.
      const obstacles = { ...pageData.zone_style, polygons: game.zone.map(polygonOf) };
      const isSameGame = Boolean(before.plan && (plan?.isByHand || before.plan.isByHand));
      const scene = plan?.scene ?? stillScene(game);
      const routes = scene.routes.map((route, index) => ({
        ...route,
        color: this.#colors.get(game.pacman[index].id) ?? route.color,
      }));
      if (plan) this.#player.showPlan({ ...scene, routes, obstacles }, { isSameGame });
      else this.#player.showStill({ ...scene, routes, obstacles });
    } else this.#player.stage.repaint(); // a stale plan may have come or gone
    this.dispatchEvent(new Event("plan"));
  }

  #drawUnder(context, view) {
    const { game } = this.#store;
    if (this.plan && !this.isCurrent && !isEmpty(game)) this.#drawStaleRoutes(context, view);
    for (const ghost of game.ghost) drawGhost(context, view.pixel(ghost));
  }

  #drawStaleRoutes(context, view) {
    const [{ projection }, { routes }] = [view, this.plan.scene];
    if (this.#staleLines?.projection !== projection || this.#staleLines.routes !== routes) {
      const lines = routes.map(({ lat, lon }) => projection.points(lat, lon));
      this.#staleLines = { projection, routes, lines };
    }
    const { lines } = this.#staleLines;
    if (lines.reduce((sum, { x }) => sum + x.length, 0) > MOST_DASHED_POINTS) return;
    context.save();
    context.beginPath();
    for (const { x, y } of lines) view.traceLine(context, x, y);
    Object.assign(context, { strokeStyle: STALE_COLOR, lineWidth: 1 }).setLineDash([3, 5]);
    context.stroke();
    context.restore();
  }

  #drawOver(context, view) {
    const piece = this.#store.selected;
    if (piece?.rings) drawZoneMarks(context, view, piece, ringsOf(piece).flat());
    else if (piece) drawRing(context, view.pixel(piece), 15, MARK_COLOR);
    if (this.sketch) {
      const { places, isBox } = this.sketch;
      drawZoneMarks(context, view, { is_box: isBox, rings: [places] }, places);
    }
  }
}

function stillScene({ pacman, fruit }) {
  const { colors } = pageData;
  const column = (name) => fruit.map((each) => each[name]);
  return {
    routes: pacman.map(({ lat, lon, radius }, index) => ({
      id: shownName(pacman[index]),
      color: colors.pacmans[index % colors.pacmans.length],
      radius_m: radius,
      lat: [lat],
      lon: [lon],
      elapsed_s: [0],
    })),
    fruits: {
      color: colors.fruit,
      id: fruit.map(shownName),
      lat: column("lat"),
      lon: column("lon"),
      eater: fruit.map(() => -1),
    },
  };
}

function drawZoneMarks(context, view, zone, handles) {
  const path = new Polygon(polygonOf(zone), view.projection).trace(new Path2D(), view);
  context.fillStyle = `${pageData.zone_style.color}30`;
  context.fill(path, "evenodd");
  for (const [strokeStyle, lineWidth] of [
    [INK, 4],
    [MARK_COLOR, 1.5],
  ]) {
    Object.assign(context, { strokeStyle, lineWidth }).stroke(path);
  }
  for (const { x, y } of handles.map((place) => view.pixel(place))) {
    circle(context, x, y, 4.5);
    paint(context, MARK_COLOR, INK, 3);
  }
}

function drawGhost(context, { x, y }) {
  context.beginPath();
  context.arc(x, y - 1, 7, Math.PI, 0);
  [7, 3.5, 0, -3.5, -7].forEach((across, index) =>
    context.lineTo(x + across, y + (index % 2 ? 4 : 8)),
  );
  context.closePath();
  paint(context, GHOST_COLOR, INK, 3);
  context.fillStyle = INK;
  for (const across of [-2.7, 2.7]) {
    circle(context, x + across, y - 1.5, 1.6);
    context.fill();
  }
}
