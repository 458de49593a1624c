// The replay's page: a player with the plan's figures, a search box and sheets to print.
import { NextStop, followToday } from "player/ahead.js";
import { byId, pageData } from "player/dom.js";
import { entryOf } from "player/itinerary.js";
import { Player } from "player/player.js";
import { runSearch } from "player/search.js";
import { runPrinting } from "player/sheets.js";
import { count, distance, duration, seconds } from "player/units.js";

const { title, scene, scenery, backdrop } = pageData;

Object.assign(byId("title"), { textContent: title, hidden: !title });
byId("zone").textContent = `Times ${scene.calendar ? `in ${scene.calendar.zone}` : "from the start"}`;
byId("makespan").textContent = duration(scene.makespan_s);
byId("makespan-exact").textContent = `${seconds(scene.makespan_s)} until the last Pacman is done`;
byId("pacman-count").textContent = count(scene.routes.length);
byId("fruit-count").textContent = count(scene.routes.reduce((sum, { fruits }) => sum + fruits, 0));
byId("distance").textContent = distance(scene.distance_m);

export const player = new Player();
const nextStops = scene.routes.map((_, pacman) => new NextStop(scene, pacman, showNext));
player.legend.controlsOfRoute = (pacman) => [nextStops[pacman].element];
player.onProgress = (time_s) => nextStops.forEach((next) => next.show(time_s));
player.showPlan(scene);
player.showScenery(scenery);
player.backdrop.show(backdrop);
player.fit();
if (scene.routes.length === 1) player.legend.open(0);
player.tooltip.onPress = ({ kind, index }) => {
  if (kind !== "fruit" || byId("routes").hidden) return;
  player.legend.reveal(index, "center");
  player.legend.mark(entryOf(scene, index));
};
followToday(player.transport, scene);
runSearch(player, scene);
runPrinting(player, scene, { title, credit: scenery.credit });
byId("print").addEventListener("click", () => print());

/** The clock stays, or the stop would no longer be the next. */
function showNext(entry) {
  player.lookAt(entry);
  if (entry.kind === "stop") player.legend.reveal(entry.fruit, "start");
}
