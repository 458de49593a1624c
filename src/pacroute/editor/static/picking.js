// What lies under a pixel in the editor.
import { Polygon } from "player/obstacles.js";
import { polygonOf, ringsOf } from "editor/pieces.js";

const tester = document.createElement("canvas").getContext("2d");

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export const isNear = (a, b, reach) => distance(a, b) <= reach;

/** {kind, index}; a piece adds the `x` and `y` where it is drawn, a zone's corner its `handle`. */
export function targetAt(store, player, pixel, fullReach) {
  const { view } = player.stage;
  const zone = store.selected?.rings ? store.selected : null;
  const isOnZone = zone && covers(zone, view, pixel);
  // Or the corners of a small zone would leave nothing to move it by.
  const reach = isOnZone ? Math.min(fullReach, distance(...extentOf(zone, view)) / 5) : fullReach;
  const handle = zone && handleAt(zone, view, pixel, reach);
  if (handle) return { ...store.selection, handle };
  return (
    player.pick(pixel, reach) ??
    ghostAt(store.game, view, pixel, reach) ??
    (reach < fullReach ? store.selection : zoneAt(store.game, view, pixel))
  );
}

/** Whether any of a piece may be seen, at least `margin` pixels from the map's edges. */
export function isOnScreen(piece, view, margin = 0) {
  const [low, high] = extentOf(piece, view);
  const [right, bottom] = [view.width - margin, view.height - margin];
  return high.x >= margin && high.y >= margin && low.x <= right && low.y <= bottom;
}

/** The top left and the bottom right pixel of a piece. */
function extentOf(piece, view) {
  const pixels = (piece.rings ? ringsOf(piece)[0] : [piece]).map((place) => view.pixel(place));
  return [Math.min, Math.max].map((pick) =>
    pixels.reduce((a, b) => ({ x: pick(a.x, b.x), y: pick(a.y, b.y) })),
  );
}

function handleAt(zone, view, pixel, reach) {
  let [nearest, least] = [null, reach];
  for (const [ring, corners] of ringsOf(zone).entries()) {
    for (const [corner, place] of corners.entries()) {
      const apart = distance(view.pixel(place), pixel);
      if (apart <= least) [nearest, least] = [{ ring, corner }, apart];
    }
  }
  return nearest;
}

/** Whether a zone is so large on the screen that dragging on it should move the map. */
export function fillsScreen(zone, view) {
  const [first, ...others] = ringsOf(zone)[0].map((place) => view.pixel(place));
  return others.some((pixel) => !isNear(pixel, first, 0.7 * Math.min(view.width, view.height)));
}

function ghostAt({ ghost }, view, pixel, reach) {
  const index = ghost.findLastIndex((place) => isNear(view.pixel(place), pixel, reach));
  return index < 0 ? null : { kind: "ghost", index };
}

function zoneAt({ zone }, view, pixel) {
  const index = zone.findLastIndex((each) => covers(each, view, pixel));
  return index < 0 ? null : { kind: "zone", index };
}

function covers(zone, view, { x, y }) {
  tester.lineWidth = 8;
  const path = new Polygon(polygonOf(zone), view.projection).trace(new Path2D(), view);
  return tester.isPointInPath(path, x, y, "evenodd") || tester.isPointInStroke(path, x, y);
}
