// The four tools, and what using one at a pixel does. Mouse, touch and keys all come here.
import { byId, setText } from "player/dom.js";
import { isNear, targetAt } from "editor/picking.js";
import { newPiece, newZone } from "editor/pieces.js";
import { ask } from "editor/server.js";
import { isEmpty } from "editor/store.js";

const FINGER = matchMedia("(pointer: coarse)");

// For the mouse, and for the keyboard. A finger taps where the mouse clicks.
const HINTS = {
  pacman: ["Click the map to add a Pacman", "Aim with the arrows; Enter adds a Pacman"],
  fruit: ["Click the map to add a fruit", "Aim with the arrows; Enter adds a fruit"],
  zone: ["Drag a box, or click each corner", "Aim with the arrows; Enter sets each corner"],
  drawing: [
    "Click the first corner to close the zone",
    "Enter sets a corner; twice, it closes the zone",
  ],
  holding: ["", "The arrows move the selection; after V, the map"],
  lacksPacman: [
    "These fruits need a Pacman: choose that tool and click the map",
    "These fruits need a Pacman: press P, then Enter",
  ],
};

export class Tools {
  current = "select";
  /** Whether a button or a finger is down on the map. */
  isPressed = false;
  #corners = [];
  #undoneCorners = [];
  #released = null;
  #hasArrived = false;
  #typedPlace = null;
  #buttons = document.querySelectorAll("[data-tool]");

  constructor({ store, player, display, messages }) {
    Object.assign(this, { store, player, display, messages });
    for (const button of this.#buttons)
      button.addEventListener("click", () => this.choose(button.dataset.tool));
    byId("finish-zone").addEventListener("click", () => this.finishZone());
    byId("undo").addEventListener("click", () => this.undo());
    byId("redo").addEventListener("click", () => this.redo());
    for (const topic of ["game", "order", "settings", "selection", "draft", "saved"])
      store.on(topic, () => this.#showState());
    store.on("load", () => this.choose("select"));
  }

  get isDrawing() {
    return this.#corners.length > 0;
  }

  /** While the user draws, drags or types, nothing else may touch the tool, selection or focus. */
  get isBusy() {
    const isInField = document.activeElement.matches("#fields input, #place");
    return this.current === "zone" || this.isPressed || this.store.hasDraft || isInField;
  }

  /** Whether the arrows are for the selection. They are from when it is made until `letGo`. */
  get holdsSelection() {
    const { selection } = this.store;
    return this.current === "select" && Boolean(selection) && selection !== this.#released;
  }

  letGo() {
    this.#released = this.store.selection;
    this.#showState();
  }

  /** The map has gone to a place, which nothing should cover. */
  arrive() {
    this.#hasArrived = true;
    this.#typedPlace = this.player.stage.middle;
    this.letGo();
  }

  choose(tool) {
    this.current = byId("map").dataset.mode = tool;
    for (const button of this.#buttons) button.ariaPressed = String(button.dataset.tool === tool);
    if (tool === "zone") this.store.select(null);
    else this.#setCorners([]);
    this.letGo();
  }

  /** The crosshair stands in for the pointer while the keyboard is in use. */
  get hasCrosshair() {
    return byId("crosshair").classList.contains("shown");
  }

  showCrosshair(isShown) {
    if (isShown === this.hasCrosshair) return;
    byId("crosshair").classList.toggle("shown", isShown);
    this.#showState();
  }

  useAt(pixel, reach, place = this.player.stage.view.place(pixel)) {
    const { store, current } = this;
    if (current === "zone") return this.#addCorner(pixel, reach, place);
    const target = targetAt(store, this.player, pixel, reach);
    // A typed place is no slip, so it gets its piece even beside another, as at a depot.
    const isTyped = place.lat === this.#typedPlace?.lat && place.lon === this.#typedPlace.lon;
    if (current === "select" || (target?.kind === current && !isTyped)) {
      return store.select(target && { kind: target.kind, index: target.index });
    }
    this.#typedPlace = null;
    store.drafts.send(); // a new Pacman takes after the last, and a tap has not left its field yet
    return store.inTurn(() => store.add(current, [newPiece(current, place, store.game)]));
  }

  /** Let the zone being drawn follow the pointer. */
  aimAt(pixel) {
    if (!this.isDrawing) return;
    this.display.setSketch({
      places: [...this.#corners, this.player.stage.view.place(pixel)],
      isBox: false,
    });
  }

  /** Takes back the latest thing: a corner, a text that the game does not hold, or an edit. */
  undo() {
    const { store } = this;
    if (this.isDrawing)
      this.#setCorners(this.#corners.slice(0, -1), [this.#corners.at(-1), ...this.#undoneCorners]);
    else store.inTurn(() => store.drafts.takeBack() || store.undo());
  }

  redo() {
    const [corner, ...others] = this.#undoneCorners;
    if (corner) this.#setCorners([...this.#corners, corner], others);
    else if (!this.isDrawing) this.store.inTurn(() => this.store.redo());
  }

  dropZone() {
    this.#setCorners([]);
  }

  /** A zone that is refused, or that no server checks, stays as corners to go on with. */
  finishZone(places = this.#corners) {
    if (places.length < 2) return;
    this.#setCorners([]);
    this.store.inTurn(async () => {
      const piece = await this.#checked(newZone(places));
      // A lone corner is the second click of a double one.
      const hasGoneOn = this.current !== "zone" || this.#corners.length > 1;
      if (!hasGoneOn && piece) this.choose("select");
      if (!hasGoneOn && !piece) this.#setCorners(places);
      if (piece) this.store.add("zone", [piece]);
    });
  }

  /** Make a move a step of the history. Only a zone can be spoilt by one, so only it is checked. */
  commitMove(kind, piece, fields) {
    const { store } = this;
    return store.inTurn(async () => {
      const isSound = !fields.rings || (await this.#checked({ ...piece, ...fields }));
      const target = isSound && store.find(kind, piece);
      if (target) store.change(target, fields);
      else store.preview();
    });
  }

  async #checked(zone) {
    const answer = await ask("check", { kind: "zone", piece: zone });
    if (!answer.piece) this.messages.show(answer);
    return answer.piece;
  }

  #addCorner(pixel, reach, place) {
    const { view } = this.player.stage;
    const ends = this.isDrawing ? [this.#corners[0], this.#corners.at(-1)] : [];
    if (ends.some((end) => isNear(view.pixel(end), pixel, reach))) this.finishZone();
    else this.#setCorners([...this.#corners, place]);
  }

  #setCorners(places, undone = []) {
    [this.#corners, this.#undoneCorners] = [places, undone];
    this.display.setSketch(places.length ? { places, isBox: false } : null);
    this.#showState();
  }

  #showState() {
    const { game, canUndo, canRedo, hasDraft } = this.store;
    const lacksPacman = game.fruit.length > 0 && !game.pacman.length;
    const selectionHints = this.holdsSelection ? HINTS.holding : [];
    const idleHints = lacksPacman ? HINTS.lacksPacman : selectionHints;
    const hints = this.isDrawing ? HINTS.drawing : (HINTS[this.current] ?? idleHints);
    const hint = hints[Number(this.hasCrosshair)] ?? "";
    const tapped = hint.replace("Click", "Tap").replace("click", "tap");
    setText(byId("hint-text"), FINGER.matches ? tapped : hint);
    byId("hint").hidden = !hint;
    byId("finish-zone").hidden = this.#corners.length < 2;
    byId("welcome").hidden = !isEmpty(game) || this.current !== "select" || this.#hasArrived;
    byId("undo").disabled = !(this.isDrawing || hasDraft || canUndo);
    byId("redo").disabled = !(this.#undoneCorners.length || (canRedo && !this.isDrawing));
  }
}
