// The Solve button and what follows it: progress, the two makespans, and downloads.
import { byId, pageData } from "player/dom.js";
import { clock, seconds } from "player/units.js";
import { download, formatOption } from "editor/downloads.js";
import { ask, askToSolve, filledIn } from "editor/server.js";

export function runSolving({ store, display, tools, messages, background }) {
  const form = byId("rules");
  let running = null;
  let optimised = null;

  // The command line's words name flags, and here a link does what the flag would.
  const remedies = {
    "--pacman": { label: "Add a Pacman", take: addPacman },
    "--skip-unreachable": { label: "Skip unreachable fruits", take: skipUnreachable },
  };

  function addPacman() {
    messages.clear();
    tools.choose("pacman");
    byId("map").focus();
  }

  function skipUnreachable() {
    form.elements.skip_unreachable.checked = form.querySelector("details").open = true;
    solve();
  }

  async function solve() {
    if (running) return;
    const own = (running = new AbortController());
    await store.inTurn(() => {});
    const { game, file } = store;
    messages.clear();
    showProgress({ task: "Starting", share: 0 });
    swap("solve", "working", "cancel");
    const rules = rulesIn(form);
    const answer = await askToSolve({ game, file, rules }, showProgress, own.signal);
    running = null;
    swap("working", "solve", "solve");
    if (!answer) return;
    if (answer.plan) {
      tools.choose("select");
      if (store.game === game) store.select(null);
      display.setPlan({ game, file, key: answer.plan, scene: answer.scene });
      compare(game, rules, answer.summary);
      showState();
      // At phone width the map may be scrolled away.
      document.querySelector("main").scrollIntoView({ block: "nearest" });
    }
    for (const error of answer.errors)
      error.remedy = Object.entries(remedies).find(([flag]) => error.text.includes(flag))?.[1];
    messages.show(answer, game);
  }

  /** The optimised makespan stays beside a later greedy one, if the game and rules are the same. */
  function compare(game, rules, { makespan_s, greedy_makespan_s }) {
    const terms = JSON.stringify({ ...rules, optimize: undefined, effort: undefined });
    if (rules.optimize) optimised = { game, terms, makespan_s };
    else if (optimised?.game !== game || optimised.terms !== terms) optimised = null;
    showMakespans(greedy_makespan_s ?? makespan_s, optimised?.makespan_s, "optimize" in rules);
  }

  async function downloadPlan() {
    const { key, file } = display.plan;
    const format = byId("plan-format").value;
    const answer = await ask("export", { plan: key, format, background: background.chosen });
    messages.show(answer);
    // Named apart from the game, which may be saved in the same format.
    const ending = `${format === "csv" ? "routes" : "plan"}.${format}`;
    const { is_mission } = pageData.formats.plan.find(({ name }) => name === format);
    if (answer.data !== undefined)
      download(answer.data, file, is_mission ? `${format}.zip` : ending);
  }

  function showState() {
    byId("plan").hidden = !display.plan;
    byId("plan").classList.toggle("stale", !display.isFresh);
    byId("stale").hidden = !display.plan || display.isFresh;
    byId("download").disabled = byId("plan-format").disabled = !display.isFresh;
  }

  fillIn(form, pageData.rules);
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

/** Show the settings that the command was given. The server keeps a time limit itself. */
function fillIn(form, { optimize, effort, time_limit, ...rules }) {
  if (optimize) form.elements.optimize.value = "on";
  if (effort || time_limit) {
    const label = effort ? `As given (${effort})` : `For ${time_limit} s`;
    form.elements.effort.add(new Option(label, effort ?? "", true, true));
  }
  for (const [name, value] of Object.entries(rules)) {
    const field = form.elements[name];
    if (!field) continue;
    field[field.type === "checkbox" ? "checked" : "value"] = value;
    field.closest("details")?.setAttribute("open", "");
  }
}

function rulesIn(form) {
  const { effort, ...rules } = filledIn(form);
  return rules.optimize ? { ...rules, effort } : rules;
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

function showMakespans(greedy_s, optimised_s, isOptimisedShown) {
  fillCard("greedy", !isOptimisedShown, clock(greedy_s), seconds(greedy_s));
  if (optimised_s === undefined) return fillCard("optimised", false, "–", "Not tried yet");
  const saved = greedy_s ? 100 * (1 - optimised_s / greedy_s) : 0;
  // Only a plan that eats more is ever preferred to a quicker one.
  const gain = saved < 0 ? "Eats more" : `${saved.toFixed(1)}% sooner`;
  const note = `${seconds(optimised_s)}\n${gain}`;
  return fillCard("optimised", isOptimisedShown, clock(optimised_s), note);
}

function fillCard(id, isShownOnMap, value, note) {
  const card = byId(id);
  card.classList.toggle("shown", isShownOnMap);
  card.querySelector(".value").textContent = value;
  card.querySelector(".note").textContent = note;
}
