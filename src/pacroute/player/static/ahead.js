// "Where is my next stop?": the line in a Pacman's heading that answers it, and the clock of today.
import { byId, element, setText } from "player/dom.js";
import { itineraryOf } from "player/itinerary.js";
import { timeOf } from "player/schedule.js";
import { aimPin, mapPin } from "player/stops.js";

const FOLLOW_EVERY_MS = 1000;

/** The first stop, home or end that a Pacman has yet to reach. */
export class NextStop {
  #name = element("bdi");
  #when = element("span", { className: "when" });
  #button = element("button", { type: "button" }, "Next: ", this.#name, this.#when);
  #pin = mapPin();
  element = element("div", { className: "next" }, this.#button, this.#pin);
  #scene;
  #entries;
  #entry;

  constructor(scene, pacman, onChoose) {
    this.#scene = scene;
    this.#entries = itineraryOf(scene, pacman).filter(({ kind }) => kind !== "start");
    this.#button.addEventListener("click", () => onChoose(this.#entry));
    this.element.hidden = !this.#entries.length;
  }

  /** The line stays after the last stop, or the list would jump under the finger. */
  show(time_s) {
    const entry = this.#entries.find((each) => each.time_s > time_s || !time_s);
    setText(this.#when, entry ? timeOf(this.#scene, entry.time_s, time_s) : "");
    if (entry === this.#entry) return;
    this.#entry = entry;
    this.#button.disabled = this.#pin.hidden = !entry;
    setText(this.#name, entry?.name ?? "nothing");
    if (entry) aimPin(this.#pin, entry);
  }
}

/** While the plan is under way, its clock keeps to the real one, until the user moves it. */
export function followToday(transport, { calendar, makespan_s }) {
  const button = byId("now");
  let followed_s = 0;

  function follow(isAsked) {
    const now_s = Date.now() / 1000 - calendar.start_s;
    button.hidden = now_s < 0 || now_s > makespan_s;
    if (isAsked) transport.pause();
    const isLeftAlone = transport.time_s === followed_s && !transport.isPlaying;
    if (!button.hidden && (isAsked || isLeftAlone)) transport.seek((followed_s = now_s));
  }

  if (!calendar) return;
  button.addEventListener("click", () => follow(true));
  setInterval(follow, FOLLOW_EVERY_MS, false);
  follow(false);
}
