// The search box: finds Pacmans and fruits by name, or by a cell of the user's columns.
import { byId, element, icon, isTyping } from "player/dom.js";
import { entryOf, routeSummary } from "player/itinerary.js";
import { Rows } from "player/rows.js";
import { dayOf } from "player/schedule.js";
import { stopRow } from "player/stops.js";
import { count } from "player/units.js";

// Letters that have no accent to lose, and that a phone's keyboard hides.
const PLAIN_LETTERS = Object.fromEntries(
  ["ß ss", "ø o", "ł l", "đ d", "ı i", "æ ae", "œ oe", "ς σ", "’ '"].map((pair) => pair.split(" ")),
);

/** Without case or accents. */
function folded(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "");
  return bare.replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

function piecesOf({ routes, fruits, pacman_columns }) {
  const piece = (kind, columns) => (name, index) => {
    const texts = [name, ...columns.map(([, cells]) => cells[index])];
    return { kind, index, name: folded(name), text: folded(texts.join("\n")) };
  };
  return [
    ...routes.map(({ id }) => id).map(piece("pacman", pacman_columns)),
    ...fruits.id.map(piece("fruit", fruits.columns)),
  ];
}

/** Those that have every word: first the very name, then names that begin so, and cells last. */
function matches(pieces, query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const phrase = words.join(" ");
  const hasAll = (text) => words.every((word) => text.includes(word));
  const rank = ({ name }) =>
    [name === phrase, name.startsWith(phrase), hasAll(name), true].indexOf(true);
  return pieces.filter(({ text }) => hasAll(text)).sort((a, b) => rank(a) - rank(b));
}

export function runSearch(player, scene) {
  const [field, rows] = [byId("search"), new Rows()];
  const menu = field.closest("aside");
  let pieces;
  let found = [];
  let chosen;

  function search() {
    const query = field.value.trim();
    byId("found").hidden = !query;
    byId("routes").hidden = byId("totals").hidden = Boolean(query);
    found = query ? matches((pieces ??= piecesOf(scene)), query) : [];
    byId("found-count").textContent = found.length ? `${count(found.length)} found` : "Nothing found";
    rows.show(found, (piece) => (piece.kind === "fruit" ? fruitRow : pacmanRow)(piece));
    menu.classList.toggle("searching", Boolean(query));
    if (query) menu.scrollTop = 0;
    else if (chosen?.kind === "fruit") player.legend.reveal(chosen.index, "center");
    chosen = undefined;
  }

  function clear() {
    field.value = "";
    search();
  }

  /** A fruit leaves the results as they are, for the next. A Pacman's answer is its list. */
  function choose(piece) {
    chosen = piece;
    if (piece.kind === "pacman") {
      clear();
      player.goToPacman(piece.index);
      return;
    }
    menu.classList.remove("searching");
    player.goTo(entryOf(scene, piece.index));
    rows.rowAt(found.indexOf(piece)).scrollIntoView({ block: "nearest" });
  }

  function fruitRow(piece) {
    const entry = entryOf(scene, piece.index);
    const facts = entry.reason
      ? [`Left out: ${entry.reason}`]
      : [scene.routes[entry.pacman].id, dayOf(scene, entry.time_s)];
    return stopRow(scene, entry, () => choose(piece), { notes: facts.filter(Boolean) });
  }

  function pacmanRow(piece) {
    const route = scene.routes[piece.index];
    const button = element(
      "button",
      { type: "button", className: "go", onclick: () => choose(piece) },
      element("span", { className: "number" }, icon("pacman")),
      element("bdi", { className: "title" }, route.id),
      element("span", { className: "notes" }, routeSummary(route)),
    );
    const row = element("li", { className: "entry" }, button);
    row.style.setProperty("--route", route.color);
    return row;
  }

  byId("found").append(rows.element);
  field.addEventListener("input", search);
  field.addEventListener("keydown", ({ key, isComposing }) => {
    if (key !== "Enter" || isComposing || !found.length) return;
    field.blur(); // a phone's keyboard would hide the map
    choose(found[0]);
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && field.value) clear();
    if (event.key !== "/" || isTyping(event)) return;
    event.preventDefault();
    field.select();
    field.focus();
  });
}
