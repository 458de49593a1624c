// Changing a plan by hand: the controls on each stop, and the server's times for each new order.
import { byId, element, icon } from "player/dom.js";
import { clock } from "player/units.js";
import { listenToDrags, scrollerOf } from "editor/dragging.js";
import { carriedOver, moved, nearestSpot, orderOf, spotBeside, spotOf } from "editor/order.js";
import { ask } from "editor/server.js";

const STEPS = { ArrowUp: -1, ArrowDown: 1 };

/** The bar lies over the list, and grows with each broken rule. */
function liftAboveBar(row) {
  const bar = byId("by-hand");
  if (bar.hidden) return;
  const covered_px = row.getBoundingClientRect().bottom - bar.getBoundingClientRect().top;
  if (covered_px > 0) scrollerOf(bar).scrollBy(0, Math.ceil(covered_px));
}

export class Reordering {
  #movesUnderWay = 0;
  #readyFor = null;

  constructor({ store, player, display, messages, settings }) {
    Object.assign(this, { store, display, messages, settings, legend: player.legend });
    this.legend.controlsOfStop = (entry) => this.#controls(entry);
    listenToDrags((fruit, target) => this.#drop(fruit, target));
    const list = byId("legend");
    list.addEventListener("keydown", (event) => this.#onKey(event));
    // A chosen stop grows by its buttons.
    list.addEventListener("click", ({ target }) => {
      const fruit = target.closest(".go")?.closest("[data-fruit]")?.dataset.fruit;
      if (fruit) this.reveal(Number(fruit));
    });
    for (const type of ["pointerdown", "focusin"]) list.addEventListener(type, () => this.#ready());
  }

  /** Time the plan's order for the game and the rules as they are now. New fruits are left out. */
  async keepOrder() {
    if (!(await this.store.whenSettled())) return;
    const { store, display } = this;
    await store.inTurn(
      () => display.isCurrent || this.#take({ order: carriedOver(display.plan, store.game) }),
    );
  }

  /** Take the order of a stop list, which is {file, data}. The `warnings` stay on show. */
  async follow(stops, warnings) {
    const { game, file } = this.store;
    const { order, errors } = await ask("order", { game, file, ...this.settings.forSolving(), stops });
    if (!order) this.messages.show({ errors, warnings }, game);
    else if (await this.#take({ order })) {
      this.store.markOrderSaved(this.display.plan);
      this.messages.show({ warnings });
    }
  }

  /** Keep a Pacman's stops in their order, and let its rules say where each trip ends. */
  recut(pacman) {
    return this.store.inTurn(
      () =>
        this.display.isCurrent &&
        this.#take({ order: orderOf(this.display.plan.scene), recut: [pacman] }),
    );
  }

  /** Mark a fruit's row and scroll to it. The row is returned. */
  reveal(fruit, block) {
    const pacman = this.display.plan.scene.fruits.eater[fruit];
    this.legend.mark({ fruit, pacman: pacman < 0 ? undefined : pacman });
    const row = this.legend.reveal(fruit, block);
    liftAboveBar(row);
    return row;
  }

  #controls({ fruit, name, pacman }) {
    const button = (move, label, face, onclick) => {
      const made = element("button", { type: "button", title: label, ariaLabel: label }, face);
      Object.assign(made, { onclick }).dataset.move = move;
      return made;
    };
    const step = (move, by) =>
      button(move, `Move ${name} ${move}`, icon(move), () => this.#step(fruit, by, move));
    const steps = pacman === undefined ? [] : [step("up", -1), step("down", 1)];
    const give = button("give", `Give ${name} to…`, "Give to…", () => this.#offer(fruit));
    const grip = element("span", { className: "grip", title: `Drag ${name}` }, icon("grip"));
    return [grip, element("div", { className: "moves" }, ...steps, give)];
  }

  #onKey(event) {
    const row = event.target.closest(".stop");
    if (!row || !event.altKey || !(event.key in STEPS)) return;
    event.preventDefault();
    if (event.repeat && this.#movesUnderWay) return;
    this.#step(Number(row.dataset.fruit), STEPS[event.key], event.target.dataset.move, event.repeat);
  }

  /** The row stays where it is on the screen, so that the next press meets the same button. */
  async #step(fruit, by, move, isRepeat = false) {
    const top = () => this.#control(fruit, move)?.getBoundingClientRect().top;
    const before_px = top();
    const choose = (order) => spotOf(order, fruit) && spotBeside(order, fruit, by);
    if (!(await this.#move(fruit, choose, isRepeat))) return;
    this.#focus(fruit, move);
    scrollerOf(byId("legend")).scrollBy(0, top() - before_px);
    liftAboveBar(this.#control(fruit, move).closest(".entry"));
  }

  #offer(fruit) {
    const { routes, fruits } = this.display.plan.scene;
    const dialog = byId("giving");
    const choice = (pacman, color, name, note) => {
      const button = element(
        "button",
        { type: "button", disabled: pacman === fruits.eater[fruit] },
        icon(pacman < 0 ? "close" : "pacman"),
        element("bdi", {}, name),
        element("span", { className: "note" }, note),
      );
      button.style.setProperty("--route", color);
      button.onclick = () => {
        dialog.close();
        this.#drop(fruit, { pacman }, "give");
      };
      return button;
    };
    byId("given").textContent = fruits.id[fruit];
    byId("takers").replaceChildren(
      ...routes.map(({ id, color, elapsed_s }, pacman) =>
        choice(pacman, color, id, `done in ${clock(elapsed_s.at(-1))}`),
      ),
      choice(-1, fruits.color, "Nobody", "leave it out"),
    );
    dialog.showModal();
  }

  /** `target` is {beside, isAfter}, of another stop's fruit, or {pacman}, which is -1 for nobody. */
  async #drop(fruit, { beside, isAfter, pacman }, move) {
    const choose = (order, scene) => {
      if (pacman === undefined) {
        const spot = spotOf(order, beside);
        return { ...spot, at: spot.at + isAfter };
      }
      if (pacman === scene.fruits.eater[fruit]) return spotOf(order, fruit);
      return pacman < 0 ? null : nearestSpot(scene, order, fruit, pacman);
    };
    if (await this.#move(fruit, choose)) this.#focus(fruit, move);
  }

  /** Whether the plan changed. `choose(order, scene)` gives the fruit's new spot. */
  async #move(fruit, choose, isRepeat) {
    this.#movesUnderWay++;
    const isMoved = await this.store.inTurn(() => {
      if (!this.display.isCurrent) return false;
      const { scene } = this.display.plan;
      const before = orderOf(scene);
      const order = moved(before, fruit, choose(before, scene));
      return JSON.stringify(order) !== JSON.stringify(before) && this.#take({ order }, isRepeat);
    });
    this.#movesUnderWay--;
    return isMoved && this.display.isCurrent;
  }

  /** The plan changes only once its times are known, so a move that fails changes nothing. */
  async #take(change, isRepeat = false) {
    const { store, display, messages } = this;
    const [{ game, file }, terms, before] = [store, this.settings.forSolving(), display.plan];
    const makespans = display.isCurrent ? before.makespans : null;
    const job = { game, file, ...terms };
    byId("plan").ariaBusy = "true";
    const { scene, broken, errors } = await ask("reorder", { ...job, ...change });
    byId("plan").ariaBusy = null;
    messages.show({ errors }, game);
    if (!scene || store.order !== before) return false;
    const request = { ...job, order: orderOf(scene) };
    const plan = { game, file, terms, request, scene, makespans, broken, isByHand: true };
    store[isRepeat && before.isByHand ? "replaceOrder" : "setOrder"](plan);
    return true;
  }

  /** The server lays out the ground while the user looks for a stop. On streets that takes a while. */
  #ready() {
    const { plan } = this.display;
    if (plan.isByHand || plan.request === this.#readyFor) return;
    this.#readyFor = plan.request;
    ask("reorder", { game: plan.game, file: plan.file, ...plan.terms, order: orderOf(plan.scene) });
  }

  #control(fruit, move) {
    const control = move ? `[data-move="${move}"]` : ".go";
    return byId("legend").querySelector(`[data-fruit="${fruit}"] ${control}`);
  }

  #focus(fruit, move) {
    this.reveal(fruit);
    this.#control(fruit, move).focus({ preventScroll: true });
  }
}
