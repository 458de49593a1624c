// The Solve button, and its progress.
import { byId } from "player/dom.js";
import { askToSolve } from "editor/server.js";

const REPLACED = "This plan replaces the order that you made by hand. Undo brings that back.";

export function runSolving({ store, display, tools, messages, settings }) {
  let running = null;
  let optimised = null;

  // The command line's words name flags, and here a link does what the flag would.
  const remedies = {
    "--pacman": { label: "Add a Pacman", take: addPacman },
    "--skip-unreachable": { label: "Skip unreachable fruits", take: () => allow("skip_unreachable") },
    "--partial": { label: "Leave out what does not fit", take: () => allow("partial") },
  };

  function addPacman() {
    messages.clear();
    tools.choose("pacman");
    byId("map").focus();
  }

  function allow(setting) {
    settings.turnOn(setting);
    solve();
  }

  async function solve() {
    if (running) return;
    running = new AbortController();
    if (await store.whenSettled()) await solveUntil(running.signal);
    running = null;
  }

  async function solveUntil(signal) {
    const [{ game, file }, terms] = [store, settings.forSolving()];
    messages.clear();
    showProgress({ task: "Starting", share: 0 });
    swap("solve", "working", "cancel");
    const answer = await askToSolve({ game, file, ...terms }, showProgress, signal);
    swap("working", "solve", "solve");
    if (!answer) return;
    const { plan, scene, summary, errors } = answer;
    if (plan) {
      if (store.hasUnsavedOrder) answer.warnings.push({ text: REPLACED });
      const makespans = compared(game, terms, summary);
      take({ game, file, terms, request: { plan }, scene, makespans, broken: [] });
    }
    for (const error of errors)
      error.remedy = Object.entries(remedies).find(([flag]) => error.text.includes(flag))?.[1];
    messages.show(answer, game);
  }

  /** Undo brings back an order that was made by hand. */
  function take(plan) {
    store[store.order?.isByHand ? "setOrder" : "replaceOrder"](plan);
    if (tools.isBusy || !display.isCurrent) return;
    tools.choose("select");
    store.select(null);
    display.frameDetours();
    // Open rules may push the result off the screen, and at phone width the map is above both.
    byId("makespans").scrollIntoView({ block: "nearest" });
    document.querySelector("main").scrollIntoView({ block: "nearest" });
  }

  /** The optimised makespan stays beside a later greedy one, if the game and rules are the same. */
  function compared(game, { rules, ...others }, { makespan_s, greedy_makespan_s }) {
    const method = { optimize: undefined, effort: undefined, time_limit: undefined };
    const terms = JSON.stringify([{ ...rules, ...method, seed: undefined }, others]);
    const isOptimised = greedy_makespan_s !== undefined;
    if (isOptimised) optimised = { game, terms, makespan_s };
    else if (optimised?.game !== game || optimised.terms !== terms) optimised = null;
    const greedy_s = greedy_makespan_s ?? makespan_s;
    return { greedy_s, optimised_s: optimised?.makespan_s, isOptimised };
  }

  byId("rules").addEventListener("submit", (event) => {
    event.preventDefault();
    solve();
  });
  // Each button takes the other's place, and so would get the second half of a double click.
  byId("solve").addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
  byId("cancel").addEventListener("click", ({ detail }) => detail > 1 || running?.abort());
  store.on("load", () => running?.abort());
  const showTerms = () => display.setTerms(settings.forSolving());
  settings.on("change", showTerms);
  showTerms();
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
