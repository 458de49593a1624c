// The fruits' layer. While time runs forward, only the patches around eaten fruits are redrawn.
import { drawLabel, fruitSprite } from "player/shapes.js";
import { countUpTo } from "player/track.js";

const MOST_PATCHES = 200;
const LABEL_REACH_PX = 26;
const DOT_RADIUS_PX = 1.5;
const FULL_RADIUS_PX = 6;

export class Orchard {
  #fruits;
  #emphasis;
  #sprites = new Map();
  #eatenSprites = new Map();
  #eatingOrder;
  #eatingTimes_s;
  #topToBottom;
  #view;
  #onScreen = [];
  #screenYs = [];
  #radius;
  #drawnEaten = 0;

  constructor({ fruits, routes }, projection, emphasis) {
    this.#fruits = fruits;
    this.#emphasis = emphasis;
    this.routes = routes;
    this.points = projection.points(fruits.lat, fruits.lon);
    this.#topToBottom = [...fruits.eater.keys()].sort(
      (a, b) => this.points.y[a] - this.points.y[b],
    );
    this.#eatingOrder = [...fruits.eater.keys()]
      .filter((index) => fruits.eater[index] >= 0)
      .sort((a, b) => fruits.eaten_s[a] - fruits.eaten_s[b]);
    this.#eatingTimes_s = this.#eatingOrder.map((index) => fruits.eaten_s[index]);
  }

  /** Whether the fruits are mere dots, too close together to aim at. */
  get isCrowded() {
    return this.#radius <= DOT_RADIUS_PX;
  }

  /** How many fruits each route has eaten by this time. */
  eatenCounts(time_s) {
    const counts = this.routes.map(() => 0);
    const eaten = this.#eatingOrder.slice(0, this.#eatenBy(time_s));
    for (const index of eaten) counts[this.#fruits.eater[index]]++;
    return counts;
  }

  /** The fruits, eaten or not, that are drawn within `reach` of a pixel, as {index, x, y, away}. */
  near(view, pixel, reach) {
    this.#layOut(view);
    return this.#around(pixel.x, pixel.y, reach)
      .map((fruit) => ({ ...fruit, away: Math.hypot(fruit.x - pixel.x, fruit.y - pixel.y) }))
      .filter(({ away }) => away <= reach);
  }

  draw(context, view, time_s, isBlank) {
    this.#layOut(view);
    const eaten = this.#eatenBy(time_s);
    const newlyEaten = eaten - this.#drawnEaten;
    if (isBlank || newlyEaten < 0 || newlyEaten > MOST_PATCHES) {
      context.clearRect(0, 0, view.width, view.height);
      this.#drawFruits(context, this.#onScreen, time_s);
    } else {
      for (const index of this.#eatingOrder.slice(this.#drawnEaten, eaten)) {
        this.#patch(
          context,
          view.screenX(this.points.x[index]),
          view.screenY(this.points.y[index]),
          time_s,
        );
      }
    }
    this.#drawnEaten = eaten;
  }

  // At time 0 every fruit shows, even one that lies within a Pacman's reach.
  #eatenBy(time_s) {
    return time_s > 0 ? countUpTo(this.#eatingTimes_s, time_s) : 0;
  }

  #isThere(index, time_s) {
    return time_s <= 0 || this.#fruits.eater[index] < 0 || this.#fruits.eaten_s[index] > time_s;
  }

  /** The more fruits share the screen, the smaller they are. */
  #layOut(view) {
    if (view === this.#view) return;
    this.#view = view;
    this.#onScreen = [];
    for (const index of this.#topToBottom) {
      const [x, y] = [view.screenX(this.points.x[index]), view.screenY(this.points.y[index])];
      const isShown = view.shows(x, y, 12) && this.#emphasis.alpha(this.#fruits.eater[index]);
      if (isShown) this.#onScreen.push({ index, x, y });
    }
    this.#screenYs = this.#onScreen.map(({ y }) => y);
    const spacing = Math.sqrt(Math.min(view.width, view.height) ** 2 / (this.#onScreen.length + 1));
    this.#radius = Math.min(Math.max(Math.round(spacing / 7) / 2, DOT_RADIUS_PX), FULL_RADIUS_PX);
    this.#sprites.clear();
    this.#eatenSprites.clear();
  }

  #around(x, y, reach) {
    const band = [y - reach, y + reach].map((edge) => countUpTo(this.#screenYs, edge));
    return this.#onScreen.slice(...band).filter((fruit) => Math.abs(fruit.x - x) <= reach);
  }

  #patch(context, x, y, time_s) {
    const reach = this.#fruits.stop ? LABEL_REACH_PX : Math.ceil(this.#radius * 1.9 + 2);
    const snapped = (value) => Math.round(value * this.#view.density) / this.#view.density;
    const patch = [x - reach, y - reach, 2 * reach, 2 * reach].map(snapped);
    context.save();
    context.beginPath();
    context.rect(...patch);
    context.clip();
    context.clearRect(...patch);
    this.#drawFruits(context, this.#around(x, y, 2 * reach), time_s);
    context.restore();
  }

  /** The marks of eaten fruits lie under the others. */
  #drawFruits(context, fruits, time_s) {
    for (const isEaten of [true, false]) {
      for (const fruit of fruits)
        if (this.#isThere(fruit.index, time_s) !== isEaten) this.#drawFruit(context, fruit, isEaten);
    }
  }

  #drawFruit(context, { index, x, y }, isEaten) {
    const { eater, color: uneatenColor, stop } = this.#fruits;
    const color = this.routes[eater[index]]?.color ?? uneatenColor;
    const sprites = isEaten ? this.#eatenSprites : this.#sprites;
    if (!sprites.has(color)) sprites.set(color, fruitSprite(color, this.#radius, isEaten));
    const sprite = sprites.get(color);
    // On whole device pixels a copy needs no resampling.
    const { density } = this.#view;
    const corner = (centre) => Math.round(centre * density - sprite.width / 2) / density;
    const side = sprite.width / density;
    context.globalAlpha = this.#emphasis.alpha(eater[index]);
    context.drawImage(sprite, corner(x), corner(y), side, side);
    if (stop?.[index])
      drawLabel(context, String(stop[index]), x, y + 15, isEaten ? `${color}80` : color);
  }
}
