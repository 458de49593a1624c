// What lies beside the game: the list of its files, and the map of those that the server keeps.
import { byId, element, icon } from "player/dom.js";
import { whileBusy } from "editor/busy.js";
import { ask } from "editor/server.js";

const TITLES = { streets: "Streets", team: "Team", zones: "Zones", within: "Bounds" };
/** The files that become pieces of the game, which carry that file's name as their `origin`. */
export const KIND_OF_ROLE = { team: "pacman", zones: "zone" };

// More than the screen is fetched, so that a short drag shows no gap.
const SCREENS_FETCHED = 1.6;

export function runGround(parts) {
  listFiles(parts);
  drawGround(parts);
}

function listFiles({ store, settings }) {
  let listed;

  function row({ role, name, key }) {
    const remove = element("button", { ariaLabel: `Remove ${name}`, title: "Remove" }, icon("close"));
    remove.addEventListener("click", () => {
      if (key) settings.setFiles(settings.files.filter((file) => file.key !== key));
      else store.inTurn(() => store.removeAll(KIND_OF_ROLE[role], ({ origin }) => origin === name));
    });
    const title = element("span", { className: "note" }, TITLES[role]);
    return element("li", {}, title, element("bdi", {}, name), remove);
  }

  function show() {
    const added = Object.entries(KIND_OF_ROLE).flatMap(([role, kind]) =>
      [...new Set(store.game[kind].map(({ origin }) => origin))]
        .filter(Boolean)
        .map((name) => ({ role, name })),
    );
    const files = [...settings.files, ...added];
    const now = files.map(({ role, name, key }) => [role, name, key]).join();
    if (now === listed) return;
    listed = now;
    byId("ground").replaceChildren(...files.map(row));
    byId("ground").hidden = !files.length;
  }

  store.on("game", show);
  settings.on("change", show);
}

function drawGround({ player, messages, settings }) {
  const { stage } = player;
  let [isAsking, isOutdated, isShown] = [false, false, false];

  async function fetchView() {
    const { middle, view } = stage;
    const reach_px = (SCREENS_FETCHED * Math.hypot(view.width, view.height)) / 2;
    const reach_m = reach_px / view.pixelsPerMetre(middle.lat);
    const { rules, beside } = settings.forSolving();
    isShown = settings.files.length > 0;
    const answer = await ask("ground", { middle, reach_m, rules, beside });
    if (answer.scenery) player.showScenery({ ...answer.scenery, corners: [] });
    else if (!isOutdated) messages.show(answer);
  }

  async function refresh() {
    if (!isShown && !settings.files.length) return;
    isOutdated = true;
    if (isAsking) return;
    isAsking = true;
    // Later, so that nothing is fetched for a view that the page is about to leave.
    await Promise.resolve();
    while (isOutdated) {
      isOutdated = false;
      await fetchView();
    }
    isAsking = false;
  }

  const reread = () => settings.files.length && whileBusy("Reading the streets", refresh);
  let files = settings.files;
  settings.on("change", () => {
    if (files !== settings.files) refresh();
    files = settings.files;
  });
  byId("street-settings").addEventListener("change", reread);
  stage.map.on("moveend", refresh);
}
