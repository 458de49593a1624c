// The clock, and the bar that runs it.
import { byId, element, setText } from "player/dom.js";
import { moment, spanAhead } from "player/schedule.js";
import { typedText, typedTime } from "player/typed_time.js";
import { clock, count } from "player/units.js";

const FIRST_PACES = [1, 2, 5, 10, 20, 50, 100];
const SHORTEST_SHOW_S = 2;
const USUAL_SHOW_S = 40;
const LONGEST_LULL_SHOW_S = 1;
const READOUT_EVERY_MS = 80;

export class Transport {
  time_s = 0;
  isPlaying = false;
  #scene = null;
  #end_s = 0;
  #lulls_s = [];
  #lastTick_ms = 0;
  #lastReadout_ms = 0;
  #onChange;
  #slider = byId("time");
  #pace = byId("pace");
  #field = byId("typed-time");

  constructor(onChange) {
    this.#onChange = onChange;
    byId("play").addEventListener("click", () => this.play());
    byId("pause").addEventListener("click", () => this.pause());
    this.#slider.addEventListener("input", () => this.seek(this.#slider.valueAsNumber));
    byId("clock").addEventListener("click", () => this.#setTyping(true));
    this.#field.addEventListener("keydown", ({ key }) => this.#onFieldKey(key));
    this.#field.addEventListener("input", () => this.#field.setCustomValidity(""));
    this.#field.addEventListener("change", () => this.#seekTyped());
    this.#field.addEventListener("blur", () => this.#setTyping(false));
    // No frames come while the tab is hidden, and that time should not count.
    document.addEventListener("visibilitychange", () => (this.#lastTick_ms = performance.now()));
  }

  /** Rewind for a plan's scene, or switch off for null. In a lull nobody is on a trip. */
  reset(scene) {
    const lulls_s = (this.#lulls_s = scene?.lulls_s ?? []);
    this.#scene = scene;
    this.#end_s = this.#slider.max = scene?.makespan_s ?? 0;
    byId("transport").disabled = !scene;
    byId("wall-time").hidden = !scene?.calendar;
    byId("duration").textContent = clock(this.#end_s);
    const busy_s = lulls_s.reduce((rest_s, [from_s, to_s]) => rest_s - to_s + from_s, this.#end_s);
    const paces = pacesFor(busy_s);
    const label = (pace) => (pace === 1 ? "Real time" : `${count(pace)}×`);
    this.#pace.replaceChildren(...paces.map((value) => element("option", { value }, label(value))));
    this.#pace.value = paces.find((pace) => busy_s / pace <= USUAL_SHOW_S);
    this.seek(0);
    this.pause();
  }

  play() {
    if (!this.#end_s) return;
    if (this.time_s >= this.#end_s) this.seek(0);
    this.#lastTick_ms = performance.now();
    this.#setPlaying(true);
  }

  pause() {
    this.#setPlaying(false);
  }

  /** Move on by the time that has really passed, however few frames there were. */
  tick() {
    if (!this.isPlaying) return;
    const now_ms = performance.now();
    this.time_s = Math.min(this.#timeAfter((now_ms - this.#lastTick_ms) / 1000), this.#end_s);
    this.#lastTick_ms = now_ms;
    if (this.time_s >= this.#end_s) this.pause();
    else if (now_ms - this.#lastReadout_ms >= READOUT_EVERY_MS) this.#showTime();
    this.#onChange();
  }

  /** Except in real time, a lull such as a night is hurried through, up to its end. */
  #timeAfter(real_s) {
    const pace = Number(this.#pace.value);
    const usual_s = this.time_s + real_s * pace;
    const [from_s, to_s] = this.#lulls_s[spanAhead(this.#lulls_s, this.time_s)] ?? [Infinity];
    if (pace === 1 || this.time_s < from_s) return usual_s;
    const hurried_s = this.time_s + (real_s * (to_s - from_s)) / LONGEST_LULL_SHOW_S;
    return Math.max(usual_s, Math.min(hurried_s, to_s));
  }

  #setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    byId("transport").classList.toggle("playing", isPlaying);
    this.#showTime();
    this.#onChange();
  }

  seek(time_s) {
    this.time_s = Math.min(Math.max(time_s, 0), this.#end_s);
    this.#showTime();
    this.#onChange();
  }

  /** This lays the page out, which costs more than the map's drawing, so not every frame does it. */
  #showTime() {
    this.#lastReadout_ms = performance.now();
    this.#slider.value = this.time_s;
    this.#slider.style.setProperty("--share", this.#end_s ? this.time_s / this.#end_s : 0);
    this.#slider.ariaValueText = clock(this.time_s);
    setText(byId("elapsed"), clock(this.time_s));
    if (this.#scene?.calendar) setText(byId("wall-time"), moment(this.#scene, this.time_s));
  }

  /** The field stands in the clock's place. */
  #setTyping(isTyping) {
    [this.#field.hidden, byId("clock").hidden] = [!isTyping, isTyping];
    if (!isTyping) return;
    this.pause();
    this.#field.value = typedText(this.#scene, this.time_s);
    this.#field.setCustomValidity("");
    this.#field.focus();
    this.#field.select();
  }

  #onFieldKey(key) {
    if (key === "Escape") this.#field.value = "";
    if (key === "Escape" || (key === "Enter" && this.#seekTyped())) this.#slider.focus();
    else if (key === "Enter") this.#refuseTyped();
  }

  #seekTyped() {
    const time_s = this.#scene && typedTime(this.#scene, this.#field.value, this.time_s);
    if (Number.isFinite(time_s)) this.seek(time_s);
    return Number.isFinite(time_s);
  }

  #refuseTyped() {
    const [first, last] = [0, this.#end_s].map((time_s) => typedText(this.#scene, time_s));
    this.#field.setCustomValidity(`Type a time from ${first} to ${last}.`);
    this.#field.reportValidity();
  }
}

function pacesFor(end_s) {
  const paces = [...FIRST_PACES];
  while (end_s / paces.at(-1) > 2.5 * SHORTEST_SHOW_S) paces.push(paces.at(-3) * 10);
  return paces;
}
