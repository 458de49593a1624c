// Shortcuts, and the map's use by keyboard alone, where a crosshair stands in for the pointer.
import { byId, isTyping } from "player/dom.js";
import { isOnScreen } from "editor/picking.js";
import { shifted } from "editor/pieces.js";
import { KINDS } from "editor/store.js";

const TOOL_KEYS = { v: "select", p: "pacman", f: "fruit", z: "zone" };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CROSSHAIR_REACH_PX = 14;
const PAN_PX = 24;
const NUDGE_PX = 2;
const EDGE_PX = 24;
const SHIFT_FACTOR = 6;

export function listenToKeys({ store, player, display, tools, messages }) {
  const container = byId("map");
  const { stage } = player;
  const middle = () => ({ x: stage.view.width / 2, y: stage.view.height / 2 });

  /** Stands for one press of an arrow key, however long it is held. */
  let stroke = null;

  const press = (id) => () => byId(id).click();
  const everywhere = { s: press("save"), o: press("open"), enter: press("solve") };
  const history = {
    z: ({ shiftKey }) => (shiftKey ? tools.redo() : tools.undo()),
    y: () => tools.redo(),
  };
  const remove = () => (tools.isDrawing ? tools.undo() : store.removeSelected());
  const plain = {
    delete: remove,
    backspace: remove,
    e: () => byId("fields").querySelector("input")?.select(),
    g: () => byId("place").select(),
    "[": () => step(-1),
    "]": () => step(1),
    escape() {
      messages.clear();
      if (tools.isDrawing) tools.dropZone();
      else tools.choose("select");
      store.select(null);
    },
  };
  for (const [key, tool] of Object.entries(TOOL_KEYS)) {
    plain[key] = () => {
      tools.choose(tool);
      container.focus();
    };
  }

  function step(direction) {
    const all = KINDS.flatMap((kind) => store.game[kind].map((_, index) => ({ kind, index })));
    const { kind, index } = store.selection ?? {};
    const at = all.findIndex((each) => each.kind === kind && each.index === index);
    const next = at < 0 ? Math.min(direction, 0) : at + direction;
    if (!all.length || tools.isDrawing) return;
    tools.choose("select");
    container.focus({ preventScroll: true });
    display.reveal(all.at(next % all.length));
  }

  function onEnter({ repeat }) {
    if (repeat) return null;
    if (tools.isDrawing && !tools.hasCrosshair) return tools.finishZone();
    tools.showCrosshair(true);
    return tools.useAt(middle(), CROSSHAIR_REACH_PX, stage.middle);
  }

  function onArrow({ key, shiftKey, repeat }) {
    const by = (pixels) => ARROWS[key].map((sign) => sign * pixels * (shiftKey ? SHIFT_FACTOR : 1));
    if (tools.holdsSelection && !isOnScreen(store.selected, stage.view)) tools.letGo();
    if (tools.holdsSelection) {
      if (!repeat) stroke = {};
      nudge(store.selection.kind, store.selected, by(NUDGE_PX), stroke);
      return;
    }
    tools.showCrosshair(true);
    stage.map.panBy(by(PAN_PX), { animate: false });
    tools.aimAt(middle());
  }

  /** The map follows a piece that is pushed to its edge. */
  function nudge(kind, piece, by, gesture) {
    store.inTurn(() => {
      const target = store.find(kind, piece);
      if (!target) return;
      const pieceNow = () => store.game[kind][target.index];
      store.change(target, shifted(pieceNow(), stage.view, ...by), gesture);
      if (!isOnScreen(pieceNow(), stage.view, EDGE_PX)) stage.map.panBy(by, { animate: false });
    });
  }

  function actionFor(event) {
    const key = event.key?.toLowerCase();
    // Some keyboards type brackets with Alt, or with AltGr, which looks like Ctrl and Alt.
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    // A piece's field shows the game, so its undo is the game's.
    const hasOwnUndo = isTyping(event) && event.target.matches("input:not(#fields *)");
    if (isCommand) return everywhere[key] ?? (hasOwnUndo ? null : history[key]);
    if (isTyping(event) || event.target.closest("[data-own-keys]")) return null;
    if (event.altKey && !"[]".includes(key)) return null;
    if (event.target === container && key === "enter") return onEnter;
    return event.target === container && event.key in ARROWS ? onArrow : plain[key];
  }

  // Before Leaflet, whose own arrow keys take steps too long to aim with.
  addEventListener(
    "keydown",
    (event) => {
      if (event.cancelBubble || event.defaultPrevented || event.target.closest("dialog")) return;
      const action = actionFor(event);
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      action(event);
    },
    { capture: true },
  );
  container.addEventListener("focus", () =>
    tools.showCrosshair(container.matches(":focus-visible")),
  );
  container.addEventListener("blur", () => tools.showCrosshair(false));
  container.addEventListener("pointermove", () => tools.showCrosshair(false));
}
