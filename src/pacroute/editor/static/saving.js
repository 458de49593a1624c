// Saving the game, with any settings and any order that was made by hand.
import { byId, pageData } from "player/dom.js";
import { onSlowClick } from "editor/busy.js";
import { download, formatOption } from "editor/downloads.js";
import { ask } from "editor/server.js";

const HOLDS_EVERYTHING = "geojson";
const NOT_WHOLE = "That file does not give the whole game back, so the game still counts as unsaved.";
const NO_ORDER = "Your order of stops is stale, so it is not in that file. Keep it, and save again.";
const TABLES = ["csv", "tsv", "xlsx"];

export function runSaving({ store, display, messages, settings }) {
  const chooser = byId("game-format");
  const formats = pageData.formats.game;
  let isChosenByUser = false;

  /** The file's own format, unless that is a table, which has no row for a polygon. */
  function suggestFormat() {
    if (isChosenByUser) return;
    const isOwn = ({ extensions }) =>
      extensions.some((ending) => store.file.toLowerCase().endsWith(ending));
    const { name } = formats.find(isOwn) ?? formats[0];
    const hasPolygon = store.game.zone.some(({ is_box }) => !is_box);
    chooser.value = hasPolygon && TABLES.includes(name) ? HOLDS_EVERYTHING : name;
  }

  async function save() {
    if (!(await store.whenSettled())) return;
    const { game, file } = store;
    const { state } = settings;
    const isByHand = display.plan?.isByHand;
    const plan = isByHand && display.isCurrent ? display.plan : null;
    const request = { game, file, format: chooser.value, order: plan?.request.order };
    const answer = await ask("save", { ...request, ...settings.forSaving() });
    if (answer.data !== undefined) {
      download(answer, file);
      settings.markSaved(state);
      if (plan) store.markOrderSaved(plan);
      else if (isByHand) answer.warnings.push({ text: NO_ORDER });
      if (!answer.is_whole) answer.warnings.push({ text: NOT_WHOLE });
      else if (store.file === file) store.markSaved(game);
    }
    messages.show(answer, game);
  }

  chooser.append(...formats.map(formatOption));
  chooser.addEventListener("change", () => (isChosenByUser = true));
  store.on("game", suggestFormat);
  store.on("load", () => {
    isChosenByUser = false;
    suggestFormat();
  });
  onSlowClick("save", "Saving", save);
}
