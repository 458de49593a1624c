// What a Pacman is doing at a time, and that time in words, in a plan with rules of real work.
import { countUpTo } from "player/track.js";
import { clock } from "player/units.js";

const ON_THE_WALL = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
  timeZone: "UTC",
});

/** On the user's clock if the scene has a calendar, and else the time spent. */
export function moment({ calendar }, time_s) {
  if (!calendar) return clock(time_s);
  const lead_s = calendar.leads_s[countUpTo(calendar.changes_s, time_s)];
  return ON_THE_WALL.format(1000 * Math.round(time_s + lead_s));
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
