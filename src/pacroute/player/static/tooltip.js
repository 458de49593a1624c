// Tells of every piece on one spot. It keeps to that place, and to the clock, until none is left.
import { bdi, byId, element } from "player/dom.js";
import { cellsOf, entryOf } from "player/itinerary.js";
import { moment, statusAt } from "player/schedule.js";
import { cellsLine } from "player/stops.js";
import { count, counted, distance } from "player/units.js";

const MOUSE_REACH_PX = 9;
const FINGER_REACH_PX = 24;
const GAP_PX = 16;
const MARGIN_PX = 6;
const MOST_PIECES = 500;

export class Tooltip {
  /** Called with the piece that a click or a tap has found. */
  onPress = () => {};
  #box = byId("tooltip");
  #player;
  #spot = null;
  #said = "";

  constructor(player) {
    this.#player = player;
    const { map } = player.stage;
    let reach = MOUSE_REACH_PX;
    for (const type of ["pointerdown", "pointermove"]) {
      map.getContainer().addEventListener(type, ({ pointerType }) => {
        reach = pointerType === "mouse" ? MOUSE_REACH_PX : FINGER_REACH_PX;
      });
    }
    map.on("mousemove", ({ containerPoint }) => this.#hover(player.pick(containerPoint, reach)));
    map.on("click", ({ containerPoint }) => this.#press(player.pick(containerPoint, reach)));
    map.on("mouseout movestart", () => this.#hover(null));
  }

  /** Name just the entry that was chosen in a list. It stays as the map moves. */
  pointOut({ lat, lon, fruit, pacman }) {
    const kind = fruit === undefined ? "pacman" : "fruit";
    this.#show({ lat, lon, only: { kind, index: fruit ?? pacman } });
  }

  hide() {
    this.#show(null);
  }

  /** Follow the map, the clock and the legend. */
  update() {
    const { stage, board, transport } = this.#player;
    const pixel = this.#spot && stage.view.pixel(this.#spot);
    const isSeen = pixel && stage.view.shows(pixel.x, pixel.y, 1);
    const all = isSeen ? board.piecesOn(stage.view, pixel, transport.time_s) : [];
    const { only } = this.#spot ?? {};
    const isWanted = ({ kind, index }) => !only || (kind === only.kind && index === only.index);
    const pieces = all.filter(isWanted);
    this.#box.hidden = !pieces.length;
    if (!pieces.length) return;
    this.#write(pieces);
    this.#placeAt(pixel, stage.view);
  }

  get #isScrollable() {
    return !this.#box.hidden && this.#box.classList.contains("scrollable");
  }

  #show(spot) {
    [this.#spot, this.#said] = [spot, ""];
    this.update();
  }

  /** A list that scrolls has to stay while the mouse goes to it. */
  #hover(piece) {
    if (this.#isScrollable || (this.#spot?.only && !piece)) return;
    this.#show(piece && this.#player.stage.view.place(piece));
  }

  #press(piece) {
    this.#show(piece && { ...this.#player.stage.view.place(piece), isPressed: true });
    if (piece) this.onPress(piece);
  }

  #write(pieces) {
    const { board, transport, isPlan } = this.#player;
    const words = pieces.slice(0, MOST_PIECES).map(({ kind, index }) => {
      if (kind === "fruit") return fruitWords(board.scene, index, isPlan, transport.time_s);
      return pacmanWords(board.scene, index, isPlan, transport.time_s);
    });
    const said = JSON.stringify(words);
    if (said === this.#said) return;
    this.#said = said;
    const part = ([title, detail = [], cells = []]) => {
      const own = this.#spot.only ? "" : cellsLine(cells);
      return element("p", {}, element("b", {}, ...phrase(title)), ...phrase(detail), own);
    };
    const more = pieces.length - words.length;
    this.#box.replaceChildren(
      ...(pieces.length > 1 ? [element("h2", {}, `${count(pieces.length)} here`)] : []),
      ...words.map(part),
      more ? `and ${count(more)} more` : "",
    );
  }

  /** Above the spot or, if it fits there no better, below; and always whole within the map. */
  #placeAt({ x, y }, { width, height }) {
    const box = this.#box;
    const roomAbove = y - GAP_PX - MARGIN_PX - this.#player.stage.coveredTop_px;
    const roomBelow = height - y - GAP_PX - MARGIN_PX;
    const isAbove = box.scrollHeight + 2 <= roomAbove || roomAbove >= roomBelow;
    box.style.maxHeight = `${isAbove ? roomAbove : roomBelow}px`;
    const { offsetWidth, offsetHeight, scrollHeight, clientHeight } = box;
    const left = Math.max(Math.min(x - offsetWidth / 2, width - offsetWidth - MARGIN_PX), MARGIN_PX);
    const top = isAbove ? y - GAP_PX - offsetHeight : y + GAP_PX;
    Object.assign(box.style, { left: `${left}px`, top: `${top}px` });
    box.classList.toggle("scrollable", Boolean(this.#spot.isPressed) && scrollHeight > clientHeight);
  }
}

/** Our words and the user's names take turns. */
const phrase = (parts) => parts.map((text, at) => (at % 2 ? bdi(text) : text));

function pacmanWords(scene, index, isPlan, time_s) {
  const route = scene.routes[index];
  const title = ["Pacman ", route.id];
  if (!isPlan) return [title];
  const totals = `${counted(route.fruits, "fruit")}, ${distance(route.distance_m)}`;
  return [title, [[totals, statusAt(scene, route, time_s)].filter(Boolean).join(". ")]];
}

function fruitWords(scene, index, isPlan, time_s) {
  const title = ["Fruit ", scene.fruits.id[index]];
  if (!isPlan) return [title];
  const { kind, pacman, place, begin_s, reason } = entryOf(scene, index);
  const cells = cellsOf(scene.fruits.columns, index);
  if (kind === "left-out") return [title, [`Left out: ${reason}`], cells];
  const verb = time_s > begin_s ? "ate" : "eats";
  const fate = ` ${verb} it at ${moment(scene, begin_s)}, as stop ${place + 1}`;
  return [title, ["Pacman ", scene.routes[pacman].id, fate], cells];
}
