// The selected piece's fields. Each shows what the game holds, or else a draft.
import { byId, element, setText } from "player/dom.js";
import { Drafts, FIELDS, heldText } from "editor/drafts.js";
import { TITLES, originOf, shownName } from "editor/store.js";

const ABSENT = { weight: null, label: "" }; // with such a value, a piece gets no field

// The rules that belong together, each with an example. Any other comes last.
const RULE_GROUPS = {
  "Time on the way": { start: "09:30", max_time: "25min" },
  "More than one trip": { trips: "3, or any", turnaround: "5min", every: "24h" },
  "Where it ends": { end_lat: "48.5", end_lon: "11.2" },
  "What it can take on": { capacity: "40", skills: "soil; water" },
  "When it may be eaten": { earliest: "09:30", latest: "12:00" },
  "What it takes": { load: "5", needs: "soil; water" },
};

export function runInspector({ store, display }) {
  const [fields, error] = [byId("fields"), byId("field-error")];
  const drafts = new Drafts(store, show);
  /** {kind, origin} of the piece that the fields are for. */
  let shown = null;

  const shownPiece = () => {
    const target = shown && store.find(shown.kind, shown.origin);
    return target && store.game[target.kind][target.index];
  };
  const inputFor = ({ name }) => fields.querySelector(`[name="${name}"]`);
  const draftIn = ({ name }) => drafts.of(shown?.origin).find((draft) => draft.name === name);
  const sendShown = () => drafts.send(drafts.of(shown?.origin));

  function show() {
    const { selection, selected } = store;
    // The fields stay while the same piece is selected, and so does the focus.
    if (shown?.origin !== (selected ? originOf(selected) : undefined)) {
      sendShown();
      shown = null;
      fields.after(error);
      fields.replaceChildren(...(selected ? fieldsFor(selection.kind, selected) : []));
      shown = selected ? { kind: selection.kind, origin: originOf(selected) } : null;
    }
    byId("inspector").hidden = !selected;
    showErrors();
    if (!selected) return;
    const note =
      selection.kind === "ghost" ? " (no part of a plan)" : selected.is_player ? " (a player)" : "";
    byId("inspector-title").textContent = TITLES[selection.kind] + note;
    for (const input of fields.querySelectorAll("input")) {
      const draft = draftIn(input);
      const text = draft?.text ?? heldText(selected, input.name);
      if (input.value !== text) input.value = text;
      input.ariaInvalid = draft?.error ? "true" : null;
    }
    const cells = selected.extra.flatMap(([name, text]) => [
      element("dt", {}, name),
      element("dd", {}, text),
    ]);
    byId("extra").replaceChildren(...cells);
  }

  /** This piece's stand under their field. Of another's, the map has a reminder. */
  function showErrors() {
    const refused = drafts.all.filter((draft) => draft.error);
    const own = refused.filter(({ origin }) => origin === shown?.origin);
    setText(error, [...new Set(own.map((draft) => draft.error))].join("\n"));
    error.hidden = !own.length;
    const label = own.length ? inputFor(own.at(-1))?.parentElement : null;
    if (label && label.nextSibling !== error) {
      label.after(error);
      label.closest("details")?.setAttribute("open", "");
    }
    const other = refused.find((draft) => !own.includes(draft));
    const target = other && store.find(other.kind, other.origin);
    byId("refused").hidden = !target;
    if (!target) return;
    const piece = `${TITLES[target.kind]} ${shownName(store.game[target.kind][target.index])}`;
    setText(byId("refused-text"), `What you typed for ${piece} is not in the game yet.`);
    byId("show-refused").onclick = () => leadTo(other);
  }

  function leadTo(draft) {
    display.reveal(store.find(draft.kind, draft.origin));
    const input = inputFor(draft);
    input.closest("details")?.setAttribute("open", "");
    input.focus();
    error.scrollIntoView({ block: "nearest" });
  }

  /** Whether it went. One that was entered, and is not refused, stays. */
  function discard(draft) {
    const isEntered = !draft || (draft.isSent && !draft.error);
    if (!isEntered) drafts.discard(draft);
    return !isEntered;
  }

  store.drafts = {
    send: () => drafts.send(),
    show: () => leadTo(drafts.of(store.selected)[0] ?? drafts.all[0]),
    takeBack: () => discard(drafts.of(store.selected).at(-1)),
  };
  store.on("selection", show);
  store.on("game", show);

  fields.addEventListener("input", ({ target: { name, value } }) =>
    drafts.type(shown.kind, shownPiece(), name, value),
  );
  // The browser's own undo would bring back a text that the game no longer holds.
  fields.addEventListener("beforeinput", (event) => {
    if (event.inputType.startsWith("history")) event.preventDefault();
  });
  // A field stays the active one while the user is in another window, to copy the rest.
  fields.addEventListener("focusout", ({ target }) => {
    if (target !== document.activeElement) sendShown();
  });
  fields.addEventListener("keydown", ({ key, target, isComposing }) => {
    if (isComposing) return;
    if (key === "Enter") sendShown();
    if (key !== "Escape") return;
    discard(draftIn(target));
    byId("map").focus();
  });
  byId("delete").addEventListener("click", () => {
    byId("map").focus(); // the button is about to vanish
    store.removeSelected();
  });
}

function fieldsFor(kind, piece) {
  const names = Object.keys(FIELDS);
  const plain = names.filter(
    (name) => name in piece && piece[name] !== ABSENT[name] && !FIELDS[name].rule_of,
  );
  const rules = names.filter((name) => FIELDS[name].rule_of === kind);
  return [...plain.map((name) => field(name)), ...(rules.length ? [ruleFields(rules, piece)] : [])];
}

/** Folded away, unless the piece has a rule. */
function ruleFields(names, piece) {
  const titleOf = (name) => Object.keys(RULE_GROUPS).find((title) => name in RULE_GROUPS[title]);
  const groups = [...Object.keys(RULE_GROUPS), undefined].flatMap((title) => {
    const own = names.filter((name) => titleOf(name) === title);
    if (!own.length) return [];
    const inputs = own.map((name) => field(name, RULE_GROUPS[title]?.[name]));
    const legend = element("legend", {}, title ?? "Others");
    return [element("fieldset", { className: "fields" }, legend, ...inputs)];
  });
  const open = names.some((name) => heldText(piece, name));
  const summary = element("summary", {}, "Its own limits");
  return element("details", { className: "wide", open }, summary, ...groups);
}

function field(name, example) {
  const placeholder = example ? `e.g. ${example}` : "";
  const input = element("input", { name, placeholder, autocomplete: "off", spellcheck: false });
  input.setAttribute("autocapitalize", "off");
  return element("label", {}, FIELDS[name].label, input);
}
