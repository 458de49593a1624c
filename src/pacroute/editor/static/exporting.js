// Downloading the plan, in any format that the command writes.
import { byId, pageData } from "player/dom.js";
import { download, formatOption } from "editor/downloads.js";
import { ask } from "editor/server.js";

export function runExporting({ display, messages, background }) {
  const chooser = byId("plan-format");

  async function downloadPlan() {
    const { request, file } = display.plan;
    const format = chooser.value;
    const answer = await ask("export", { ...request, format, background: background.chosen });
    messages.show(answer);
    // Named apart from the game, which may be saved in the same format.
    const ending = `${format === "csv" ? "routes" : "plan"}.${format}`;
    const { is_mission } = pageData.formats.plan.find(({ name }) => name === format);
    if (answer.data !== undefined)
      download(answer.data, file, is_mission ? `${format}.zip` : ending);
  }

  chooser.append(...pageData.formats.plan.map(formatOption));
  chooser.value = "kml";
  byId("download").addEventListener("click", downloadPlan);
  display.addEventListener("plan", () => {
    byId("download").disabled = chooser.disabled = !display.isFresh;
  });
}
