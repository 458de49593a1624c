// The replay's page: a player, and the plan's figures beside it.
import { byId, pageData } from "player/dom.js";
import { Player } from "player/player.js";
import { count, distance, duration, seconds } from "player/units.js";

const { scene, scenery, backdrop } = pageData;

byId("makespan").textContent = duration(scene.makespan_s);
byId("makespan-exact").textContent = `${seconds(scene.makespan_s)} until the last Pacman is done`;
byId("pacman-count").textContent = count(scene.routes.length);
byId("fruit-count").textContent = count(scene.routes.reduce((sum, { fruits }) => sum + fruits, 0));
byId("distance").textContent = distance(scene.distance_m);

export const player = new Player();
player.showPlan(scene);
player.showScenery(scenery);
player.backdrop.show(backdrop);
player.fit();
