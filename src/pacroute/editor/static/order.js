// A plan's order: for each Pacman its trips, each a list of fruits' indices. None is changed in place.
// A spot in it is {pacman, trip, at}, all indices.
import { originOf } from "editor/store.js";

const RADIANS = Math.PI / 180;

export function orderOf({ routes }) {
  return routes.map(({ stops }) => {
    const trips = [];
    stops.fruit.forEach((fruit, place) => (trips[stops.trip[place]] ??= []).push(fruit));
    return trips.filter(Boolean);
  });
}

/** A plan's order for a later version of its game, without the pieces that are gone. */
export function carriedOver(plan, game) {
  const numbered = (pieces) => new Map(pieces.map((piece, index) => [originOf(piece), index]));
  const [pacmansThen, fruitsNow] = [numbered(plan.game.pacman), numbered(game.fruit)];
  const stopsNow = (fruits) =>
    fruits.flatMap((fruit) => fruitsNow.get(originOf(plan.game.fruit[fruit])) ?? []);
  const order = orderOf(plan.scene);
  return game.pacman.map((pacman) =>
    (order[pacmansThen.get(originOf(pacman))] ?? []).map(stopsNow).filter(({ length }) => length),
  );
}

/** Null for a fruit that is left out. */
export function spotOf(order, fruit) {
  for (const [pacman, trips] of order.entries()) {
    const trip = trips.findIndex((fruits) => fruits.includes(fruit));
    if (trip >= 0) return { pacman, trip, at: trips[trip].indexOf(fruit) };
  }
  return null;
}

/** With the fruit just before what is at this spot now, or for null left out. */
export function moved(order, fruit, spot) {
  const others = (fruits) => fruits.filter((each) => each !== fruit);
  const next = order.map((trips) => trips.map(others));
  if (spot) {
    const { pacman, trip, at } = spot;
    const fruits = order[pacman][trip] ?? [];
    next[pacman][trip] = [...others(fruits.slice(0, at)), fruit, ...others(fruits.slice(at))];
  }
  return next.map((trips) => trips.filter((fruits) => fruits.length));
}

/** The spot one place earlier (-1) or later (1). From a trip's end, that is in the next trip. */
export function spotBeside(order, fruit, step) {
  const { pacman, trip, at } = spotOf(order, fruit);
  const trips = order[pacman];
  if (at + step in trips[trip]) return { pacman, trip, at: step < 0 ? at - 1 : at + 2 };
  const next = trips[trip + step];
  return next ? { pacman, trip: trip + step, at: step < 0 ? next.length : 0 } : { pacman, trip, at };
}

/** Where in a Pacman's route the fruit makes the least detour, as the crow flies. */
export function nearestSpot({ routes, fruits }, order, fruit, pacman) {
  const { lat, lon, trips } = routes[pacman];
  const placeOf = (index) => [fruits.lat[index], fruits.lon[index]];
  const [home, there] = [[lat[0], lon[0]], placeOf(fruit)];
  const goals = { home, end: [lat.at(-1), lon.at(-1)] };
  let best = { detour: Infinity, spot: { pacman, trip: 0, at: 0 } };
  order[pacman].forEach((stops, trip) => {
    const way = [home, ...stops.map(placeOf), goals[trips[trip].goal]];
    for (let at = 0; at <= stops.length; at++) {
      const [from, to] = [way[at], way[at + 1]];
      const detour = angle(from, there) + (to ? angle(there, to) - angle(from, to) : 0);
      if (detour < best.detour) best = { detour, spot: { pacman, trip, at } };
    }
  });
  return best.spot;
}

function angle([lat, lon], [otherLat, otherLon]) {
  const haversine = (degrees) => Math.sin((degrees * RADIANS) / 2) ** 2;
  const across = Math.cos(lat * RADIANS) * Math.cos(otherLat * RADIANS) * haversine(otherLon - lon);
  return 2 * Math.asin(Math.min(1, Math.sqrt(haversine(otherLat - lat) + across)));
}
