// Opening a game and what goes with it, by picker or drop. The server tells which file is what.
import { byId } from "player/dom.js";
import { whileBusy } from "editor/busy.js";
import { KIND_OF_ROLE } from "editor/ground.js";
import { ReadingDialog, readingIn } from "editor/reading.js";
import { askWithFiles, sendAgainIfLost, unpacked } from "editor/server.js";
import { isEmpty } from "editor/store.js";
import { UnsavedWork } from "editor/unsaved.js";

const PICKERS = {
  open: null,
  "open-streets": "streets",
  "open-team": "team",
  "import-zones": "zones",
  "open-bounds": "within",
};
const HAS_PIECES = { pacmans: 0, has_pieces: true };

export function runOpening(parts) {
  const { store, player, messages, settings, background, reordering } = parts;
  const work = new UnsavedWork(parts);
  const dialog = new ReadingDialog((attempt) => open({ ...attempt, isRetry: true }));
  /** The attempts that are under way, oldest first, each as {stop, done}. */
  const pending = new Set();
  let readAgain;

  function open(attempt) {
    const [earlier, stop] = [[...pending], new AbortController()];
    const names = attempt.files.map(({ name }) => name).join(", ");
    const done = whileBusy(`Opening ${names}`, () => read(attempt, earlier, stop.signal));
    const own = { stop, done: done.finally(() => pending.delete(own)) };
    pending.add(own);
  }

  /** A game overtakes all that was opened before it, and anything else waits for that. */
  async function read(attempt, earlier, signal) {
    const { files, role, typed, isDropped } = attempt;
    const { game, file } = store;
    const has_pieces = Boolean(game.pacman.length || game.fruit.length || earlier.length);
    const present = { file, pacmans: game.pacman.length, has_pieces, is_dropped: isDropped };
    const request = { ...readingIn(typed), ...settings.forSolving(), role, open: present };
    const around = (uploads) => ({ ...request, files: uploads, packed: true });
    const answer = await askWithFiles("open", files, around, signal);
    if (signal.aborted) return;
    if (answer.game) for (const { stop } of earlier) stop.abort();
    else if (earlier.length) {
      await Promise.all(earlier.map(({ done }) => done));
      if (answer.beside) return read(attempt, [], signal);
    }
    if (!answer.beside) return explain(attempt, answer);
    return store.inTurn(() => signal.aborted || take(attempt, answer));
  }

  function explain(attempt, answer) {
    if (attempt.isRetry || answer.errors.some((error) => dialog.fieldFor(error)))
      dialog.show(attempt, answer.errors);
    else messages.show(answer);
  }

  function take(attempt, answer) {
    const isAtRisk = (answer.game && work.isGameAtRisk) || (answer.settings && settings.isUnsaved);
    const name = answer.file ?? attempt.files[0].name;
    if (isAtRisk && !confirm(`${store.file} has unsaved changes. Discard them and open ${name}?`))
      return undefined;
    const kept = answer.game && !answer.settings ? settings.files : [];
    if (answer.settings) settings.replaceAll(answer.settings);
    if (answer.background) background.adopt(answer);
    if (answer.game) store.load(answer.file, unpacked(answer.game));
    for (const addition of answer.beside) answer.warnings.push(...add(addition, attempt));
    if (answer.game) store.markOpened();
    if (answer.settings) settings.markSaved(settings.state);
    for (const { name } of kept.filter((file) => settings.files.includes(file)))
      answer.warnings.push({ text: `This game too is solved with ${name}, until you remove it.` });

    const showDialog = (problems) => dialog.show(attempt, problems, answer.game?.extra_columns);
    const remedy = { label: "Reading options", take: () => showDialog(answer.warnings) };
    for (const warning of answer.warnings) if (dialog.fieldFor(warning)) warning.remedy = remedy;
    if (answer.game) readAgain = () => showDialog([]);
    byId("read-again").hidden = !readAgain;
    messages.show(answer);
    return answer.stops && reordering.follow(answer.stops, answer.warnings);
  }

  /** Returns what to warn of. */
  function add({ pieces, extent, ...file }, attempt) {
    if (pieces) return addPieces(KIND_OF_ROLE[file.role], pieces, file.name);
    const stays = ({ role, key }) => role !== file.role || (role === "zones" && key !== file.key);
    settings.setFiles([...settings.files.filter(stays), file]);
    const request = { ...readingIn(attempt.typed), role: attempt.role, open: HAS_PIECES };
    sendAgainIfLost(file.key, () =>
      askWithFiles("open", attempt.files, (files) => ({ ...request, files })),
    );
    if (isEmpty(store.game)) player.stage.fit(...extent);
    if (file.role === "streets") byId("street-settings").closest("details").open = true;
    return [];
  }

  function addPieces(kind, pieces, name) {
    const present = new Set(store.game[kind].flatMap(identities));
    const fresh = pieces.filter((piece) => !identities(piece).some((each) => present.has(each)));
    const ids = new Set(kind === "pacman" ? store.game.pacman.map(({ id }) => id) : []);
    const clash = fresh.find(({ id }) => ids.has(id));
    if (fresh.length) {
      store.add(kind, fresh);
      store.select(null);
      player.fit();
    }
    const known = pieces.length - fresh.length;
    return [
      known && `${name}: The game has ${known} of its ${pieces.length} already. None is added twice.`,
      clash && `${name}: The id '${clash.id}' is in use, so the new Pacman is numbered.`,
    ].flatMap((text) => (text ? [{ text }] : []));
  }

  for (const [id, role] of Object.entries(PICKERS)) {
    const input = byId(role ? `${role}-file` : "game-file");
    connectPicker(byId(id), input, (files) => open({ files, role, typed: {} }));
  }
  acceptDrops((files) => open({ files, typed: {}, isDropped: true }));
  byId("read-again").addEventListener("click", () => readAgain());
}

/** A zone is the same by any name. Pacmans may share a depot, and be numbered only as they come. */
function identities({ rings, id, origin, lat, lon }) {
  const corners = rings?.map((ring) => ring.map((at) => [at.lat, at.lon].join()).sort());
  const names = /^\d+$/.test(id) && origin ? [id, origin] : [id];
  return corners ? [corners.join()] : names.map((name) => [name, lat, lon].join());
}

function connectPicker(button, input, take) {
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = ""; // or the same file, mended, could not be chosen again
    if (files.length) take(files);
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
    if (event.dataTransfer.files.length) take([...event.dataTransfer.files]);
  });
}
