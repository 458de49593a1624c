// A list of any length. Its rows are made a batch at a time, as they come near the screen.
import { element } from "player/dom.js";

const BATCH_ROWS = 30;
const USUAL_ROW_PX = 46;

export class Rows {
  element = element("div", { className: "rows" });
  #items = [];
  #rowOf;
  #isOnScreen = false;

  // To watch each batch instead would cost every frame of a replay a millisecond.
  constructor() {
    new IntersectionObserver((changes) => {
      this.#isOnScreen = changes.at(-1).isIntersecting;
      const listen = this.#isOnScreen ? addEventListener : removeEventListener;
      for (const type of ["scroll", "resize"]) listen(type, this.#fillNearScreen, true);
      this.#fillNearScreen();
    }).observe(this.element);
  }

  /** `rowOf(item)` makes an `li`. What was on the screen stays in its place. */
  show(items, rowOf) {
    [this.#items, this.#rowOf] = [items, rowOf];
    const old = [...this.element.children];
    const heights_px = old.map((batch) => batch.getBoundingClientRect().height);
    const needed = Math.ceil(items.length / BATCH_ROWS);
    for (const batch of old.slice(needed)) batch.remove();
    for (let at = 0; at < needed; at++) {
      const batch = old[at] ?? this.element.appendChild(element("ul"));
      const height = `${heights_px[at] || this.#itemsOf(at).length * USUAL_ROW_PX}px`;
      batch.replaceChildren();
      Object.assign(batch.style, { height, containIntrinsicHeight: `auto ${height}` });
    }
    this.#fill(0);
    this.#fillNearScreen();
  }

  /** The row of the item at this index, made now if need be, and so are those around it. */
  rowAt(index) {
    const at = Math.floor(index / BATCH_ROWS);
    for (const near of [at - 1, at, at + 1]) this.#fill(near);
    return this.element.children[at].children[index % BATCH_ROWS];
  }

  #itemsOf(at) {
    return this.#items.slice(at * BATCH_ROWS, (at + 1) * BATCH_ROWS);
  }

  /** A screen ahead either way, so that neither scrolling nor Tab meets a gap. */
  #fillNearScreen = () => {
    if (!this.#isOnScreen) return;
    const boxes = [...this.element.children].map((batch) => batch.getBoundingClientRect());
    boxes.forEach(({ top, bottom, height }, at) => {
      if (height && bottom > -innerHeight && top < 2 * innerHeight) this.#fill(at);
    });
  };

  #fill(at) {
    const batch = this.element.children[at];
    if (!batch || batch.firstChild) return;
    batch.append(...this.#itemsOf(at).map((item) => this.#rowOf(item)));
    batch.style.height = "";
  }
}
