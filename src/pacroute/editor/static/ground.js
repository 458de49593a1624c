// The streets, bounds and coast that the server keeps, fetched for what the map shows.
import { byId, pageData } from "player/dom.js";
import { withWholeFlags } from "editor/messages.js";
import { ask } from "editor/server.js";

const FLAGS = pageData.ground_flags.join(" ");
// More than the screen is fetched, so that a short drag shows no gap.
const SCREENS_FETCHED = 1.6;

const remarks = (text) => (FLAGS ? [{ text }] : []);

/** The warnings to add when another game is opened, and when one is saved. */
export const KEPT_GROUND = remarks(
  `This game too is solved with ${FLAGS}. For other ground, run pacroute edit again.`,
);
export const UNSAVED_GROUND = remarks(
  `A game's file holds only what you can edit here. Solve it with ${FLAGS}.`,
);

export function runGround({ player, messages }) {
  if (!FLAGS) return;
  const { stage } = player;
  let [isAsking, isOutdated] = [false, false];

  async function refresh() {
    isOutdated = true;
    if (isAsking) return;
    isAsking = true;
    // Later, so that nothing is fetched for a view that the page is about to leave.
    await Promise.resolve();
    while (isOutdated) {
      isOutdated = false;
      const { middle, view } = stage;
      const reach_px = (SCREENS_FETCHED * Math.hypot(view.width, view.height)) / 2;
      const reach_m = reach_px / view.pixelsPerMetre(middle.lat);
      const answer = await ask("ground", { middle, reach_m });
      if (answer.scenery) player.showScenery({ ...answer.scenery, corners: [] });
      else messages.show(answer);
    }
    isAsking = false;
  }

  byId("ground").append("Solved with ", ...withWholeFlags(FLAGS));
  byId("ground").hidden = false;
  stage.map.on("moveend", refresh);
}
