// A small map of one route for paper: dark on white, with the stops' numbers.
import { element } from "player/dom.js";
import { Polygon, drawObstacles } from "player/obstacles.js";
import { framing } from "player/projection.js";
import { FONT, INK, circle, paint } from "player/shapes.js";
import { Track } from "player/track.js";
import { View } from "player/view.js";

const SIZE = { x: 700, y: 260 };
const DENSITY = 2;
const MARGIN_PX = 16;
const PAPER = "#ffffff";
const NUMBER_RADIUS_PX = 8;

export function sketchOf({ board, scenery }, pacman) {
  const { routes, fruits, obstacles } = board.scene;
  const route = routes[pacman];
  const room = L.point(SIZE).subtract([2 * MARGIN_PX, 2 * MARGIN_PX]);
  const { projection, middle, zoom } = framing(route.lat, route.lon, room);
  const corner = L.point(middle).multiplyBy(2 ** zoom).subtract(L.point(SIZE).divideBy(2));
  const view = new View(projection, zoom, corner, SIZE);
  const canvas = element("canvas", { width: SIZE.x * DENSITY, height: SIZE.y * DENSITY });
  const context = canvas.getContext("2d");
  context.scale(DENSITY, DENSITY);
  context.lineJoin = "round";
  scenery.draw(context, view);
  const polygons = obstacles?.polygons.map((rings) => new Polygon(rings, projection));
  if (polygons) drawObstacles(context, view, polygons, obstacles);
  const { x, y } = new Track(route, projection);
  context.beginPath();
  view.traceLine(context, x, y);
  Object.assign(context, { strokeStyle: INK, lineWidth: 1.2 }).stroke();
  const pixelOf = ({ lat, lon }, at) => view.pixel({ lat: lat[at], lon: lon[at] });
  drawStops(context, route.stops.fruit.map((fruit) => pixelOf(fruits, fruit)));
  const start = pixelOf(route, 0);
  context.beginPath();
  context.rect(start.x - 4, start.y - 4, 8, 8);
  paint(context, INK, PAPER, 2);
  return canvas;
}

/** Each is a dot, and has its number where there is room for it. */
function drawStops(context, pixels) {
  for (const { x, y } of pixels) {
    circle(context, x, y, 2);
    paint(context, INK, PAPER, 1);
  }
  Object.assign(context, { font: `600 9px ${FONT}`, textAlign: "center", textBaseline: "middle" });
  const numbered = [];
  pixels.forEach(({ x, y }, place) => {
    const isNear = (other) => Math.hypot(other.x - x, other.y - y) < 2 * NUMBER_RADIUS_PX;
    if (numbered.some(isNear)) return;
    numbered.push({ x, y });
    circle(context, x, y, NUMBER_RADIUS_PX);
    paint(context, PAPER, INK, 2);
    context.fillStyle = INK;
    context.fillText(place + 1, x, y + 0.5, 2 * NUMBER_RADIUS_PX - 2);
  });
}
