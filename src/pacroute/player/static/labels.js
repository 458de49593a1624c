// The Pacmans' names on the map: short, told apart, and clear of each other.
import { LABEL_FONT, drawLabel } from "player/shapes.js";

const LONGEST_LABEL = 18;
const KEPT_LETTERS = 4;
const LINE_PX = 14;
const SCALE_BAR = { right: 160, height: 34 };

/** A long name loses its middle or, where others differ from it only there, what they share. */
export function shortNames(names) {
  const alike = new Map();
  for (const name of new Set(names)) {
    const short = withoutMiddle([...name]);
    if (!alike.has(short)) alike.set(short, []);
    alike.get(short).push(name);
  }
  const shorts = new Map();
  for (const [short, group] of alike) {
    const apart = group.length > 1 ? toldApart(group.map((name) => [...name])) : [short];
    group.forEach((name, at) => shorts.set(name, apart[at]));
  }
  return names.map((name) => shorts.get(name));
}

function withoutMiddle(letters) {
  return elided(letters, LONGEST_LABEL / 2, letters.length + 1 - LONGEST_LABEL / 2).join("");
}

function toldApart(names) {
  const head = sharedStart(names);
  const tail = sharedStart(names.map((letters) => letters.slice(head).reverse()));
  return names.map((letters) => {
    const cut = elided(letters, letters.length - tail + KEPT_LETTERS, letters.length);
    return elided(cut, KEPT_LETTERS, head - KEPT_LETTERS).join("");
  });
}

function sharedStart([first, ...others]) {
  const at = first.findIndex((letter, index) => others.some((other) => other[index] !== letter));
  return at < 0 ? first.length : at;
}

function elided(letters, from, to) {
  return to - from > 1 ? letters.toSpliced(from, to - from, "…") : letters;
}

/** One frame's labels. Each takes the nearest line that is free and on the screen. */
export class Labels {
  #context;
  #view;
  #taken = [];

  constructor(context, view) {
    [this.#context, this.#view] = [context, view];
  }

  /** `gap` is how far above the pixel it should be, or below if negative. */
  draw(text, pixel, gap, color) {
    const { width, height } = this.#view;
    this.#context.font = LABEL_FONT;
    const half = this.#context.measureText(text).width / 2 + 2;
    const isSeen = this.#view.shows(pixel.x, pixel.y, 0);
    const x = isSeen ? Math.min(Math.max(pixel.x, half), width - half) : pixel.x;
    const bottom = x - half < SCALE_BAR.right ? height - SCALE_BAR.height : height;
    const isFree = (y) =>
      y > LINE_PX / 2 &&
      y < bottom - LINE_PX / 2 &&
      this.#taken.every(
        (other) => Math.abs(other.y - y) > LINE_PX - 1 || Math.abs(other.x - x) > other.half + half,
      );
    const lines = (first) =>
      Array.from(
        { length: this.#taken.length + 1 },
        (_, line) => pixel.y - first - Math.sign(first) * line * LINE_PX,
      );
    const y = [...lines(gap), ...lines(-gap)].find(isFree) ?? pixel.y - gap;
    this.#taken.push({ x, y, half });
    drawLabel(this.#context, text, x, y, color);
  }
}
