// Dragging a stop by its grip, with a mouse or a finger: to a place in a list, or onto a heading.
import { byId, element } from "player/dom.js";

const SLIP_PX = 8;
const EDGE_PX = 56;
const SCROLL_PX_PER_FRAME = 12;

/** What scrolls an element: the side menu or, at phone width, the page. */
export function scrollerOf({ parentElement: parent }) {
  if (parent === document.body) return document.scrollingElement;
  const scrolls = getComputedStyle(parent).overflowY === "auto";
  return scrolls && parent.scrollHeight > parent.clientHeight ? parent : scrollerOf(parent);
}

/** `onDrop(fruit, target)` gets {beside, isAfter} in a list, or {pacman}, which is -1 for nobody. */
export function listenToDrags(onDrop) {
  byId("legend").addEventListener("pointerdown", (event) => {
    const row = event.target.closest(".grip")?.closest(".entry");
    if (!row || event.button || !event.isPrimary) return;
    event.preventDefault(); // or text would be selected
    new Drag(row, event, (target) => onDrop(Number(row.dataset.fruit), target));
  });
}

class Drag {
  #ended = new AbortController();
  #found = null;
  #hasBegun = false;
  #row;
  #label;
  #pointer;

  constructor(row, press, onDrop) {
    this.#row = row;
    this.#label = element("div", { className: "dragged" }, row.querySelector(".title").textContent);
    const { signal } = this.#ended;
    const on = (type, listener) => addEventListener(type, listener, { signal, capture: true });
    on("pointermove", (event) => {
      if (event.pointerId !== press.pointerId) return;
      this.#pointer = event;
      if (!this.#hasBegun && Math.hypot(event.x - press.x, event.y - press.y) > SLIP_PX)
        this.#begin();
      if (this.#hasBegun) this.#aim();
    });
    on("pointerup", ({ pointerId }) => {
      if (pointerId !== press.pointerId) return;
      const target = this.#found?.target;
      this.#end();
      if (target) onDrop(target);
      else if (!this.#hasBegun) row.querySelector(".go").click();
    });
    on("pointercancel", () => this.#end());
    on("keydown", ({ key }) => key === "Escape" && this.#end());
  }

  #begin() {
    this.#hasBegun = true;
    this.#row.classList.add("lifted");
    document.body.append(this.#label);
    this.#scrollAtEdges();
  }

  #scrollAtEdges() {
    if (this.#ended.signal.aborted) return;
    const scroller = scrollerOf(byId("legend"));
    const top = Math.max(scroller.getBoundingClientRect().top, 0);
    const bar = byId("by-hand");
    const bottom = bar.hidden ? innerHeight : bar.getBoundingClientRect().top;
    const { y } = this.#pointer;
    const way = (y > bottom - EDGE_PX) - (y < top + EDGE_PX);
    if (way) {
      scroller.scrollBy(0, way * SCROLL_PX_PER_FRAME);
      this.#aim();
    }
    requestAnimationFrame(() => this.#scrollAtEdges());
  }

  #aim() {
    const { x, y } = this.#pointer;
    Object.assign(this.#label.style, { left: `${x}px`, top: `${y}px` });
    this.#mark(targetAt(x, y));
  }

  #mark(found) {
    this.#found?.element.removeAttribute("data-drop");
    this.#found = found;
    found?.element.setAttribute("data-drop", found.side);
  }

  #end() {
    this.#ended.abort();
    this.#mark(null);
    this.#label.remove();
    this.#row.classList.remove("lifted");
  }
}

function targetAt(x, y) {
  const under = document.elementFromPoint(x, y);
  const item = under?.closest("#legend :is(.route, .unserved)");
  if (!item) return null;
  const rows = under.closest(".rows") ? [...item.querySelectorAll(".stop")] : [];
  if (!rows.length)
    return { element: item, side: "on", target: { pacman: Number(item.dataset.pacman ?? -1) } };
  const offsets = rows.map((row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return { row, away: Math.max(top - y, y - bottom), isAfter: 2 * y > top + bottom };
  });
  const { row, isAfter } = offsets.reduce((a, b) => (b.away < a.away ? b : a));
  const target = { beside: Number(row.dataset.fruit), isAfter };
  return { element: row, side: isAfter ? "after" : "before", target };
}
