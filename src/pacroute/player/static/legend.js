// The list of routes, which hides or highlights them.
import { element, icon, setText } from "player/dom.js";
import { moment, statusAt } from "player/schedule.js";
import { clock, count, counted, distance, seconds } from "player/units.js";

const FADED = 0.2;

export class Legend {
  #list;
  #onChange;
  #scene = null;
  #sceneryKeys = [];
  #rows = [];
  #now = element("li", { className: "now" });
  #hidden = new Set();
  #pinned = null;
  #hovered = null;

  constructor(list, onChange) {
    this.#list = list;
    this.#onChange = onChange;
  }

  /** How strongly to draw a route and its fruits: 0 if it is hidden. */
  alpha(index) {
    if (this.#hidden.has(index)) return 0;
    const chosen = this.#hovered ?? this.#pinned;
    return chosen === null || chosen === index || this.#hidden.has(chosen) ? 1 : FADED;
  }

  isHighlighted(index) {
    return index === (this.#hovered ?? this.#pinned);
  }

  /** List a plan's routes, or nothing for null. */
  show(scene) {
    this.#scene = scene;
    this.#hidden.clear();
    this.#pinned = this.#hovered = null;
    this.#rows =
      scene?.routes.map((route, index) => this.#row(route, index, scene.makespan_s)) ?? [];
    this.#list.replaceChildren();
    if (scene?.calendar) this.#list.append(this.#now);
    for (const { item } of this.#rows) this.#list.append(item);
    if (scene?.obstacles?.polygons.length)
      this.#list.append(key(scene.obstacles.title, scene.obstacles.color));
    const skipped = scene?.fruits.eater.filter((eater) => eater < 0).length;
    if (skipped)
      this.#list.append(key(`${counted(skipped, "fruit")} left out`, scene.fruits.color));
    if (scene) this.#list.append(...this.#sceneryKeys);
  }

  /** Each layer's {title, color}. They stay from one plan to the next. */
  showScenery(layers) {
    for (const item of this.#sceneryKeys) item.remove();
    this.#sceneryKeys = layers.map(({ title, color }) => key(title, color));
    if (this.#scene) this.#list.append(...this.#sceneryKeys);
  }

  /** How far each has got by this time. `counts` are the fruits that they have eaten. */
  showProgress(time_s, counts) {
    if (this.#scene?.calendar) setText(this.#now, moment(this.#scene, time_s));
    this.#rows.forEach(({ tally, status, route }, index) => {
      setText(status, statusAt(this.#scene, route, time_s));
      setText(
        tally,
        `${counts[index] ? `${count(counts[index])} of ` : ""}${counted(route.fruits, "fruit")}`,
      );
    });
  }

  #row(route, index, makespan_s) {
    const time_s = route.elapsed_s.at(-1);
    const tally = element("span", { className: "tally" });
    const status = element("span", { className: "status" });
    const button = element(
      "button",
      {
        title: `Highlight ${route.id}: ${seconds(time_s)}, ${distance(route.distance_m)}`,
        ariaPressed: "false",
      },
      icon("pacman"),
      element("bdi", { className: "name" }, route.id),
      element("span", { className: "time" }, clock(time_s)),
      element("span", { className: "bar" }),
      tally,
      status,
    );
    const box = element("input", {
      type: "checkbox",
      checked: true,
      ariaLabel: `Show ${route.id}`,
      title: "Show or hide",
    });
    const item = element("li", {}, button, box);
    item.style.setProperty("--route", route.color);
    item.style.setProperty("--spans", stripes(route.trips_s ?? [[0, time_s]], makespan_s));
    button.addEventListener("click", () => this.#pin(index));
    button.addEventListener(
      "pointerenter",
      ({ pointerType }) => pointerType === "mouse" && this.#hover(index),
    );
    button.addEventListener("pointerleave", () => this.#hover(null));
    box.addEventListener("change", () => {
      this.#hidden[box.checked ? "delete" : "add"](index);
      this.#onChange();
    });
    return { item, button, tally, status, route };
  }

  #pin(index) {
    this.#pinned = this.#pinned === index ? null : index;
    this.#rows.forEach(
      ({ button }, other) => (button.ariaPressed = String(other === this.#pinned)),
    );
    this.#hover(null);
  }

  #hover(index) {
    this.#hovered = index;
    this.#onChange();
  }
}

/** A gradient's colour stops, which fill these spans of the makespan. */
function stripes(spans_s, makespan_s) {
  const at = (time_s) => `${makespan_s ? (100 * time_s) / makespan_s : 0}%`;
  const stops = spans_s.map(([from_s, to_s]) => `#0000 0 ${at(from_s)}, var(--route) 0 ${at(to_s)}`);
  return [...stops, "#0000 0 0"].join(", ");
}

function key(title, color) {
  const item = element("li", { className: "key" }, title);
  item.style.setProperty("--route", color);
  return item;
}
