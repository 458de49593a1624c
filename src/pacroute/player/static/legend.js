// The list of routes, which hides or highlights them. Each Pacman, even an idle one, has a heading
// with any stops under it, and the fruits left out have a list too. It is `player.legend`.
//
// A page may set these before it shows a plan:
//   controlsOfStop(entry)     Gives the nodes to add to a fruit's row. `entry` has `fruit` and `name`
//                             and, unless it is left out, `pacman`, `place` and `trip`. The trip
//                             counts from 1; the others are indices: into the scene's fruits (the
//                             game's, in a whole plan), the routes, and `route.stops.fruit`.
//   controlsOfRoute(pacman)   Gives the nodes to add to a heading.
//   onChoose(entry)           A row was pressed. The player's own goes to its place and time.
// Rows are made only near the screen and anew for each scene, so keep no state in them. A row is
// `li.entry` with data-fruit, data-pacman and data-place, and a Pacman's item `li.route` with
// data-pacman. `reveal(fruit)` scrolls to a fruit's row and returns it.
//
// `player.showPlan(scene, { isSameGame: true })` keeps the open lists, the scroll position, the
// hidden and highlighted routes, the clock's time, and the focus if its fruit's row is still made.
import { element } from "player/dom.js";
import { RouteItem } from "player/heading.js";
import { captionOf, itineraryOf, leftOutOf, routeSummary } from "player/itinerary.js";
import { StopList, stopRow } from "player/stops.js";
import { counted } from "player/units.js";

const FADED = 0.2;
const CONTROLS = "button, a, input, select";

export class Legend {
  controlsOfStop = () => [];
  controlsOfRoute = () => [];
  onChoose = () => {};
  #list;
  #onChange;
  #scene = null;
  #routes = [];
  #leftOut = new StopList();
  #leftOutItem = element("li", { className: "unserved" }, this.#leftOut.element);
  #layers = [];
  #keys = [];
  #pinned = null;
  #hovered = null;
  #chosenFruit;

  constructor(list, onChange) {
    this.#list = list;
    this.#onChange = onChange;
  }

  /** How strongly to draw a route and its fruits: 0 if it is hidden. */
  alpha(index) {
    if (this.#isHidden(index)) return 0;
    const chosen = this.#hovered ?? this.#pinned;
    return chosen === null || chosen === index || this.#isHidden(chosen) ? 1 : FADED;
  }

  isHighlighted(index) {
    return index === (this.#hovered ?? this.#pinned);
  }

  /** List a plan's routes, or nothing for null. */
  show(scene, isSameGame) {
    const refocus = this.#focusKeeper();
    const isKept = isSameGame && scene.routes.length === this.#routes.length;
    this.#scene = scene;
    if (!isKept) this.#startAfresh();
    if (!scene) return;
    const rowOf = (entry, before) => this.#row(entry, before);
    this.#routes.forEach((item, index) => {
      item.show(scene, this.controlsOfRoute(index));
      item.stops.show(routeSummary(scene.routes[index]), () => itineraryOf(scene, index), rowOf);
    });
    const leftOut = leftOutOf(scene);
    this.#leftOut.show(`${counted(leftOut.length, "fruit")} left out`, () => leftOut, rowOf);
    if (!leftOut.length) this.#leftOutItem.remove();
    else if (!this.#leftOutItem.isConnected) this.#list.append(this.#leftOutItem);
    this.#leftOutItem.style.setProperty("--route", scene.fruits.color);
    this.showScenery(this.#layers);
    refocus();
  }

  /** Each layer's {title, color}. They stay from one plan to the next. */
  showScenery(layers) {
    this.#layers = layers;
    if (!this.#scene) return;
    const { obstacles } = this.#scene;
    for (const item of this.#keys) item.remove();
    this.#keys = [...(obstacles?.polygons.length ? [obstacles] : []), ...layers].map(key);
    this.#list.append(...this.#keys);
  }

  /** How far each has got by this time. `counts` are the fruits that they have eaten. */
  showProgress(time_s, counts) {
    this.#routes.forEach((item, index) => item.showProgress(time_s, counts[index]));
  }

  /** Open the list that has this fruit, and scroll to its row, which is returned. */
  reveal(fruit, block = "nearest") {
    const list = this.#routes[this.#scene.fruits.eater[fruit]]?.stops ?? this.#leftOut;
    const row = list.rowOfFruit(fruit);
    row.scrollIntoView({ block });
    return row;
  }

  /** Open a Pacman's list, and return its item. */
  open(pacman) {
    this.#routes[pacman].stops.setOpen(true);
    return this.#routes[pacman].element;
  }

  /** Mark an entry's row, if it is a fruit's, and let its route be neither hidden nor faded. */
  mark({ fruit, pacman }) {
    this.#chosenFruit = fruit;
    for (const row of document.querySelectorAll("li.entry")) this.#markRow(row);
    if (this.#isHidden(pacman)) this.#routes[pacman].box.click();
    if (this.#pinned !== null && pacman !== undefined) this.pin(pacman);
  }

  /** Highlight a route, or none for null. */
  pin(index) {
    this.#pinned = index;
    this.#routes.forEach(({ button }, other) => (button.ariaPressed = String(other === index)));
    this.#hover(null);
  }

  #startAfresh() {
    this.#pinned = this.#hovered = null;
    this.#chosenFruit = undefined;
    this.#routes = this.#scene?.routes.map((_, index) => this.#routeItem(index)) ?? [];
    this.#leftOut.setOpen(false);
    this.#list.replaceChildren();
    for (const item of this.#routes) this.#list.append(item.element);
  }

  #routeItem(index) {
    const item = new RouteItem(index);
    const { button, box, stops } = item;
    button.addEventListener("click", () => {
      this.pin(this.#pinned === index ? null : index);
      stops.setOpen(this.#pinned === index);
    });
    button.addEventListener(
      "pointerenter",
      ({ pointerType }) => pointerType === "mouse" && this.#hover(index),
    );
    button.addEventListener("pointerleave", () => this.#hover(null));
    box.addEventListener("change", () => this.#onChange());
    return item;
  }

  #row(entry, before) {
    const caption = captionOf(this.#scene, entry, before);
    const choose = () => {
      this.onChoose(entry);
      row.scrollIntoView({ block: "nearest" }); // it has grown, to show its cells whole
    };
    const row = stopRow(this.#scene, entry, choose, { caption });
    if (entry.fruit !== undefined)
      row.append(element("div", { className: "controls" }, ...this.controlsOfStop(entry)));
    this.#markRow(row);
    return row;
  }

  #markRow(row) {
    row.ariaCurrent = Number(row.dataset.fruit) === this.#chosenFruit ? "true" : null;
  }

  /** A function that gives the focus to the control that stands for the one that has it now. */
  #focusKeeper() {
    const { activeElement } = document;
    const owner = activeElement?.closest("#legend :is([data-fruit], .route)");
    if (!owner) return () => {};
    const { fruit, pacman } = owner.dataset;
    const selector = fruit ? `[data-fruit="${fruit}"]` : `.route[data-pacman="${pacman}"]`;
    const at = [...owner.querySelectorAll(CONTROLS)].indexOf(activeElement);
    return () => {
      const controls = this.#list.querySelector(selector)?.querySelectorAll(CONTROLS);
      controls?.[at]?.focus({ preventScroll: true });
    };
  }

  #isHidden(index) {
    return this.#routes[index]?.box.checked === false;
  }

  #hover(index) {
    this.#hovered = index;
    this.#onChange();
  }
}

function key({ title, color }) {
  const item = element("li", { className: "key" }, title);
  item.style.setProperty("--route", color);
  return item;
}
