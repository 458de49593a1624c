// The Solve button and what follows it: progress, and the two makespans.
import { byId } from "player/dom.js";
import { clock, seconds } from "player/units.js";
import { askToSolve } from "editor/server.js";

export function runSolving({ store, display, tools, messages, settings }) {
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
    settings.turnOn("skip_unreachable");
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
    const terms = settings.forSolving();
    const answer = await askToSolve({ game, file, ...terms }, showProgress, own.signal);
    running = null;
    swap("working", "solve", "solve");
    if (!answer) return;
    if (answer.plan) {
      tools.choose("select");
      if (store.game === game) store.select(null);
      display.setPlan({ game, file, key: answer.plan, scene: answer.scene });
      compare(game, terms.rules, answer.summary);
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

  function showState() {
    byId("plan").hidden = !display.plan;
    byId("plan").classList.toggle("stale", !display.isFresh);
    byId("stale").hidden = !display.plan || display.isFresh;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    solve();
  });
  byId("cancel").addEventListener("click", () => running?.abort());
  store.on("game", showState);
  store.on("load", () => {
    running?.abort();
    showState();
  });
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
