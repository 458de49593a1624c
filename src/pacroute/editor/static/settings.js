// The fields of the settings, and the files beside the game.
import { byId, pageData } from "player/dom.js";
import { filledIn } from "editor/server.js";

export class Settings extends EventTarget {
  #form = byId("rules");

  constructor() {
    super();
    fillIn(this.#form, pageData.rules);
    this.#form.addEventListener("input", () => this.dispatchEvent(new Event("change")));
  }

  /** `topic` is "change". */
  on(topic, listener) {
    this.addEventListener(topic, () => listener());
  }

  /** The part of a request that decides a plan. Equal settings give equal JSON. */
  forSolving() {
    const { effort, ...rules } = filledIn(this.#form);
    return { rules: rules.optimize ? { ...rules, effort } : rules, beside: {} };
  }

  /** Turn a switch on, and show it. */
  turnOn(name) {
    fillIn(this.#form, { [name]: true });
    this.dispatchEvent(new Event("change"));
  }
}

/** Show the settings that the command was given. The server keeps a time limit itself. */
function fillIn(form, { optimize, effort, time_limit, ...rules }) {
  if (optimize) form.elements.optimize.value = "on";
  if (effort || time_limit) {
    const label = effort ? `As given (${effort})` : `For ${time_limit} s`;
    form.elements.effort.add(new Option(label, effort ?? "", true, true));
  }
  for (const [name, value] of Object.entries(rules)) {
    const field = form.elements[name];
    if (!field) continue;
    field[field.type === "checkbox" ? "checked" : "value"] = value;
    field.closest("details")?.setAttribute("open", "");
  }
}
