// A time as the user types it: on the wall's clock if the plan has a calendar, and else time spent.
import { onTheWall } from "player/schedule.js";
import { countUpTo } from "player/track.js";
import { fullClock } from "player/units.js";

const DAY_S = 86_400;
const NUMBER = String.raw`(\d+(?:\.\d+)?)`;
const WITH_COLONS = /^\+?(?:(\d+):(?=\d\d?:))?(\d+):([0-5]\d(?:\.\d+)?)$/;
const WITH_UNITS = new RegExp(
  `^\\+?(?:${NUMBER} ?h ?)?(?:${NUMBER} ?m(?:in)? ?)?(?:${NUMBER} ?s)?$`,
);
const ON_THE_WALL =
  /^(?:(\d{4}-\d\d-\d\d)[ t])?([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?(?: (\S+))?$/;

/** As the stop list writes it. */
export function typedText({ calendar }, time_s) {
  if (!calendar) return fullClock(time_s);
  const { date, zone } = onTheWall(calendar, time_s);
  return date.toISOString().slice(0, 19).replace("T", " ") + zone;
}

/** The elapsed seconds, or undefined if the text is no time of this plan. */
export function typedTime({ calendar, makespan_s }, typed, now_s) {
  const text = typed.trim().toLowerCase().replace(/\s+/g, " ");
  const isOnTheWall = calendar && text.includes(":") && !text.startsWith("+");
  const times_s = isOnTheWall ? wallTimes(calendar, text, now_s) : [timeSpent(text)];
  return times_s.find((time_s) => time_s > -1 && time_s < makespan_s + 1);
}

function timeSpent(text) {
  if (/^\+?\d+(\.\d+)?$/.test(text)) return Number(text);
  const [whole, h = 0, min = 0, s = 0] = WITH_COLONS.exec(text) ?? WITH_UNITS.exec(text) ?? [];
  return whole && whole !== "+" ? 3600 * h + 60 * min + Number(s) : NaN;
}

/** When the clock shows this: on its date, or else on the day shown or one beside it. */
function wallTimes(calendar, text, now_s) {
  const [whole, date, h, min, s = 0, zone] = ON_THE_WALL.exec(text) ?? [];
  if (!whole) return [];
  const { part_s, changes_s, leads_s, names } = calendar;
  const today = Math.floor(onTheWall(calendar, now_s).date / 1000 / DAY_S);
  const days = date ? [Date.parse(date) / 1000 / DAY_S] : [today, today + 1, today - 1];
  return days.flatMap((day) =>
    leads_s.flatMap((lead_s, era) => {
      const whole_s = day * DAY_S + 3600 * h + 60 * min + Number(s) - lead_s;
      const isNamed = !zone || zone === names[era].toLowerCase();
      return isNamed && countUpTo(changes_s, whole_s) === era ? [whole_s - part_s] : [];
    }),
  );
}
