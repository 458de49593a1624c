// What lies under a pixel in the editor.
import { Polygon } from "player/obstacles.js";
import { polygonOf, ringsOf } from "editor/pieces.js";

const tester = document.createElement("canvas").getContext("2d");

export const isNear = (a, b, reach) => Math.hypot(a.x - b.x, a.y - b.y) <= reach;

/** {kind, index}; a piece adds the `x` and `y` where it is drawn, a zone's corner its `handle`. */
export function targetAt(store, player, pixel, reach) {
  const { view } = player.stage;
  const rings = store.selected?.rings ? ringsOf(store.selected) : [];
  for (const [ring, corners] of rings.entries()) {
    const corner = corners.findIndex((place) => isNear(view.pixel(place), pixel, reach));
    if (corner >= 0) return { ...store.selection, handle: { ring, corner } };
  }
  return (
    player.pick(pixel, reach) ??
    ghostAt(store.game, view, pixel, reach) ??
    zoneAt(store.game, view, pixel)
  );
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

function zoneAt({ zone }, view, { x, y }) {
  tester.lineWidth = 8;
  const index = zone.findLastIndex((each) => {
    const path = new Polygon(polygonOf(each), view.projection).trace(new Path2D(), view);
    return tester.isPointInPath(path, x, y, "evenodd") || tester.isPointInStroke(path, x, y);
  });
  return index < 0 ? null : { kind: "zone", index };
}
