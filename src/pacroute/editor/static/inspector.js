// The selected piece's fields. The server checks each edit, so the rules live in one place.
import { byId, element, pageData } from "player/dom.js";
import { ask } from "editor/server.js";
import { TITLES } from "editor/store.js";

const FIELDS = Object.fromEntries(pageData.fields.map((each) => [each.name, each]));
const ABSENT = { weight: null, label: "" }; // with such a value, a piece gets no field

export function runInspector(store) {
  const error = byId("field-error");
  let shownTarget = null;

  function show() {
    const { selection, selected } = store;
    byId("inspector").hidden = !selected;
    if (!selected) {
      shownTarget = null;
      return;
    }
    // The fields stay while the same piece is selected, and so does the focus.
    if (selection !== shownTarget) {
      shownTarget = selection;
      const names = Object.keys(FIELDS).filter(
        (name) => name in selected && selected[name] !== ABSENT[name] && !FIELDS[name].rule_of,
      );
      byId("fields").replaceChildren(...names.map((name) => field(selection, name)));
      byId("fields").append(...ruleFields(selection, selected));
      error.hidden = true;
    }
    const note =
      selection.kind === "ghost" ? " (no part of a plan)" : selected.is_player ? " (a player)" : "";
    byId("inspector-title").textContent = TITLES[selection.kind] + note;
    for (const input of byId("fields").querySelectorAll("input")) {
      const isBeingTyped = input.value !== input.defaultValue;
      if (!isBeingTyped) input.value = input.defaultValue = selected[input.name] ?? "";
    }
    const cells = selected.extra.flatMap(([name, text]) => [
      element("dt", {}, name),
      element("dd", {}, text),
    ]);
    byId("extra").replaceChildren(...cells);
  }

  /** Folded away, unless the piece has a rule. */
  function ruleFields(target, piece) {
    const names = Object.keys(FIELDS).filter((name) => FIELDS[name].rule_of === target.kind);
    if (!names.length) return [];
    const open = names.some((name) => name in piece);
    const inputs = names.map((name) => field(target, name));
    const summary = element("summary", {}, "Its own limits");
    const grid = element("div", { className: "fields" }, ...inputs);
    return [element("details", { className: "wide", open }, summary, grid)];
  }

  function field(target, name) {
    const input = element("input", { name, autocomplete: "off", spellcheck: false });
    input.addEventListener("change", () => {
      const text = input.value;
      if (text !== input.defaultValue || input.ariaInvalid)
        store.inTurn(() => edit(target, input, text));
    });
    input.addEventListener("keydown", ({ key }) => key === "Escape" && giveUp(input));
    return element("label", {}, FIELDS[name].label, input);
  }

  function giveUp(input) {
    input.value = input.defaultValue;
    input.ariaInvalid = null;
    error.hidden = !byId("fields").querySelector("[aria-invalid]");
    byId("map").focus();
  }

  async function edit(target, input, text) {
    const { kind, index } = target;
    const before = store.game[kind][index];
    const typed = new Map([[input, text]]);
    // Half an end is refused, so a refused half is tried again with the other.
    const partner = [...input.closest(".fields").querySelectorAll("input")].find(
      ({ name }) => name === FIELDS[input.name].partner,
    );
    if (partner?.ariaInvalid) typed.set(partner, partner.value);
    const given = { ...before };
    for (const [{ name }, value] of typed)
      given[name] = FIELDS[name].defaults[kind] === null && !value.trim() ? null : value;
    const { piece, errors } = await ask("check", { kind, piece: given });
    const changes = {};
    for (const [each, value] of typed) {
      each.ariaInvalid = piece ? null : "true";
      if (piece && each.value === value) each.defaultValue = value;
      if (piece && piece[each.name] !== before[each.name]) changes[each.name] = piece[each.name];
    }
    if (Object.keys(changes).length) store.change(target, changes);
    error.textContent = errors[0]?.text ?? error.textContent;
    error.hidden = Boolean(piece) && !byId("fields").querySelector("[aria-invalid]");
  }

  const unheld = () =>
    [...byId("fields").querySelectorAll("input")].filter(
      (input) => store.selected && input.value !== input.defaultValue,
    );
  const markDraft = () => store.markDraft(unheld().length > 0);
  store.drafts = {
    send() {
      for (const input of unheld()) input.dispatchEvent(new Event("change"));
      store.inTurn(markDraft);
    },
    show: () => unheld()[0].focus(),
  };
  for (const type of ["input", "keydown"]) byId("fields").addEventListener(type, markDraft);
  for (const topic of ["selection", "game"]) {
    store.on(topic, show);
    store.on(topic, markDraft);
  }
  byId("delete").addEventListener("click", () => {
    byId("map").focus(); // the button is about to vanish
    store.inTurn(() => store.removeSelected());
  });
}
