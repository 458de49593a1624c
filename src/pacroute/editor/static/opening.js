// Opening a game or its zones, by picker or drop. A file that fails may be tried with options.
import { byId, element, pageData } from "player/dom.js";
import { formatOption } from "editor/downloads.js";
import { KEPT_GROUND } from "editor/ground.js";
import { withWholeFlags } from "editor/messages.js";
import { askWithFile, filledIn } from "editor/server.js";
import { isEmpty } from "editor/store.js";

const COLUMN_PREFIX = "column:";

export function runOpening({ store, player, messages }) {
  const dialog = byId("reading");
  const form = dialog.querySelector("form");
  let doubtfulFile = null;

  /** The field of the first flag that a message names, if this form has one. */
  const fieldFor = ({ text }) =>
    (text.match(/--[a-z-]+/g) ?? [])
      .map((flag) => form.querySelector(`[data-flag="${flag}"]`))
      .find(Boolean);

  function askForOptions(file, problems) {
    doubtfulFile = file;
    const items = problems.map(({ text }) => element("li", {}, ...withWholeFlags(text)));
    byId("reading-errors").replaceChildren(...items);
    if (!dialog.open) dialog.showModal();
    const field = problems.map(fieldFor).find(Boolean);
    form.querySelector("details").open ||= byId("columns").contains(field ?? null);
    field?.focus();
  }

  async function open(file, options, { isRetry }) {
    const answer = await askWithFile("open", file, (upload) => ({ ...upload, options }));
    if (!answer.game) {
      const isWorthAsking = isRetry || answer.errors.some(fieldFor);
      return isWorthAsking ? askForOptions(file, answer.errors) : messages.show(answer);
    }
    const remedy = { label: "Reading options", take: () => askForOptions(file, answer.warnings) };
    for (const warning of answer.warnings.filter(fieldFor)) warning.remedy = remedy;
    return store.inTurn(() => {
      const isAtRisk = store.isUnsaved && !isEmpty(store.game);
      if (
        isAtRisk &&
        !confirm(`${store.file} has unsaved changes. Discard them and open ${file.name}?`)
      )
        return;
      store.load(file.name, answer.game);
      answer.warnings.push(...KEPT_GROUND);
      messages.show(answer);
    });
  }

  function openAfresh(file) {
    form.reset();
    open(file, {}, { isRetry: false });
  }

  async function importZones(file) {
    const answer = await askWithFile("zones", file, (upload) => upload);
    messages.show(answer);
    if (!answer.zones?.length) return;
    await store.inTurn(() => store.add("zone", answer.zones));
    player.fit();
  }

  form.elements.format.append(...pageData.formats.game.map(formatOption));
  const columnField = (role) =>
    element("label", {}, role, element("input", { name: COLUMN_PREFIX + role }));
  byId("columns").append(...pageData.roles.map(columnField));
  form.elements[`${COLUMN_PREFIX}lat`].dataset.flag = "--columns";
  form.addEventListener(
    "submit",
    ({ submitter }) => submitter.value && open(doubtfulFile, optionsIn(form), { isRetry: true }),
  );

  connectPicker("open", "game-file", openAfresh);
  connectPicker("import-zones", "zones-file", importZones);
  acceptDrops(openAfresh);
}

function optionsIn(form) {
  const options = { columns: {} };
  for (const [name, text] of Object.entries(filledIn(form))) {
    if (name.startsWith(COLUMN_PREFIX)) options.columns[name.slice(COLUMN_PREFIX.length)] = text;
    else options[name] = text;
  }
  return options;
}

function connectPicker(buttonId, inputId, take) {
  const input = byId(inputId);
  byId(buttonId).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const [file] = input.files;
    input.value = ""; // or the same file, mended, could not be chosen again
    if (file) take(file);
  });
}

function acceptDrops(take) {
  const isForUs = ({ dataTransfer, target }) =>
    dataTransfer.types.includes("Files") && target.type !== "file";
  const glow = (isOn) => document.body.classList.toggle("dropping", isOn);
  addEventListener("dragover", (event) => {
    if (!isForUs(event)) return;
    event.preventDefault();
    glow(true);
  });
  addEventListener("dragleave", () => glow(false));
  addEventListener("drop", (event) => {
    glow(false);
    if (!isForUs(event)) return;
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  });
}
