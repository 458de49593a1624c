// Errors and warnings over the map, each with a way to the piece that it is about.
import { byId, element, icon } from "player/dom.js";
import { shownName, TITLES } from "editor/store.js";

/** A message's text as nodes, so that no line ends inside a flag. */
export const withWholeFlags = (text) =>
  text
    .split(/(--[a-z-]{2,20})/)
    .map((part, index) => (index % 2 ? element("span", { className: "flag" }, part) : part));

export class Messages {
  #store;
  #display;

  constructor(store, display) {
    [this.#store, this.#display] = [store, display];
    // Any change may be the mending. If it was not, the next try tells.
    store.on("edit", () => this.dropErrors());
    addEventListener("change", () => this.dropErrors(), { capture: true });
  }

  dropErrors() {
    for (const card of byId("messages").querySelectorAll(".message.error")) card.remove();
  }

  clear() {
    byId("messages").replaceChildren();
  }

  /** Replace the messages by an answer's. Its culprits are pieces of `game`. */
  show({ errors = [], warnings = [] }, game) {
    byId("messages").replaceChildren(
      ...errors.map((error) => this.#card("Error", error, game)),
      ...warnings.map((warning) => this.#card("Warning", warning, game)),
    );
    const culprit = errors[0]?.culprit;
    if (culprit) this.#reveal(culprit.kind, game[culprit.kind][culprit.index]);
    // At phone width the map may be scrolled away.
    if (errors.length) byId("messages").scrollIntoView({ block: "nearest" });
  }

  #card(level, { text, culprit, remedy }, game) {
    const close = element("button", { ariaLabel: "Dismiss" }, icon("close"));
    const words = element("p", {}, element("b", {}, level), " ", ...withWholeFlags(text));
    const card = element(
      "div",
      { className: `message floating ${level.toLowerCase()}` },
      words,
      close,
    );
    close.addEventListener("click", () => card.remove());
    const addLink = (label, onclick) =>
      words.append(" ", element("button", { className: "link", onclick }, label));
    if (culprit) {
      const piece = game[culprit.kind][culprit.index];
      const label = `Show ${TITLES[culprit.kind]} ${shownName(piece)}`;
      addLink(label, () => this.#reveal(culprit.kind, piece));
    }
    if (remedy) addLink(remedy.label, remedy.take);
    return card;
  }

  /** The game may have changed since the message came. */
  #reveal(kind, piece) {
    const target = this.#store.find(kind, piece);
    if (target) this.#display.reveal(target);
  }
}
