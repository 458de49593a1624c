// The fields of the settings, and the files that the server keeps beside the game.
import { byId, element, pageData } from "player/dom.js";
import { fillIn, filledIn, restore, snapshotOf } from "editor/forms.js";
import { withWholeFlags } from "editor/messages.js";
import { ask } from "editor/server.js";

const SOLVING_FORMS = ["rules", "street-settings"];
const FORMS = [...SOLVING_FORMS, "writing"];

export class Settings extends EventTarget {
  /** Streets, bounds and vast zones, each as {role, name, key}. */
  files = pageData.beside;
  /** By Pacman's id, as #rrggbb. */
  colors = pageData.chosen_colors;
  #background = null;
  #saved;
  #checks = 0;
  #store;
  /** The store's `settings` that the fields show. */
  #shown;
  /** Stands for one visit to a field, however much is typed. */
  #visit = {};

  constructor({ store }) {
    super();
    this.#store = store;
    this.#fillIn(pageData.rules);
    this.#announce("change");
    this.#saved = this.state;
    store.settings = this.#shown = this.#snapshot();
    store.on("settings", () => store.settings !== this.#shown && this.#restore(store.settings));
    for (const form of FORMS.map(byId)) {
      form.addEventListener("input", () => this.#enter(this.#visit));
      form.addEventListener("change", () => {
        this.#visit = {};
        this.#check();
      });
      if (form.id !== "rules") form.addEventListener("submit", (event) => event.preventDefault());
    }
    // A message goes as soon as its cause does, and not only when the field is left.
    this.on("change", () => document.querySelector(".setting-error") && this.#check());
  }

  /** `topic` is "change", "colors" or "saved". */
  on(topic, listener) {
    this.addEventListener(topic, () => listener());
  }

  /** The part of a request that decides a plan. Equal settings give equal JSON. */
  forSolving() {
    const keys = (role) => this.files.filter((file) => file.role === role).map(({ key }) => key);
    const beside = { streets: keys("streets")[0], within: keys("within")[0], zones: keys("zones") };
    const typed = valuesIn(beside.streets ? SOLVING_FORMS : ["rules"]);
    const isHeeded = ([name]) => typed.optimize || pageData.needs[name] !== "optimize";
    const rules = Object.fromEntries(Object.entries(typed).filter(isHeeded));
    return { rules, beside };
  }

  /** The part that only says how a plan is written. */
  forExporting() {
    return { writing: valuesIn(["writing"]), background: this.#background };
  }

  forSaving() {
    const { rules, beside } = this.forSolving();
    const { writing, background } = this.forExporting();
    return { rules: { ...rules, ...writing }, beside, background };
  }

  /** To compare, and to hand to `markSaved`. */
  get state() {
    return JSON.stringify(this.forSaving());
  }

  get isUnsaved() {
    return this.state !== this.#saved;
  }

  markSaved(state) {
    this.#saved = state;
    this.#announce("saved");
  }

  /** Turn a switch on, and show it. */
  turnOn(name) {
    for (const id of FORMS) fillIn(byId(id), { [name]: true });
    this.#enter();
  }

  /** Take a settings file's values in place of all others. */
  replaceAll(values) {
    for (const id of FORMS) byId(id).reset();
    this.#fillIn(values);
    this.#check();
    this.setFiles([]);
  }

  setFiles(files) {
    this.files = files;
    this.#enter();
  }

  /** What the server needs to put it into a replay; null for that of the command line. */
  setBackground(background) {
    this.#background = background;
    this.#announce("change");
  }

  #snapshot() {
    return { fields: snapshotOf(FORMS.flatMap((id) => [...byId(id).elements])), files: this.files };
  }

  /** Make a change a step of the history, or Undo would take back an earlier edit in its place. */
  #enter(gesture) {
    this.#shown = this.#snapshot();
    this.#store.setSettings(this.#shown, gesture);
    this.#announce("change");
  }

  #restore(snapshot) {
    [this.#shown, this.files] = [snapshot, snapshot.files];
    restore(snapshot.fields);
    this.#announce("change");
  }

  #fillIn({ optimize, ...values }) {
    byId("rules").elements.optimize.value = optimize ? "on" : "";
    for (const id of FORMS) fillIn(byId(id), values);
  }

  /** Say under a field what is wrong with it. */
  async #check() {
    const own = ++this.#checks;
    const { errors, colors } = await ask("settings", { rules: this.forSaving().rules });
    if (own !== this.#checks) return;
    if (colors && JSON.stringify(colors) !== JSON.stringify(this.colors)) {
      this.colors = colors;
      this.#announce("colors");
    }
    const fields = FORMS.flatMap((id) => [...byId(id).querySelectorAll("[data-flag]")]);
    document.querySelector(".setting-error")?.remove();
    for (const field of fields) field.ariaInvalid = null;
    const { text = "" } = errors[0] ?? {};
    const field = fields.find(({ dataset }) => text.startsWith(`${dataset.flag} `));
    if (!field) return;
    field.ariaInvalid = "true";
    const note = element("p", { className: "setting-error error wide", role: "alert" });
    note.append(...withWholeFlags(text));
    field.closest(".fields").append(note);
  }

  #announce(topic) {
    const { effort, time_limit } = byId("rules").elements;
    effort.disabled = Boolean(time_limit.value.trim());
    for (const id of FORMS) countOnFold(byId(id));
    this.dispatchEvent(new Event(topic));
  }
}

/** A fold tells how many of its fields are set, so that no rule holds unseen. */
function countOnFold(form) {
  const fold = form.querySelector("details") ?? form.closest("details");
  const isInside = (name) => name !== "optimize" && fold.contains(form.elements.namedItem(name));
  const count = Object.keys(filledIn(form)).filter(isInside).length;
  const { dataset } = fold.querySelector("summary");
  if (count) dataset.count = `${count} set`;
  else delete dataset.count;
}

const valuesIn = (ids) => Object.assign({}, ...ids.map((id) => filledIn(byId(id))));
