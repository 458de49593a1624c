// The game being edited, its history and the selection.
// A game is never changed in place, so "unsaved" and "stale" are comparisons of identity.

export const KINDS = ["pacman", "fruit", "zone", "ghost"];
export const TITLES = { pacman: "Pacman", fruit: "Fruit", zone: "Zone", ghost: "Ghost" };

const LONGEST_HISTORY = 500;

export const shownName = ({ label, id }) => label || id;

export const isEmpty = (game) => KINDS.every((kind) => !game[kind].length);

export class Store extends EventTarget {
  /** {kind, index} or null. */
  selection = null;
  /** A plan's order of stops, or null. The history holds it, and never looks inside. */
  order = null;
  /** Whether a field shows typed text that the game does not hold. */
  hasDraft = false;
  /** The inspector's: `send()` checks what is typed, and `show()` leads to what is left of it. */
  drafts;
  #past = [];
  #future = [];
  #committed;
  #saved;
  #edits = Promise.resolve();

  get selected() {
    return this.selection && this.game[this.selection.kind][this.selection.index];
  }

  get isUnsaved() {
    return this.#committed !== this.#saved;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** `topic` is "load", "game", "order", "selection", "draft" or "saved". */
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

  load(file, game) {
    this.file = file;
    [this.#past, this.#future, this.#saved] = [[], [], game];
    this.#settle(game, null, null);
    this.#announce("load");
  }

  markSaved(game) {
    this.#saved = game;
    this.#announce("saved");
  }

  select(selection) {
    this.selection = selection;
    this.#announce("selection");
  }

  add(kind, pieces) {
    const all = [...this.game[kind]];
    const ids = new Set([...all, ...pieces].map(({ id }) => id));
    for (const piece of pieces) {
      let number = all.length;
      while (ids.has(String(number))) number++;
      all.push({ ...piece, id: piece.id || String(number) });
      ids.add(all.at(-1).id);
    }
    this.#commit({ ...this.game, [kind]: all }, { kind, index: all.length - 1 });
  }

  /** Set some fields of a piece, as one step of the history. */
  change(target, fields) {
    this.#commit(this.#changed(target, fields), this.selection);
  }

  /** Show a change that is no step of the history yet, or with no arguments take it back. */
  preview(target, fields) {
    this.game = target ? this.#changed(target, fields) : this.#committed;
    this.#announce("game");
  }

  removeSelected() {
    if (!this.selection) return;
    const { kind, index } = this.selection;
    this.#commit({ ...this.game, [kind]: this.game[kind].toSpliced(index, 1) }, null);
  }

  clear() {
    this.#commit({ ...this.game, ...Object.fromEntries(KINDS.map((kind) => [kind, []])) }, null);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #changed({ kind, index }, fields) {
    const pieces = this.#committed[kind];
    return { ...this.#committed, [kind]: pieces.with(index, { ...pieces[index], ...fields }) };
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.#state);
    const { game, selection, order } = from.pop();
    this.#settle(game, selection, order);
  }

  get #state() {
    return { game: this.#committed, selection: this.selection, order: this.order };
  }

  #remember() {
    this.#past.push(this.#state);
    if (this.#past.length > LONGEST_HISTORY) this.#past.shift();
    this.#future = [];
  }

  #commit(game, selection) {
    this.#remember();
    this.#settle(game, selection, this.order);
  }

  #settle(game, selection, order) {
    const isReordered = order !== this.order;
    this.order = order;
    this.game = this.#committed = game;
    this.selection = selection;
    this.#announce("game");
    if (isReordered) this.#announce("order");
    this.#announce("selection");
  }

  #announce(topic) {
    this.dispatchEvent(new Event(topic));
  }
}
