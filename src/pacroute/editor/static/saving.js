// Saving the game, and guarding work that is not saved.
import { byId, pageData } from "player/dom.js";
import { download, formatOption } from "editor/downloads.js";
import { UNSAVED_GROUND } from "editor/ground.js";
import { ask } from "editor/server.js";
import { isEmpty } from "editor/store.js";

const HOLDS_EVERYTHING = "geojson";
const TABLES = ["csv", "tsv", "xlsx"];

export function runSaving({ store, messages }) {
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
    const { game, file } = store;
    const format = chooser.value;
    const answer = await ask("save", { game, file, format });
    if (answer.data !== undefined) {
      download(answer.data, file, format);
      answer.warnings.push(...UNSAVED_GROUND);
      if (answer.is_whole) store.markSaved(game);
      else
        answer.warnings.push({
          text: "That file does not give the whole game back, so the game still counts as unsaved.",
        });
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
  byId("save").addEventListener("click", () => store.inTurn(() => {}).then(save));
  addEventListener(
    "beforeunload",
    (event) => store.isUnsaved && !isEmpty(store.game) && event.preventDefault(),
  );
}
