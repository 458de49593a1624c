// Work that is not saved: its badge, and the question before it is lost.
import { byId } from "player/dom.js";
import { isEmpty } from "editor/store.js";

export class UnsavedWork {
  #parts;
  /** Whether an unsaved game with pieces has been there, which Undo could bring back. */
  #wasEdited = false;

  constructor(parts) {
    this.#parts = parts;
    const { store, settings } = parts;
    store.on("game", () => (this.#wasEdited ||= store.isUnsaved && !isEmpty(store.game)));
    for (const topic of ["load", "saved"]) store.on(topic, () => (this.#wasEdited = false));
    for (const topic of ["game", "load", "saved", "draft", "order"])
      store.on(topic, () => this.#show());
    for (const topic of ["change", "saved"]) settings.on(topic, () => this.#show());
    addEventListener("beforeunload", (event) => {
      if (this.isGameAtRisk || settings.isUnsaved) event.preventDefault();
    });
  }

  get isGameAtRisk() {
    const { store, display } = this.#parts;
    const isChanged = store.isUnsaved && (this.#wasEdited || !isEmpty(store.game));
    return isChanged || store.hasUnsavedOrder || store.hasDraft || Boolean(display.sketch);
  }

  #show() {
    const { store, settings } = this.#parts;
    const isUnsaved = store.isUnsaved || store.hasUnsavedOrder || settings.isUnsaved;
    byId("unsaved").hidden = !isUnsaved;
    document.title = `${isUnsaved ? "• " : ""}${store.file} – pacroute editor`;
  }
}
