// The editor's page: makes its parts and joins them.
import { byId, pageData } from "player/dom.js";
import { Player } from "player/player.js";
import { counted } from "player/units.js";
import { BackgroundForm } from "editor/background.js";
import { Display } from "editor/display.js";
import { runExporting } from "editor/exporting.js";
import { runGround } from "editor/ground.js";
import { runInspector } from "editor/inspector.js";
import { listenToKeys } from "editor/keys.js";
import { Messages } from "editor/messages.js";
import { runOpening } from "editor/opening.js";
import { STREET_ZOOM, runGoTo } from "editor/places.js";
import { listenToPointer } from "editor/pointer.js";
import { Reordering } from "editor/reordering.js";
import { runSaving } from "editor/saving.js";
import { Settings } from "editor/settings.js";
import { runSolving } from "editor/solving.js";
import { KINDS, Store, TITLES, isEmpty } from "editor/store.js";
import { Tools } from "editor/tools.js";
import { runVerdict } from "editor/verdict.js";

const GREENWICH_PARK = { lat: 51.4769, lon: 0.0005 };
const TOOLBAR_PX = 60;

export const player = new Player();
const store = new Store();
const display = new Display(store, player);
const messages = new Messages(store, display);
const parts = { store, player, display, messages };
parts.tools = new Tools(parts);
parts.settings = new Settings(parts);
parts.background = new BackgroundForm(parts);
runInspector(parts);
runGoTo(parts);
parts.reordering = new Reordering(parts);
runVerdict(parts);
runGround(parts);
runExporting(parts);
for (const start of [listenToPointer, listenToKeys, runOpening, runSaving, runSolving])
  start(parts);

function showFileState() {
  const { game, file } = store;
  const present = KINDS.filter((kind) => game[kind].length);
  const noun = (kind) => (kind === "pacman" ? TITLES[kind] : kind);
  byId("counts").textContent =
    present.map((kind) => counted(game[kind].length, noun(kind))).join(" · ") || "Empty";
  byId("file-name").textContent = file;
  byId("clear").disabled = byId("save").disabled = isEmpty(game);
}

store.on("game", showFileState);
byId("clear").addEventListener("click", () => store.inTurn(() => store.clear()));

const showColors = () => display.setColors(parts.settings.colors);
parts.settings.on("colors", showColors);
showColors();

player.stage.coveredTop_px = TOOLBAR_PX;
player.stage.goTo(GREENWICH_PARK, STREET_ZOOM);
store.load(pageData.file, pageData.game);
messages.show({ warnings: pageData.warnings });
