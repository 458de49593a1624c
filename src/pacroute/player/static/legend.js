// The list of routes, which hides or highlights them.
import { element, icon, setText } from "player/dom.js";
import { clock, count, counted, distance, seconds } from "player/units.js";

const FADED = 0.2;

export class Legend {
  #list;
  #onChange;
  #rows = [];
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
    this.#hidden.clear();
    this.#pinned = this.#hovered = null;
    this.#rows =
      scene?.routes.map((route, index) => this.#row(route, index, scene.makespan_s)) ?? [];
    this.#list.replaceChildren();
    for (const { item } of this.#rows) this.#list.append(item);
    if (scene?.obstacles?.polygons.length)
      this.#list.append(key(scene.obstacles.title, scene.obstacles.color));
    const skipped = scene?.fruits.eater.filter((eater) => eater < 0).length;
    if (skipped)
      this.#list.append(key(`${counted(skipped, "fruit")} left out`, scene.fruits.color));
  }

  showEaten(counts) {
    this.#rows.forEach(({ tally, route }, index) => {
      setText(
        tally,
        `${counts[index] ? `${count(counts[index])} of ` : ""}${counted(route.fruits, "fruit")}`,
      );
    });
  }

  #row(route, index, makespan_s) {
    const time_s = route.elapsed_s.at(-1);
    const tally = element("span", { className: "tally" });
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
    );
    const box = element("input", {
      type: "checkbox",
      checked: true,
      ariaLabel: `Show ${route.id}`,
      title: "Show or hide",
    });
    const item = element("li", {}, button, box);
    item.style.setProperty("--route", route.color);
    item.style.setProperty("--share", makespan_s ? time_s / makespan_s : 0);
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
    return { item, button, tally, route };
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

function key(title, color) {
  const item = element("li", { className: "key" }, title);
  item.style.setProperty("--route", color);
  return item;
}
