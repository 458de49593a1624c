// The row of a stop, and a list of such rows that folds away.
import { bdi, element, icon } from "player/dom.js";
import { cellsOf, mapLink, notesOf } from "player/itinerary.js";
import { Rows } from "player/rows.js";
import { timeOf } from "player/schedule.js";

export class StopList {
  #summary = element("summary");
  #rows = new Rows();
  element = element("details", {}, this.#summary, this.#rows.element);
  #entries = () => [];
  #rowOf;
  #isDrawn = false;

  constructor() {
    this.element.addEventListener("toggle", () => this.#draw());
  }

  /** `entries()` is asked only once the list is open. `rowOf(entry, before)` makes a row. */
  show(summary, entries, rowOf) {
    this.#summary.textContent = summary;
    [this.#entries, this.#rowOf, this.#isDrawn] = [entries, rowOf, false];
    if (this.element.open) this.#draw();
    else this.#rows.show([]);
  }

  setOpen(isOpen) {
    this.element.open = isOpen;
    this.#draw();
  }

  /** Open the list, and give this fruit's row. */
  rowOfFruit(fruit) {
    this.setOpen(true);
    return this.#rows.rowAt(this.#entries().findIndex((entry) => entry.fruit === fruit));
  }

  #draw() {
    if (this.#isDrawn || !this.element.open) return;
    this.#isDrawn = true;
    const entries = this.#entries();
    this.#rows.show([...entries.keys()], (at) => this.#rowOf(entries[at], entries[at - 1]));
  }
}

/** `caption` goes above the row, and `notes` in place of the entry's own. */
export function stopRow(scene, entry, onChoose, { caption, notes = notesOf(scene, entry) }) {
  const { kind, name, fruit, pacman, place, time_s } = entry;
  const part = (className, ...children) => element("span", { className }, ...children);
  const button = element(
    "button",
    { type: "button", className: "go", onclick: () => onChoose(entry) },
    part("number", kind === "stop" ? String(place + 1) : ""),
    element("bdi", { className: "title" }, name),
    part("when", time_s === undefined ? "" : timeOf(scene, time_s)),
    part("notes", ...notes.map((note) => part("", bdi(note)))),
    cellsLine(cellsOf(scene.fruits.columns, fruit)),
  );
  const link = mapPin();
  aimPin(link, entry);
  const row = element("li", { className: `entry ${kind}` }, button, link);
  if (caption) row.prepend(element("p", { className: "caption" }, caption));
  for (const [key, value] of Object.entries({ pacman, place, fruit }))
    if (value !== undefined) row.dataset[key] = value;
  row.style.setProperty("--route", scene.routes[pacman]?.color ?? scene.fruits.color);
  return row;
}

/** A link that opens a place in the phone's map. */
export const mapPin = () => element("a", { target: "_blank", rel: "noreferrer" }, icon("pin"));

export function aimPin(pin, entry) {
  pin.href = mapLink(entry);
  pin.title = pin.ariaLabel = `Open ${entry.name} in a map`;
}

/** The user's columns, from their [header, text]. */
export function cellsLine(cells) {
  const cell = ([header, text]) =>
    element("span", {}, element("i", {}, bdi(header), ": "), bdi(text), " ");
  return element("span", { className: "cells" }, ...cells.map(cell));
}
