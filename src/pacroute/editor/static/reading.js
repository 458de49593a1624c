// The dialog that says how files are to be read: their columns, their layer, and the reading flags.
import { byId, element, pageData } from "player/dom.js";
import { formatOption } from "editor/downloads.js";
import { fillIn, filledIn } from "editor/forms.js";
import { withWholeFlags } from "editor/messages.js";

const COLUMN = "column:";
const NO_COLUMN = "(none)";
const OF_POSITION = ["lat", "lon", "latlon", "lonlat"];
const HAS_LAYERS = /\.(gpkg|zip|shp|fgb)$/i;

export class ReadingDialog {
  #dialog = byId("reading");
  #form = this.#dialog.querySelector("form");
  #attempt;

  /** `retry` gets the attempt that was shown, with the user's `typed` values. */
  constructor(retry) {
    this.#form.elements.format.append(...pageData.formats.game.map(formatOption));
    for (const role of pageData.roles)
      byId(pageData.rule_roles.includes(role) ? "rule-columns" : "columns").append(columnField(role));
    this.#form.addEventListener("submit", ({ submitter }) => {
      if (submitter.value) retry({ ...this.#attempt, typed: filledIn(this.#form) });
    });
  }

  /** The field that may mend a problem: by a flag that it names, or by the column that it is in. */
  fieldFor({ text, code, role }) {
    const { elements } = this.#form;
    if (code === "which-layer") return this.#form.querySelector("[name^='layer:']") ?? this.#form;
    const named = (text.match(/--[a-z-]+(?: [a-z_]+=)?/g) ?? []).map((mention) => {
      const [flag, own] = mention.replace("=", "").split(" ");
      if (flag === "--columns") return elements[COLUMN + own] ?? elements[`${COLUMN}lat`];
      return this.#form.querySelector(`[data-flag="${flag}"]`);
    });
    return named.find(Boolean) ?? (OF_POSITION.includes(role) ? null : elements[COLUMN + role]);
  }

  /** An attempt is {files, typed}. `columns` are names to offer. */
  show(attempt, problems, columns = []) {
    this.#attempt = attempt;
    const layered = attempt.files.filter(({ name }) => HAS_LAYERS.test(name));
    byId("layers").replaceChildren(...layered.map(layerField));
    byId("column-names").replaceChildren(...[NO_COLUMN, ...columns].map((name) => new Option(name)));
    this.#form.reset();
    byId("columns").parentElement.open = !problems.length;
    byId("rule-columns").parentElement.open = false;
    fillIn(this.#form, attempt.typed);
    const items = problems.map(({ text }) => element("li", {}, ...withWholeFlags(text)));
    byId("reading-errors").replaceChildren(...items);
    byId("reading-title").textContent = items.length ? "This file needs help" : "Read it again";
    byId("reading-advice").hidden = !items.length;
    if (!this.#dialog.open) this.#dialog.showModal();
    const fields = problems.map((problem) => this.fieldFor(problem)).filter(Boolean);
    for (const field of fields) field.closest("details")?.setAttribute("open", "");
    fields[0]?.focus();
  }
}

/** The part of a request that says how to read. */
export function readingIn(typed) {
  const [options, layers] = [{}, {}];
  for (const [name, value] of Object.entries(typed)) {
    const [, prefix, own] = name.match(/^(\w+:)?(.*)/s);
    if (prefix === COLUMN) (options.columns ??= {})[own] = value === NO_COLUMN ? "" : value;
    else (prefix ? layers : options)[own] = value;
  }
  return { options, layers };
}

function columnField(role) {
  const input = element("input", { name: COLUMN + role, autocomplete: "off" });
  input.setAttribute("list", "column-names");
  return element("label", {}, role, input);
}

const layerField = ({ name }) =>
  element(
    "label",
    { className: "wide" },
    `Layer of ${name}`,
    element("input", { name: `layer:${name}`, autocomplete: "off" }),
  );
