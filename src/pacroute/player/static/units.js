// Numbers for people.

const withDecimals = (digits) =>
  new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits })
    .format;
const [whole, tenths, thousandths] = [0, 1, 3].map(withDecimals);
const twoDigits = (value) => String(value).padStart(2, "0");

export const count = whole;

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const seconds = (time_s) => `${thousandths(time_s)} s`;

export const distance = (length_m) =>
  length_m < 1000
    ? `${whole(length_m)} m`
    : `${(length_m < 1e6 ? tenths : whole)(length_m / 1000)} km`;

/** A half goes to the even second, as in the stop list. */
export function wholeSeconds(time_s) {
  const up_s = Math.round(time_s);
  return up_s - time_s === 0.5 && up_s % 2 ? up_s - 1 : up_s;
}

function split(time_s) {
  const total_s = wholeSeconds(time_s);
  return [Math.floor(total_s / 3600), Math.floor(total_s / 60) % 60, total_s % 60];
}

/** Such as 0:04:27, which nobody takes for a time of day. */
export function fullClock(time_s) {
  const [h, min, s] = split(time_s);
  return `${h}:${twoDigits(min)}:${twoDigits(s)}`;
}

/** Such as 4:27 or 1:04:27. */
export function clock(time_s) {
  const [h, min, s] = split(time_s);
  return h ? fullClock(time_s) : `${min}:${twoDigits(s)}`;
}

/** Such as 4 min 27 s. */
export function duration(time_s) {
  const [h, min, s] = split(time_s);
  if (h) return `${whole(h)} h ${min} min`;
  return min ? `${min} min ${s} s` : `${tenths(time_s)} s`;
}
