// Times in words, on the user's clock if the scene has a calendar, and what a Pacman does at one.
import { countUpTo } from "player/track.js";
import { clock, fullClock, wholeSeconds } from "player/units.js";

const DAY = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  day: "numeric",
  month: "short",
  timeZone: "UTC",
});

/** What the clock on the wall shows, as a Date in UTC; and its zone, if that changes on the way. */
export function onTheWall({ part_s, changes_s, leads_s, names }, time_s) {
  const whole_s = wholeSeconds(time_s + part_s);
  const era = countUpTo(changes_s, whole_s);
  const zone = changes_s.length ? ` ${names[era]}` : "";
  return { date: new Date(1000 * (whole_s + leads_s[era])), zone };
}

/** Such as "Sun 31 Mar". Empty without a calendar. */
export function dayOf({ calendar }, time_s) {
  return calendar ? DAY.format(onTheWall(calendar, time_s).date).replace(",", "") : "";
}

/** As in the stop list: 09:34:28, or the time spent. It names its day if `known_s` is on another. */
export function timeOf(scene, time_s, known_s = time_s) {
  if (!scene.calendar) return fullClock(time_s);
  const { date, zone } = onTheWall(scene.calendar, time_s);
  const time = date.toISOString().slice(-13, -5) + zone;
  const isSameDay = known_s === time_s || dayOf(scene, known_s) === dayOf(scene, time_s);
  return isSameDay ? time : moment(scene, time_s);
}

/** Such as "Sun 31 Mar, 09:34:28", or the time spent. */
export function moment(scene, time_s) {
  return scene.calendar ? `${dayOf(scene, time_s)}, ${timeOf(scene, time_s)}` : clock(time_s);
}

/** The index of the first of the sorted [from, to] that is not over, or -1. */
export const spanAhead = (spans_s, time_s) => spans_s.findIndex(([, to_s]) => time_s < to_s);

/** `{trip, pause, until_s}`: the trip under way or next, from 1; or null if none is to come. */
export function doingAt({ trips_s = [], waits_s }, time_s) {
  const index = spanAhead(trips_s, time_s);
  if (index < 0) return null;
  const [trip, [start_s]] = [index + 1, trips_s[index]];
  if (time_s < start_s) return { trip, pause: "resting", until_s: start_s };
  const [from_s, until_s] = waits_s[spanAhead(waits_s, time_s)] ?? [Infinity];
  return from_s <= time_s ? { trip, pause: "waiting", until_s } : { trip };
}

/** Such as "Trip 2 of 5: waiting until 1:04:27". Empty in a plan without such rules. */
export function statusAt(scene, route, time_s) {
  if (!route.trips_s) return "";
  const doing = doingAt(route, time_s);
  if (!doing) return route.trips_s.length ? "Done" : "Stays at home";
  const { trip, pause, until_s } = doing;
  if (pause === "resting") return `Resting; trip ${trip} at ${moment(scene, until_s)}`;
  const which = `Trip ${trip} of ${route.trips_s.length}`;
  return pause ? `${which}: waiting until ${moment(scene, until_s)}` : which;
}
