// The Solve button and what follows it: progress, the two makespans, and downloads.
import { byId, pageData } from "player/dom.js";
import { clock, seconds } from "player/units.js";
import { download, formatOption } from "editor/downloads.js";
import { ask, askToSolve } from "editor/server.js";

export function runSolving({ store, display, tools, messages, background }) {
  const form = byId("rules");
  let running = null;

  async function solve() {
    if (running) return;
    const own = (running = new AbortController());
    await store.inTurn(() => {});
    const { game, file } = store;
    messages.clear();
    showProgress({ task: "Starting", share: 0 });
    swap("solve", "working", "cancel");
    const answer = await askToSolve({ game, file, rules: rulesIn(form) }, showProgress, own.signal);
    running = null;
    swap("working", "solve", "solve");
    if (!answer) return;
    if (answer.plan) {
      tools.choose("select");
      if (store.game === game) store.select(null);
      display.setPlan({ game, file, key: answer.plan, scene: answer.scene });
      showMakespans(answer.summary);
      showState();
    }
    messages.show(answer, game);
  }

  async function downloadPlan() {
    const { key, file } = display.plan;
    const format = byId("plan-format").value;
    const answer = await ask("export", { plan: key, format, background: background.chosen });
    messages.show(answer);
    // Named apart from the game, which may be saved in the same format.
    if (answer.data !== undefined)
      download(answer.data, file, `${format === "csv" ? "routes" : "plan"}.${format}`);
  }

  function showState() {
    byId("plan").hidden = !display.plan;
    byId("plan").classList.toggle("stale", !display.isFresh);
    byId("stale").hidden = !display.plan || display.isFresh;
    byId("download").disabled = byId("plan-format").disabled = !display.isFresh;
  }

  byId("plan-format").append(...pageData.formats.plan.map(formatOption));
  byId("plan-format").value = "kml";
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    solve();
  });
  byId("cancel").addEventListener("click", () => running?.abort());
  byId("download").addEventListener("click", downloadPlan);
  store.on("game", showState);
  store.on("load", () => {
    running?.abort();
    showState();
  });
}

function rulesIn({ elements }) {
  const texts = ["dwell", "clearance", "start_time", "effort"].map((name) => [
    name,
    elements[name].value.trim(),
  ]);
  return {
    ...Object.fromEntries(texts),
    optimize: elements.method.value === "optimize",
    return_home: elements.return_home.checked,
    skip_unreachable: elements.skip_unreachable.checked,
  };
}

/** Show one element in place of another, and hand the focus on if that one had it. */
function swap(fromId, toId, focusId) {
  const hadFocus = byId(fromId).contains(document.activeElement);
  byId(fromId).hidden = true;
  byId(toId).hidden = false;
  if (hadFocus) byId(focusId).focus({ preventScroll: true });
}

function showProgress({ task, share }) {
  byId("task").textContent = task;
  if (share) byId("progress").value = share;
  else byId("progress").removeAttribute("value");
}

function showMakespans({ makespan_s, greedy_makespan_s }) {
  const isOptimised = greedy_makespan_s !== undefined;
  const greedy_s = greedy_makespan_s ?? makespan_s;
  const saved = greedy_s ? (100 * (1 - makespan_s / greedy_s)).toFixed(1) : "0.0";
  fillCard("greedy", !isOptimised, clock(greedy_s), seconds(greedy_s));
  if (isOptimised)
    fillCard("optimised", true, clock(makespan_s), `${seconds(makespan_s)}\n${saved}% sooner`);
  else fillCard("optimised", false, "–", "Not tried yet");
}

function fillCard(id, isShownOnMap, value, note) {
  const card = byId(id);
  card.classList.toggle("shown", isShownOnMap);
  card.querySelector(".value").textContent = value;
  card.querySelector(".note").textContent = note;
}
