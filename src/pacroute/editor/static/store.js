// The game being edited, its history and the selection.
// A game is never changed in place, so "unsaved" and "stale" are comparisons of identity.

export const KINDS = ["pacman", "fruit", "zone", "ghost"];
export const TITLES = { pacman: "Pacman", fruit: "Fruit", zone: "Zone", ghost: "Ghost" };

const LONGEST_HISTORY = 500;

export const shownName = ({ label, id }) => label || id;

const origins = new WeakMap();

/** The same for every version of a piece, whatever becomes of its id and its index. */
export const originOf = (piece) => origins.get(piece) ?? piece;

export const isEmpty = (game) => KINDS.every((kind) => !game[kind].length);

export class Store extends EventTarget {
  /** {kind, index} or null. */
  selection = null;
  /** A plan's order of stops, or null. The history holds it. */
  order = null;
  /** What the settings' fields show, and their files. The history holds it, and never looks inside. */
  settings;
  /** Whether a field shows typed text that the game does not hold. */
  hasDraft = false;
  /** The inspector's, to `send()` what is typed, `show()` what is left, or `takeBack()` the last. */
  drafts;
  #past = [];
  #future = [];
  #committed;
  #saved;
  #savedOrders = new WeakSet();
  #gesture;
  #edits = Promise.resolve();

  get selected() {
    return this.selection && this.game[this.selection.kind][this.selection.index];
  }

  get isUnsaved() {
    return this.#committed !== this.#saved;
  }

  /** A solver can make its own order again. */
  get hasUnsavedOrder() {
    return Boolean(this.order?.isByHand) && !this.#savedOrders.has(this.order);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** {kind, index} of a piece, of which this may be an earlier version; null if it is gone. */
  find(kind, piece) {
    const origin = originOf(piece);
    const index = this.game[kind].findIndex((each) => originOf(each) === origin);
    return index < 0 ? null : { kind, index };
  }

  /**
   * `topic` is "load", "game", "edit", "order", "settings", "selection", "draft" or "saved".
   * "edit" is a change of the game that is no mere preview.
   */
  on(topic, listener) {
    this.addEventListener(topic, () => listener());
  }

  /** Run edits one at a time, since some wait for the server's check, and a save must see them. */
  inTurn(edit) {
    const done = this.#edits.then(edit);
    this.#edits = done.catch(reportError);
    return done;
  }

  /** Whether the game holds all that was typed, once the edits are done. If not, that is shown. */
  async whenSettled() {
    this.drafts.send();
    await this.inTurn(() => {});
    if (this.hasDraft) this.drafts.show();
    return !this.hasDraft;
  }

  markDraft(hasDraft) {
    if (hasDraft === this.hasDraft) return;
    this.hasDraft = hasDraft;
    this.#announce("draft");
  }

  /** As one step of the history. */
  setOrder(order) {
    this.#remember();
    this.replaceOrder(order);
  }

  /** With no step of the history. */
  replaceOrder(order) {
    this.order = order;
    this.#announce("order");
  }

  /** As one step of the history, which a `gesture` shares as in `change`. */
  setSettings(settings, gesture = null) {
    if (!gesture || gesture !== this.#gesture) this.#remember();
    [this.settings, this.#gesture] = [settings, gesture];
    this.#announce("settings");
  }

  load(file, game) {
    this.file = file;
    [this.#past, this.#future, this.#saved] = [[], [], game];
    this.#settle(game, null, null);
    this.#announce("load");
  }

  /** What came with the opened game is no edit of it, to save or to undo. */
  markOpened() {
    [this.#past, this.#future] = [[], []];
    this.markSaved(this.game);
  }

  markSaved(game) {
    this.#saved = game;
    this.#announce("saved");
  }

  markOrderSaved(order) {
    this.#savedOrders.add(order);
    this.#announce("saved");
  }

  select(selection) {
    this.selection = selection;
    this.#announce("selection");
  }

  /** A piece with no id gets a number, and one whose id is in use is numbered as the readers do. */
  add(kind, pieces) {
    const all = [...this.#committed[kind]];
    const inUse = new Set(all.map(({ id }) => id));
    const reserved = new Set(pieces.map(({ id }) => id));
    for (const piece of pieces) {
      let [id, number] = [piece.id, piece.id ? 2 : all.length];
      while (!id || inUse.has(id) || (id !== piece.id && reserved.has(id)))
        id = piece.id ? `${piece.id} (${number++})` : String(number++);
      all.push({ ...piece, id });
      inUse.add(id);
    }
    this.#commit({ ...this.#committed, [kind]: all }, { kind, index: all.length - 1 });
  }

  /** Set some fields of a piece. Changes in a row with one `gesture` are one step of the history. */
  change(target, fields, gesture = null) {
    if (!gesture || gesture !== this.#gesture) this.#remember();
    this.#settle(this.#changed(target, fields), this.selection, this.order);
    this.#gesture = gesture;
  }

  /** Show a change that is no step of the history yet, or with no arguments take it back. */
  preview(target, fields) {
    this.game = target ? this.#changed(target, fields) : this.#committed;
    this.#announce("game");
  }

  /** The piece that is selected now, though another may be by its turn. */
  removeSelected() {
    const { selection, selected } = this;
    return this.inTurn(() => {
      const target = selected && this.find(selection.kind, selected);
      if (target) this.removeAll(target.kind, (each) => originOf(each) === originOf(selected));
    });
  }

  /** The pieces of a kind that pass a test, as one step of the history. */
  removeAll(kind, isMeant) {
    const left = this.#committed[kind].filter((each) => !isMeant(each));
    this.#commit({ ...this.#committed, [kind]: left }, null);
  }

  clear() {
    const nothing = Object.fromEntries(KINDS.map((kind) => [kind, []]));
    this.#commit({ ...this.#committed, ...nothing }, null);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #changed({ kind, index }, fields) {
    const pieces = this.#committed[kind];
    const piece = { ...pieces[index], ...fields };
    origins.set(piece, originOf(pieces[index]));
    return { ...this.#committed, [kind]: pieces.with(index, piece) };
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.#state);
    const { game, selection, order, settings } = from.pop();
    this.settings = settings;
    this.#settle(game, selection, order);
    this.#announce("settings");
  }

  get #state() {
    const { selection, order, settings } = this;
    return { game: this.#committed, selection, order, settings };
  }

  #remember() {
    this.#past.push(this.#state);
    if (this.#past.length > LONGEST_HISTORY) this.#past.shift();
    [this.#future, this.#gesture] = [[], null];
  }

  #commit(game, selection) {
    this.#remember();
    this.#settle(game, selection, this.order);
  }

  #settle(game, selection, order) {
    const [isEdited, isReordered] = [game !== this.#committed, order !== this.order];
    [this.order, this.#gesture] = [order, null];
    this.game = this.#committed = game;
    this.selection = selection;
    this.#announce("game");
    if (isEdited) this.#announce("edit");
    if (isReordered) this.#announce("order");
    this.#announce("selection");
  }

  #announce(topic) {
    this.dispatchEvent(new Event(topic));
  }
}
