// Choosing what lies under the game.
import { byId, element, pageData } from "player/dom.js";
import { whileBusy } from "editor/busy.js";
import { parsePlace } from "editor/pieces.js";
import { ask, askWithFiles, failure } from "editor/server.js";

const KINDS = {
  osm: "OpenStreetMap",
  grid: "Plain grid",
  tiles: "Other tiles",
  image: "My own image",
};

export class BackgroundForm {
  #form = byId("background");
  #opened = null;

  constructor({ player, messages, settings }) {
    Object.assign(this, { player, messages, settings });
    const { kind } = this.#form.elements;
    const kinds = Object.entries({ first: "As on the command line", ...KINDS });
    kind.append(...kinds.map(([value, label]) => element("option", { value }, label)));
    kind.addEventListener("change", () => {
      if (!this.#showFields()) this.#apply();
    });
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#apply();
    });
    this.#showFields();
    player.backdrop.show(pageData.backdrop);
  }

  /** Take the background that came with a settings file. */
  adopt({ background, backdrop }) {
    const { kind } = this.#form.elements;
    if (!this.#opened) kind.add(new Option("As in pacroute.toml", "opened"));
    [this.#opened, kind.value] = [background, "opened"];
    this.#showFields();
    this.settings.setBackground(background);
    this.player.backdrop.show(backdrop);
  }

  /** Whether the chosen kind has fields to fill in. */
  #showFields() {
    const fields = [...this.#form.querySelectorAll("[data-for]")];
    for (const field of fields)
      field.hidden = !field.dataset.for.includes(this.#form.elements.kind.value);
    return fields.some(({ hidden }) => !hidden);
  }

  async #apply() {
    const { kind, tiles, attribution } = this.#form.elements;
    const own = { tiles: null, image: null, attribution: attribution.value.trim() };
    const chosen = {
      first: null,
      osm: { ...own, attribution: "" },
      grid: { ...own, attribution: "", tiles: "none" },
      tiles: { ...own, tiles: tiles.value.trim() },
      image: own,
      opened: this.#opened,
    }[kind.value];
    const answer = await whileBusy("Loading the background", () => kind.value === "image"
      ? this.#askWithImage((image) => ({ background: Object.assign(chosen, { image }) }))
      : ask("backdrop", { background: chosen }));
    this.messages.show(answer);
    if (!answer.backdrop) return;
    this.settings.setBackground(chosen);
    const { backdrop, stage } = this.player;
    backdrop.show(answer.backdrop);
    stage.fit(...[0, 1].map((axis) => backdrop.corners.map((corner) => corner[axis])));
  }

  #askWithImage(requestWith) {
    const { elements } = this.#form;
    const [file] = elements.image.files;
    const [top_left, bottom_right] = [elements.top_left, elements.bottom_right].map(({ value }) =>
      parsePlace(value),
    );
    if (!file || !top_left || !bottom_right) {
      return failure(
        "Choose an image, and give both of its corners as latitude, longitude, such as 48.5, 11.2.",
      );
    }
    return askWithFiles("backdrop", [file], ([upload]) =>
      requestWith({ ...upload, top_left, bottom_right }),
    );
  }
}
