// What is printed: a sheet for each Pacman that is shown, and one of the fruits left out.
import { element, icon } from "player/dom.js";
import {
  captionOf,
  cellsOf,
  itineraryOf,
  leftOutOf,
  mapLink,
  routeSummary,
  tripNotes,
} from "player/itinerary.js";
import { timeOf } from "player/schedule.js";
import { sketchOf } from "player/sketch.js";
import { cellsLine } from "player/stops.js";
import { typedText } from "player/typed_time.js";
import { counted, distance } from "player/units.js";

const MOST_SKETCHES = 100; // each takes 3 MB
const PAGE_HEIGHT_PX = 930; // within the margins of US Letter, which is shorter than A4
const LONGEST_NOTES_IN_COLUMN = 120; // longer ones go under their stop, across the page
const FITTINGS = [
  ...[1, 0.9, 0.8].map((scale) => ({ hasSketch: true, scale })),
  ...[1, 0.9, 0.8, 0.72].map((scale) => ({ hasSketch: false, scale })),
];

/** The sheets are made only for printing: those of 10,000 stops would slow the page. */
export function runPrinting(player, scene, { title, credit }) {
  const holder = document.body.appendChild(element("div", { id: "sheets" }));
  const zone = scene.calendar?.zone;
  const times = zone
    ? `The plan starts ${typedText(scene, 0)}; times are in ${zone}.`
    : "Times count from the start.";

  function routeSheet(pacman, hasSketch) {
    const [route, entries] = [scene.routes[pacman], itineraryOf(scene, pacman)];
    const facts = entries.length ? `${routeSummary(route)}. ${times}` : "Stays at home.";
    const own = cellsLine(cellsOf(scene.pacman_columns, pacman));
    const above = [element("p", {}, facts), own];
    if (hasSketch && entries.length) above.push(sketchOf(player, pacman));
    return sheet(route.id, route.color, above, entries);
  }

  function sheet(name, color, above, entries) {
    const heading = element("h1", {}, icon("pacman"), element("bdi", {}, name));
    heading.append(element("small", {}, title));
    heading.style.setProperty("--route", color);
    const parts = [heading, ...above, entries.length ? table(scene, name, entries) : ""];
    const content = element("div", {}, ...parts, element("footer", {}, credit));
    return element("section", { className: "sheet" }, content);
  }

  function make() {
    const shown = [...scene.routes.keys()].filter((pacman) => player.legend.alpha(pacman));
    holder.replaceChildren();
    for (const pacman of shown) holder.append(routeSheet(pacman, shown.length <= MOST_SKETCHES));
    const leftOut = leftOutOf(scene);
    if (leftOut.length)
      holder.append(sheet(`${counted(leftOut.length, "fruit")} left out`, "", [], leftOut));
    fitToPages([...holder.children]);
  }

  const makeOnce = () => holder.firstChild || make();
  const discard = () => holder.replaceChildren();
  addEventListener("beforeprint", make);
  addEventListener("afterprint", discard);
  // Some browsers tell of printing only so.
  matchMedia("print").addEventListener("change", ({ matches }) => (matches ? makeOnce : discard)());
}

/** A sheet that is a little too long shrinks and, if need be, loses its map. Longer ones run on. */
function fitToPages(sheets) {
  const fit = (sheet, { hasSketch, scale }) => {
    sheet.firstChild.style.zoom = scale;
    sheet.querySelector("canvas")?.toggleAttribute("hidden", !hasSketch);
  };
  let tooLong = sheets.filter(({ offsetHeight }) => offsetHeight < 3 * PAGE_HEIGHT_PX);
  for (const fitting of FITTINGS) {
    for (const sheet of tooLong) fit(sheet, fitting);
    tooLong = tooLong.filter(({ offsetHeight }) => offsetHeight > PAGE_HEIGHT_PX);
  }
  for (const sheet of tooLong) fit(sheet, FITTINGS[0]);
}

/** Each column's header, and its cell for an entry, which is false where it has none. */
function columnsOf(scene) {
  const later = (at_s, { time_s }) => timeOf(scene, at_s, time_s);
  return {
    Stop: ({ kind, place }) => kind === "stop" && String(place + 1),
    Name: ({ name }) => element("bdi", {}, name),
    Reason: ({ reason }) => reason,
    Arrive: ({ kind, time_s }) => ["stop", "goal"].includes(kind) && timeOf(scene, time_s),
    Begin: (entry) => entry.begin_s > entry.time_s && later(entry.begin_s, entry),
    Leave: (entry) =>
      entry.kind === "start"
        ? timeOf(scene, entry.time_s)
        : entry.leave_s > entry.time_s && later(entry.leave_s, entry),
    Leg: ({ leg_m }) => leg_m >= 0 && distance(leg_m),
    Place: (entry) =>
      element("a", { href: mapLink(entry) }, `${entry.lat.toFixed(6)}, ${entry.lon.toFixed(6)}`),
    Notes({ fruit }) {
      const cells = cellsOf(scene.fruits.columns, fruit);
      return cells.length > 0 && cellsLine(cells);
    },
    Done: ({ kind }) => kind === "stop" && element("span", { className: "tick" }),
  };
}

/** Its head is on every page, and names the sheet there. */
function table(scene, name, entries) {
  const all = Object.entries(columnsOf(scene)).map(([header, of]) => [header, entries.map(of)]);
  const notes = new Map(all).get("Notes");
  const hasLongNotes = notes.some((line) => line.textContent?.length > LONGEST_NOTES_IN_COLUMN);
  const columns = all.filter(([, cells]) => cells.some(Boolean) && !(hasLongNotes && cells === notes));
  const across = (className, text) =>
    element("tr", { className }, element("td", { colSpan: columns.length }, text));
  const cell = (tag, header, content) =>
    element(tag, { className: header.toLowerCase() }, content || "");
  const bodies = entries.map((entry, at) => {
    const caption = captionOf(scene, entry, entries[at - 1]);
    const totals = entry.kind === "start" ? tripNotes(entry.figures) : [];
    const body = element("tbody");
    if (caption) body.append(across("caption", [caption, ...totals].join(" · ")));
    const cells = columns.map(([header, column]) => cell("td", header, column[at]));
    body.append(element("tr", {}, ...cells));
    const own = hasLongNotes && notes[at];
    if (own) body.append(across("below", own));
    return body;
  });
  const headers = element("tr", {}, ...columns.map(([header]) => cell("th", header, header)));
  return element("table", {}, element("thead", {}, across("owner", name), headers), ...bodies);
}
