// What the side menu says of the plan: its makespans, whether it is stale, and the rules it breaks.
import { byId, element } from "player/dom.js";
import { clock, counted, seconds } from "player/units.js";
import { withWholeFlags } from "editor/messages.js";

export function runVerdict({ store, display, reordering, settings }) {
  let shown = null;

  function show() {
    const { plan, isCurrent } = display;
    byId("plan").hidden = !plan;
    byId("plan").classList.toggle("stale", !isCurrent);
    byId("stale").hidden = !plan || isCurrent;
    const isPlayable = store.game.pacman.length && store.game.fruit.length;
    byId("keep-order").hidden = isCurrent || !plan?.isByHand || !isPlayable;
    byId("how-to-move").hidden = !isCurrent;
    byId("by-hand").hidden = !isCurrent || !plan.isByHand;
    showStopLink();
    if (!plan || plan === shown) return;
    shown = plan;
    showMakespans(plan);
    if (plan.isByHand) showChanges(plan);
  }

  function showStopLink() {
    byId("find-stop").hidden = !display.isCurrent || store.selection?.kind !== "fruit";
  }

  function showChanges({ scene, makespans, broken }) {
    const solved_s = makespans?.[makespans.isOptimised ? "optimised_s" : "greedy_s"];
    byId("hand-makespan").textContent = clock(scene.makespan_s);
    byId("hand-note").textContent = broken.length
      ? `${counted(broken.length, "broken rule")}, so no download`
      : (solved_s && difference(scene.makespan_s, solved_s)) || "";
    byId("broken").replaceChildren(...broken.map((rule) => ruleItem(rule, scene)));
  }

  function ruleItem({ text, culprit, may_recut }, scene) {
    const item = element("li", {}, ...withWholeFlags(text));
    const addLink = (label, onclick) =>
      item.append(" ", element("button", { className: "link", onclick }, label));
    if (culprit?.kind === "fruit") addLink("Show", () => showStop(culprit.index));
    if (text.includes("--partial")) addLink("Accept the gap", acceptGaps);
    if (may_recut)
      addLink("Divide its trips anew", () => reordering.recut(scene.fruits.eater[culprit.index]));
    return item;
  }

  function acceptGaps() {
    settings.turnOn("partial");
    reordering.keepOrder();
  }

  function showStop(fruit) {
    reordering.reveal(fruit, "center").querySelector(".go").focus({ preventScroll: true });
  }

  display.addEventListener("plan", show);
  store.on("selection", showStopLink);
  byId("find-stop").addEventListener("click", () => showStop(store.selection.index));
  byId("keep-order").addEventListener("click", () => reordering.keepOrder());
  byId("undo-move").addEventListener("click", () => byId("undo").click());
}

function difference(makespan_s, solved_s) {
  const percent = (100 * Math.abs(makespan_s / solved_s - 1)).toFixed(1);
  if (!Number(percent)) return "as soon as before";
  return `${percent}% ${makespan_s < solved_s ? "sooner" : "later"}`;
}

/** An order that was kept under other rules has no solver's makespan to stand beside. */
function showMakespans({ makespans, isByHand }) {
  byId("makespans").hidden = !makespans;
  if (!makespans) return;
  const { greedy_s, optimised_s, isOptimised } = makespans;
  fillCard("greedy", !isByHand && !isOptimised, clock(greedy_s), seconds(greedy_s));
  if (optimised_s === undefined) return fillCard("optimised", false, "–", "Not tried yet");
  const saved = greedy_s ? 100 * (1 - optimised_s / greedy_s) : 0;
  // Only a plan that eats more is ever preferred to a quicker one.
  const gain = saved < 0 ? "Eats more" : `${saved.toFixed(1)}% sooner`;
  const note = `${seconds(optimised_s)}\n${gain}`;
  return fillCard("optimised", !isByHand && isOptimised, clock(optimised_s), note);
}

function fillCard(id, isShownOnMap, value, note) {
  const card = byId(id);
  card.classList.toggle("shown", isShownOnMap);
  card.querySelector(".value").textContent = value;
  card.querySelector(".note").textContent = note;
}
