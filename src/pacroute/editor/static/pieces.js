// New pieces, and moved ones. A zone has `rings` of corners; a box has one ring of two.
import { pageData } from "player/dom.js";
import { wrapped } from "player/projection.js";

const DECIMALS = 8; // about a millimetre
const WALKER = { speed: 1.4, radius: 1 };

// Which of a box's two stored corners each of its four takes its degrees from.
const LAT_OF_BOX_CORNER = [0, 0, 1, 1];
const LON_OF_BOX_CORNER = [0, 1, 1, 0];

const tidy = (degrees) => Number(degrees.toFixed(DECIMALS)) + 0;

export const tidied = ({ lat, lon }) => ({ lat: tidy(lat), lon: tidy(lon) });

/** A new Pacman is like the last one. */
export function newPiece(kind, place, game) {
  const common = { id: "", ...tidied(place), extra: [] };
  for (const { name, defaults } of pageData.fields)
    if (kind in defaults) common[name] = defaults[kind];
  if (kind === "fruit") return common;
  const { speed, radius } = game.pacman.at(-1) ?? WALKER;
  return { ...common, speed, radius, is_player: false };
}

/** Two corners make a box, and more a polygon. */
export function newZone(places) {
  const is_box = places.length === 2;
  const ring = places.map((place) => ({ ...tidied(place), alt: 0 }));
  return { id: "", is_box, rings: [ring], weight: is_box ? 1 : null, extra: [] };
}

/** A zone's rings with all their corners. */
export function ringsOf({ is_box, rings }) {
  if (!is_box) return rings;
  const [a, b] = rings[0];
  return [[a, { lat: a.lat, lon: b.lon }, b, { lat: b.lat, lon: a.lon }]];
}

/** A zone as the player takes it: each edge goes the shorter way, past ±180 if need be. */
export function polygonOf(zone) {
  const rings = ringsOf(zone);
  const lons = [];
  return rings.map((ring, index) => {
    let lon = index ? (Math.min(...lons) + Math.max(...lons)) / 2 : ring[0].lon;
    return ring.map((corner) => {
      lon += wrapped(corner.lon - lon, 360);
      if (!index) lons.push(lon);
      return [corner.lat, lon];
    });
  });
}

/** The fields that change when a piece is shifted on the screen. */
export function shifted(piece, view, dx, dy) {
  const shift = (place) => {
    const { x, y } = view.pixel(place);
    return tidied(view.place({ x: x + dx, y: y + dy }));
  };
  if (!piece.rings) return shift(piece);
  return {
    rings: piece.rings.map((ring) => ring.map((corner) => ({ ...corner, ...shift(corner) }))),
  };
}

/** The fields that change when a corner of `ringsOf` is put at a place. A box stays a box. */
export function reshaped({ is_box, rings }, { ring, corner }, place) {
  const { lat, lon } = tidied(place);
  const corners = rings[ring].map((each) => ({ ...each }));
  corners[is_box ? LAT_OF_BOX_CORNER[corner] : corner].lat = lat;
  corners[is_box ? LON_OF_BOX_CORNER[corner] : corner].lon = lon;
  return { rings: rings.with(ring, corners) };
}

/** A place that stands for the piece. */
export const anchorOf = (piece) => piece.rings?.[0][0] ?? piece;

/** From text such as `48.5, 11.2` or `48.5°N 11.2°E`; null for anything else. */
export function parsePlace(text) {
  const number = String.raw`([+-]?\d+(?:\.\d*)?|[+-]?\.\d+)\s*°?\s*`;
  const pattern = new RegExp(
    String.raw`^\s*${number}([NS])?(?:\s*[,;]\s*|\s+)${number}([EW])?\s*$`,
  );
  const found = pattern.exec(text.replaceAll("−", "-").toUpperCase());
  if (!found) return null;
  const [, lat, northOrSouth, lon, eastOrWest] = found;
  if ((northOrSouth && lat < 0) || (eastOrWest && lon < 0)) return null;
  return {
    lat: northOrSouth === "S" ? -lat : Number(lat),
    lon: eastOrWest === "W" ? -lon : Number(lon),
  };
}
