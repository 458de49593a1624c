// A list of any length. Its rows are made a batch at a time, as they come near the screen.
import { element } from "player/dom.js";

const BATCH_ROWS = 30;
const USUAL_ROW_PX = 46;

export class Rows {
  element = element("div", { className: "rows" });
  #items = [];
  #rowOf;
  #onScreen = new Set();
  #watcher = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes)
      this.#onScreen[isIntersecting ? "add" : "delete"](target);
    this.#fillAroundScreen();
  });

  /** `rowOf(item)` makes an `li`. What was on the screen stays in its place. */
  show(items, rowOf) {
    [this.#items, this.#rowOf] = [items, rowOf];
    const old = [...this.element.children];
    const heights_px = old.map((batch) => batch.offsetHeight);
    const needed = Math.ceil(items.length / BATCH_ROWS);
    for (const batch of old.slice(needed)) {
      this.#watcher.unobserve(batch);
      this.#onScreen.delete(batch);
      batch.remove();
    }
    for (let at = 0; at < needed; at++) {
      const batch = old[at] ?? this.#addBatch();
      batch.replaceChildren();
      batch.style.height = `${heights_px[at] || this.#itemsOf(at).length * USUAL_ROW_PX}px`;
    }
    this.#fill(0);
    this.#fillAroundScreen();
  }

  /** The row of the item at this index, made now if need be. */
  rowAt(index) {
    const at = Math.floor(index / BATCH_ROWS);
    this.#fillAround(at);
    return this.element.children[at].children[index % BATCH_ROWS];
  }

  #addBatch() {
    const batch = this.element.appendChild(element("ul"));
    this.#watcher.observe(batch);
    return batch;
  }

  #itemsOf(at) {
    return this.#items.slice(at * BATCH_ROWS, (at + 1) * BATCH_ROWS);
  }

  #fillAroundScreen() {
    const batches = [...this.element.children];
    for (const batch of this.#onScreen) this.#fillAround(batches.indexOf(batch));
  }

  /** The neighbours too, so that neither scrolling nor Tab meets a gap. */
  #fillAround(at) {
    for (const near of [at - 1, at, at + 1]) this.#fill(near);
  }

  #fill(at) {
    const batch = this.element.children[at];
    if (!batch || batch.firstChild) return;
    batch.append(...this.#itemsOf(at).map((item) => this.#rowOf(item)));
    batch.style.height = "";
  }
}
