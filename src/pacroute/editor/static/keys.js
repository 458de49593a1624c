// Shortcuts, and the map's use by keyboard alone, where a crosshair stands in for the pointer.
import { byId, isTyping } from "player/dom.js";
import { shifted } from "editor/pieces.js";
import { KINDS } from "editor/store.js";

const TOOL_KEYS = { v: "select", p: "pacman", f: "fruit", z: "zone" };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CROSSHAIR_REACH_PX = 14;
const PAN_PX = 24;
const NUDGE_PX = 2;
const SHIFT_FACTOR = 6;

export function listenToKeys({ store, player, display, tools, messages }) {
  const container = byId("map");
  const { stage } = player;
  const middle = () => ({ x: stage.view.width / 2, y: stage.view.height / 2 });

  const press = (id) => () => {
    document.activeElement.dispatchEvent(new Event("change")); // a field's last edit counts
    byId(id).click();
  };
  const everywhere = { s: press("save"), o: press("open"), enter: press("solve") };
  const history = {
    z: ({ shiftKey }) =>
      tools.isDrawing ? tools.dropCorner() : byId(shiftKey ? "redo" : "undo").click(),
    y: () => byId("redo").click(),
  };
  const remove = () =>
    tools.isDrawing ? tools.dropCorner() : store.inTurn(() => store.removeSelected());
  const plain = {
    delete: remove,
    backspace: remove,
    e: () => byId("fields").querySelector("input")?.select(),
    g: () => byId("place").select(),
    "[": () => step(-1),
    "]": () => step(1),
    escape() {
      messages.clear();
      tools.choose(tools.isDrawing ? "zone" : "select");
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

  function onMapKey({ key, shiftKey }) {
    if (key === "Enter") {
      if (tools.isDrawing && !tools.hasCrosshair) return tools.finishZone();
      tools.showCrosshair(true);
      return tools.useAt(middle(), CROSSHAIR_REACH_PX, stage.middle);
    }
    const by = (pixels) => ARROWS[key].map((sign) => sign * pixels * (shiftKey ? SHIFT_FACTOR : 1));
    if (store.selected && tools.current === "select") {
      const target = store.selection;
      return store.inTurn(() =>
        store.change(
          target,
          shifted(store.game[target.kind][target.index], stage.view, ...by(NUDGE_PX)),
        ),
      );
    }
    tools.showCrosshair(true);
    stage.map.panBy(by(PAN_PX), { animate: false });
    return tools.aimAt(middle());
  }

  function actionFor(event) {
    const key = event.key?.toLowerCase();
    // Some keyboards type brackets with Alt, or with AltGr, which looks like Ctrl and Alt.
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    if (isTyping(event)) return isCommand ? everywhere[key] : null;
    if (isCommand) return everywhere[key] ?? history[key];
    if (event.altKey && !"[]".includes(key)) return null;
    if (event.target.closest("[data-own-keys]")) return null;
    const isForMap = event.target === container && (key === "enter" || event.key in ARROWS);
    return isForMap ? onMapKey : plain[key];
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
  byId("place").addEventListener("keydown", ({ key }) => key === "Escape" && container.focus());
  container.addEventListener("blur", () => tools.showCrosshair(false));
  container.addEventListener("pointermove", () => tools.showCrosshair(false));
}
