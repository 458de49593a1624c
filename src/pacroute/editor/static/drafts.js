// What is typed for a piece, until the game holds it. The server reads and checks each text.
import { pageData } from "player/dom.js";
import { ask } from "editor/server.js";
import { TITLES, originOf } from "editor/store.js";

export const FIELDS = Object.fromEntries(pageData.fields.map((each) => [each.name, each]));

export const heldText = (piece, name) => String(piece[name] ?? "");

export class Drafts {
  /** Each is {kind, origin, name, text}, with `isSent` on its way and an `error` once refused. */
  #all = [];
  #store;
  #onChange;

  constructor(store, onChange) {
    [this.#store, this.#onChange] = [store, onChange];
    store.on("edit", () => this.#keep(({ kind, origin }) => store.find(kind, origin)));
  }

  get all() {
    return this.#all;
  }

  of(piece) {
    return piece ? this.#all.filter(({ origin }) => origin === originOf(piece)) : [];
  }

  type(kind, piece, name, text) {
    const earlier = this.of(piece).find((draft) => draft.name === name);
    // An earlier text on its way is about to replace what the game holds.
    if (text !== heldText(piece, name) || earlier?.isSent)
      this.#all.push({ kind, origin: originOf(piece), name, text });
    this.discard(earlier);
  }

  discard(...drafts) {
    this.#keep((draft) => !drafts.includes(draft));
  }

  /** Refused texts are tried again, since the server may be back, or their cause gone. */
  send(drafts = this.#all) {
    for (const draft of drafts) {
      if (draft.isSent) continue;
      // Half an end is refused, so the two halves go together.
      const names = [draft.name, FIELDS[draft.name].partner];
      const together = this.of(draft.origin).filter(({ name }) => names.includes(name));
      for (const each of together) each.isSent = true;
      this.#store.inTurn(() => this.#enter(together));
    }
  }

  async #enter(drafts) {
    const store = this.#store;
    const [{ kind, origin }] = drafts;
    const target = store.find(kind, origin);
    if (!target) return;
    const before = store.game[kind][target.index];
    const typed = Object.fromEntries(drafts.map(({ name, text }) => [name, text]));
    const { piece, errors } = await ask("typed", { kind, piece: before, typed });
    if (!store.find(kind, origin)) return;
    const changed = Object.keys(typed).filter((name) => piece && piece[name] !== before[name]);
    const error = changed.includes("id") ? idError(store.game, target, piece.id) : errors[0]?.text;
    for (const draft of drafts) Object.assign(draft, { isSent: false, error });
    if (error) {
      this.#onChange();
      return;
    }
    if (changed.length)
      store.change(target, Object.fromEntries(changed.map((name) => [name, piece[name]])));
    this.discard(...drafts);
  }

  #keep(isKept) {
    this.#all = this.#all.filter(isKept);
    this.#store.markDraft(this.#all.length > 0);
    this.#onChange();
  }
}

function idError(game, { kind, index }, id) {
  const others = game[kind].toSpliced(index, 1);
  const isInUse = others.some((other) => other.id.normalize() === id.normalize());
  const noun = kind === "pacman" ? TITLES[kind] : kind;
  return isInUse ? `The id '${id}' is in use by another ${noun}. Give each its own.` : undefined;
}
