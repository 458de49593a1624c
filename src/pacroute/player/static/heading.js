// A Pacman's item in the legend: its name, its progress and its box, above its list of stops.
import { element, icon, setText } from "player/dom.js";
import { cellsOf } from "player/itinerary.js";
import { statusAt } from "player/schedule.js";
import { StopList, cellsLine } from "player/stops.js";
import { clock, count, counted, distance, seconds } from "player/units.js";

const part = (className, tag = "span") => element(tag, { className });

export class RouteItem {
  #name = part("name", "bdi");
  #time = part("time");
  #tally = part("tally");
  #status = part("status");
  #about = part("about");
  #controls = part("controls", "div");
  #scene;
  #route;
  button = element("button", { type: "button", ariaPressed: "false" }, icon("pacman"));
  box = element("input", { type: "checkbox", checked: true, title: "Show or hide" });
  stops = new StopList();
  element = part("route", "li");

  constructor(index) {
    this.element.dataset.pacman = this.index = index;
    this.box.autocomplete = "off"; // or Back would restore the box, and not the map
    this.button.append(this.#name, this.#time, part("bar"), this.#tally, this.#status, this.#about);
    const label = element("label", {}, this.box);
    const head = element("div", { className: "head" }, this.button, label, this.#controls);
    this.element.append(head, this.stops.element);
  }

  show(scene, controls) {
    const route = scene.routes[this.index];
    const time_s = route.elapsed_s.at(-1);
    [this.#scene, this.#route] = [scene, route];
    this.#name.textContent = route.id;
    this.#time.textContent = clock(time_s);
    this.#about.replaceChildren(cellsLine(cellsOf(scene.pacman_columns, this.index)));
    this.#controls.replaceChildren(...controls);
    this.stops.element.hidden = !route.trips.length;
    this.button.title = `Highlight ${route.id}: ${seconds(time_s)}, ${distance(route.distance_m)}`;
    this.box.ariaLabel = `Show ${route.id}`;
    const { style } = this.element;
    style.setProperty("--route", route.color);
    style.setProperty("--spans", stripes(route.trips_s ?? [[0, time_s]], scene.makespan_s));
  }

  showProgress(time_s, eaten) {
    const all = counted(this.#route.fruits, "fruit");
    setText(this.#status, statusAt(this.#scene, this.#route, time_s));
    setText(this.#tally, eaten ? `${count(eaten)} of ${all}` : all);
  }
}

/** A gradient's colour stops, which fill these spans of the makespan. */
function stripes(spans_s, makespan_s) {
  const at = (time_s) => `${makespan_s ? (100 * time_s) / makespan_s : 0}%`;
  const stops = spans_s.map(([from_s, to_s]) => `#0000 0 ${at(from_s)}, var(--route) 0 ${at(to_s)}`);
  return [...stops, "#0000 0 0"].join(", ");
}
