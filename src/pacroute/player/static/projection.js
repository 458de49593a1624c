// From degrees to the plane, in Leaflet's pixels at zoom 0.
// Tiles need Web Mercator, which ends at 85°, so a game beyond that is seen from above its pole.

export const WORLD = 256;
export const CLOSEST_ZOOM = 24;

const ZOOM_FOR_ONE_PLACE = 17;
const RADIANS = Math.PI / 180;
const EARTH_RADIUS_M = 6378137;
const UNITS_PER_METRE = WORLD / (2 * Math.PI * EARTH_RADIUS_M);
const LAST_MERCATOR_DEG = 85;

export const wrapped = (value, period) => value - period * Math.round(value / period);

class Projection {
  /** `pole` is 1 for north, -1 for south, and 0 for Mercator. */
  constructor(crs, pole) {
    Object.assign(this, { crs, pole });
  }

  point(lat, lon) {
    return this.crs.latLngToPoint(L.latLng(lat, lon), 0);
  }

  place(x, y) {
    const { lat, lng } = this.crs.pointToLatLng(L.point(x, y), 0);
    return { lat, lon: wrapped(lng, 360) };
  }

  /** Columns of degrees, as columns of x and y. */
  points(lats, lons) {
    const [x, y] = [new Float64Array(lats.length), new Float64Array(lats.length)];
    lats.forEach((lat, index) => ({ x: x[index], y: y[index] } = this.point(lat, lons[index])));
    return { x, y };
  }

  unitsPerMetre(lat) {
    return UNITS_PER_METRE / (this.pole ? 1 : Math.cos(lat * RADIANS));
  }
}

/** The azimuthal equidistant projection. */
function polar(pole) {
  const projection = {
    bounds: L.Projection.SphericalMercator.bounds,
    project({ lat, lng }) {
      const away_m = (90 - pole * lat) * RADIANS * EARTH_RADIUS_M;
      return L.point(away_m * Math.sin(lng * RADIANS), -pole * away_m * Math.cos(lng * RADIANS));
    },
    unproject({ x, y }) {
      const away_deg = Math.min(Math.hypot(x, y) / EARTH_RADIUS_M / RADIANS, 180);
      return L.latLng(pole * (90 - away_deg), Math.atan2(x, -pole * y) / RADIANS);
    },
  };
  return new Projection({ ...L.CRS.EPSG3857, projection, wrapLng: undefined }, pole);
}

export const MERCATOR = new Projection(L.CRS.EPSG3857, 0);
const [NORTH, SOUTH] = [polar(1), polar(-1)];

export function projectionFor(lats) {
  if (lats.some((lat) => lat > LAST_MERCATOR_DEG)) return NORTH;
  return lats.some((lat) => lat < -LAST_MERCATOR_DEG) ? SOUTH : MERCATOR;
}

/** The {projection, middle, zoom} that fit these places into so many pixels. */
export function framing(lats, lons, room) {
  const projection = projectionFor(lats);
  const { x, y } = projection.points(lats, lons);
  const extent = (values) => [values.sort()[0], values.at(-1)];
  const [[west, east], [north, south]] = [projection.pole ? extent(x) : narrowestSpan(x), extent(y)];
  const scale = Math.min(room.x / (east - west), room.y / (south - north));
  const zoom =
    scale < WORLD * 2 ** CLOSEST_ZOOM ? Math.floor(Math.log2(scale) * 4) / 4 : ZOOM_FOR_ONE_PLACE;
  return { projection, middle: { x: (west + east) / 2, y: (north + south) / 2 }, zoom };
}

/** The narrowest [west, east] that holds these x, which may reach across the date line. */
function narrowestSpan(xs) {
  const sorted = xs.map((x) => x - WORLD * Math.floor(x / WORLD)).sort();
  let span = [sorted[0], sorted.at(-1)];
  for (let index = 1; index < sorted.length; index++) {
    const [west, east] = [sorted[index], sorted[index - 1] + WORLD];
    if (east - west < span[1] - span[0]) span = [west, east];
  }
  return span;
}
