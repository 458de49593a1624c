// Saving the game, with its settings if it has any.
import { byId, pageData } from "player/dom.js";
import { onSlowClick } from "editor/busy.js";
import { download, formatOption } from "editor/downloads.js";
import { ask } from "editor/server.js";

const HOLDS_EVERYTHING = "geojson";
const NOT_WHOLE = "That file does not give the whole game back, so the game still counts as unsaved.";
const TABLES = ["csv", "tsv", "xlsx"];

export function runSaving({ store, messages, settings }) {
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
    const answer = await ask("save", { game, file, format: chooser.value, ...settings.forSaving() });
    if (answer.data !== undefined) {
      download(answer, file);
      settings.markSaved(state);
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
