// Downloading the plan, in any form that the command writes.
import { byId, element, pageData } from "player/dom.js";
import { onSlowClick } from "editor/busy.js";
import { download, formatOption } from "editor/downloads.js";
import { ask, failure } from "editor/server.js";

const LEFTOVERS = "leftovers-";
const STOP_LISTS = ["stops", "stops-xlsx"];

export function runExporting({ store, display, messages, settings }) {
  const chooser = byId("plan-format");

  async function downloadPlan() {
    if (!(await store.whenSettled()) || !display.isFresh) return;
    const { plan } = display;
    const format = chooser.value.replace(LEFTOVERS, "");
    const subject =
      format === chooser.value
        ? settings.forExporting()
        : { leftovers: true, game: store.game, ...settings.forSolving() };
    const answer = await ask("export", { ...plan.request, format, ...subject });
    if (!display.isFresh || display.plan !== plan) {
      messages.show(failure("The plan changed while its file was written. Download it again."));
      return;
    }
    messages.show(answer);
    if (answer.data === undefined) return;
    download(answer, plan.file);
    if (STOP_LISTS.includes(format)) store.markOrderSaved(plan);
  }

  const leftovers = pageData.formats.game.map(formatOption);
  for (const option of leftovers)
    Object.assign(option, { value: LEFTOVERS + option.value, text: `Left: ${option.text}` });
  chooser.append(
    ...pageData.formats.plan.map(formatOption),
    element("optgroup", { label: "The fruits left out, as a game" }, ...leftovers),
  );
  chooser.value = "kml";
  onSlowClick("download", "Writing the plan", downloadPlan);
  display.addEventListener("plan", () => {
    byId("download").disabled = chooser.disabled = !display.isFresh;
  });
}
