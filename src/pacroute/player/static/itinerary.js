// What a Pacman does, line by line, in the words that the lists, the tooltip and the sheets share.
//
// An entry is {kind, name, lat, lon, ...}. Its kind is "start", "stop" or "goal", which have
// `pacman`, `trip` and `time_s`, or else "left-out". Those of fruits have `fruit`.
import { dayOf, timeOf } from "player/schedule.js";
import { counted, distance, duration } from "player/units.js";

const GOALS = { home: "Home", end: "End" };
const known = new WeakMap();

/** For each trip its start, its stops and its home or end. An idle Pacman has none. */
export function itineraryOf(scene, pacman) {
  const route = scene.routes[pacman];
  if (!known.has(route)) known.set(route, [...entriesOf(scene, pacman)]);
  return known.get(route);
}

function* entriesOf(scene, pacman) {
  const { trips, stops, lat, lon } = scene.routes[pacman];
  let place = 0;
  for (const trip of trips) {
    const at = (point) => ({ pacman, trip: trip.trip, lat: lat.at(point), lon: lon.at(point) });
    yield { kind: "start", name: "Start", time_s: trip.start_s, figures: trip, ...at(0) };
    for (; stops.trip[place] === trip.trip; place++) yield stopAt(scene, pacman, place);
    if (!trip.goal) continue;
    const [name, point] = [GOALS[trip.goal], trip.goal === "end" ? -1 : 0];
    yield { kind: "goal", name, time_s: trip.end_s, leg_m: trip.last_leg_m, ...at(point) };
  }
}

/** `time_s` is when it arrives. It begins after any wait, and leaves after any dwell. */
function stopAt({ routes, fruits }, pacman, place) {
  const { stops } = routes[pacman];
  const [fruit, trip, leg_m] = [stops.fruit[place], stops.trip[place], stops.leg_m[place]];
  const begin_s = fruits.eaten_s[fruit];
  const [time_s, leave_s] = [begin_s - stops.wait_s[place], begin_s + stops.dwell_s[place]];
  const times = { time_s, begin_s, leave_s };
  return { kind: "stop", ...fruitAt(fruits, fruit), pacman, place, trip, leg_m, ...times };
}

function fruitAt({ id, lat, lon }, fruit) {
  return { fruit, name: id[fruit], lat: lat[fruit], lon: lon[fruit] };
}

/** A fruit's entry, whether it is eaten or not. */
export function entryOf(scene, fruit) {
  const { routes, fruits } = scene;
  const pacman = fruits.eater[fruit];
  if (pacman >= 0) return stopAt(scene, pacman, routes[pacman].stops.fruit.indexOf(fruit));
  return { kind: "left-out", ...fruitAt(fruits, fruit), reason: fruits.reason[fruit] };
}

export function leftOutOf(scene) {
  return scene.fruits.eater.flatMap((eater, fruit) => (eater < 0 ? [entryOf(scene, fruit)] : []));
}

/** Such as "12 stops in 3 trips, 1.3 km". */
export function routeSummary({ fruits, trips, distance_m }) {
  if (!trips.length) return "No stops";
  const inTrips = trips.length > 1 ? ` in ${counted(trips.length, "trip")}` : "";
  return `${counted(fruits, "stop")}${inTrips}, ${distance(distance_m)}`;
}

/** What is said above an entry: that a trip begins, or a day. `before` is the entry before it. */
export function captionOf(scene, entry, before) {
  if (entry.kind === "left-out") return "";
  const day = dayOf(scene, entry.time_s);
  if (entry.kind !== "start") return day === dayOf(scene, before.time_s) ? "" : day;
  const { trips } = scene.routes[entry.pacman];
  if (trips.length === 1) return day;
  return [`Trip ${entry.trip} of ${trips.length}`, day].filter(Boolean).join(" · ");
}

/** Such as "4 stops", "1.2 km", "load 8" and "waits 4 min 0 s". */
export function tripNotes({ fruits, distance_m, load, wait_s }) {
  const more = [load && `load ${load}`, wait_s && `waits ${duration(wait_s)}`];
  return [counted(fruits, "stop"), distance(distance_m), ...more].filter(Boolean);
}

/** What else there is to say of an entry's way and its times. */
export function notesOf(scene, { figures, reason, time_s, begin_s, leave_s, leg_m }) {
  if (figures) return tripNotes(figures);
  const later = (at_s) => timeOf(scene, at_s, time_s);
  return [
    reason,
    leg_m >= 0 && distance(leg_m),
    begin_s > time_s && `waits until ${later(begin_s)}`,
    leave_s > begin_s && `leaves ${later(leave_s)}`,
  ].filter(Boolean);
}

/** A piece's filled cells, as [header, text]. `columns` are [header, cells]. */
export function cellsOf(columns = [], index) {
  return columns.map(([header, cells]) => [header, cells[index]]).filter(([, text]) => text);
}

/** The address that the workbook and the KML give, which a phone opens in its map. */
export function mapLink({ lat, lon }) {
  return `https://www.google.com/maps/search/?api=1&query=${lat.toFixed(7)}%2C${lon.toFixed(7)}`;
}
