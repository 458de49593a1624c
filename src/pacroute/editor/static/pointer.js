// Clicks and drags on the map. A drag that begins on nothing is left to Leaflet.
import { byId } from "player/dom.js";
import { fillsScreen, isNear, targetAt } from "editor/picking.js";
import { reshaped, shifted } from "editor/pieces.js";

const THINNEST_BOX_PX = 2;

const reachOf = ({ pointerType }) => (pointerType === "touch" ? 18 : 10);

// How far a click may slip: across plus down, as Leaflet measures it.
const slackOf = ({ pointerType }) => (pointerType === "mouse" ? 13 : 17);
const slip = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);

export function listenToPointer({ store, player, display, tools }) {
  const { map } = player.stage;
  const container = byId("map");
  let press = null;

  const release = () => {
    press = null;
    tools.isPressed = false;
    map.dragging.enable();
  };
  const abandon = () => {
    if (press?.isDrag) press.drag?.cancel();
    release();
  };
  const follow = () => press?.isDrag && press.drag?.move(press.pixel);

  /** What dragging from a pixel would do, as {move, drop, cancel}; null to move the map. */
  function dragFrom(start, reach) {
    if (tools.current === "zone") return tools.isDrawing ? null : boxDrag(start);
    const target = targetAt(store, player, start, reach);
    if (!target) return null;
    const isSelected = store.selected === store.game[target.kind][target.index];
    if (target.kind === "fruit" && !isSelected && player.board.orchard.isCrowded) return null;
    if (target.kind === "zone" && !target.handle) {
      const isInTheWay =
        !isSelected && fillsScreen(store.game.zone[target.index], player.stage.view);
      if (tools.current !== "select" || isInTheWay) return null;
    }
    return pieceDrag(target, start);
  }

  function boxDrag(start) {
    const corner = player.stage.view.place(start);
    const places = (pixel) => [corner, player.stage.view.place(pixel)];
    return {
      move: (pixel) => display.setSketch({ places: places(pixel), isBox: true }),
      drop(pixel) {
        const { x, y } = player.stage.view.pixel(corner);
        const isLine = Math.min(Math.abs(pixel.x - x), Math.abs(pixel.y - y)) < THINNEST_BOX_PX;
        if (isLine) this.cancel();
        else tools.finishZone(places(pixel));
      },
      cancel: () => display.setSketch(null),
    };
  }

  function pieceDrag({ kind, index, handle, x, y }, start) {
    const [target, piece] = [{ kind, index }, store.game[kind][index]];
    const { stage } = player;
    // A Pacman may be caught along its route, and then its start comes to the pointer.
    const isAway = x !== undefined && !isNear({ x, y }, stage.view.pixel(piece), 1);
    // The wheel may zoom meanwhile. A zone is held at a place, and a dot a few pixels off its own.
    const held = piece.rings ? stage.view.place(start) : piece;
    const offset = isAway ? L.point(0, 0) : start.subtract(stage.view.pixel(held));
    const moved = (pixel) => {
      const { view } = stage;
      if (handle) return reshaped(piece, handle, view.place(pixel));
      const by = pixel.subtract(offset).subtract(view.pixel(held));
      return shifted(piece, view, by.x, by.y);
    };
    return {
      move(pixel) {
        if (store.selection !== target) store.select(target);
        store.preview(target, moved(pixel));
      },
      drop: (pixel) => tools.commitMove(kind, piece, moved(pixel)),
      cancel: () => store.preview(),
    };
  }

  // Before Leaflet hears of it, so that the map can be held still.
  container.addEventListener(
    "pointerdown",
    (event) => {
      if (!event.isPrimary) return abandon();
      if (event.button || event.target.closest(".leaflet-control")) return;
      const start = map.mouseEventToContainerPoint(event);
      L.Draggable.mergeOptions({ clickTolerance: slackOf(event) });
      tools.showCrosshair(false);
      press = { start, pixel: start, isDrag: false, drag: dragFrom(start, reachOf(event)) };
      tools.isPressed = true;
      if (press.drag) map.dragging.disable();
    },
    { capture: true },
  );

  addEventListener("pointermove", (event) => {
    const pixel = map.mouseEventToContainerPoint(event);
    if (!press) {
      tools.aimAt(pixel);
      container.classList.toggle("over-piece", Boolean(player.pick(pixel, reachOf(event))));
      return;
    }
    press.pixel = pixel;
    press.isDrag ||= slip(pixel, press.start) >= slackOf(event);
    follow();
  });
  map.on("moveend", follow);

  addEventListener("pointerup", (event) => {
    if (!press) return;
    const { start, isDrag, drag } = press;
    release();
    if (isDrag) drag?.drop(map.mouseEventToContainerPoint(event));
    else tools.useAt(start, reachOf(event));
  });

  addEventListener("pointercancel", abandon);
  // No key may change the game under a drag, and Escape takes the drag back.
  addEventListener(
    "keydown",
    (event) => {
      if (!press?.drag) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.key === "Escape") abandon();
    },
    { capture: true },
  );
  map.doubleClickZoom.disable();
  map.boxZoom.disable();
}
