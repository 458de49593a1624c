// Calls to the server. Every answer has `errors` and `warnings`, also when no server answers.
import { pageData } from "player/dom.js";
import { KINDS } from "editor/store.js";

const GONE = `The server does not answer. Your work is still here: run pacroute edit --port ${location.port} --no-browser, and try again.`;

export const failure = (text) => ({ errors: [{ text, culprit: null }], warnings: [] });

const senders = new Map();

/** `send` gives the server a file that it knows by `key`, should it have been started anew. */
export const sendAgainIfLost = (key, send) => senders.set(key, send);

/** A wide table names its columns once, and not in every row. */
function packed(game) {
  const numbers = new Map();
  const numberOf = (name) => numbers.get(name) ?? numbers.set(name, numbers.size).size - 1;
  const pack = (piece) => {
    const extra = [];
    for (const [name, cell] of piece.extra) extra.push(numberOf(name), cell);
    return { ...piece, extra };
  };
  const pieces = Object.fromEntries(KINDS.map((kind) => [kind, game[kind].map(pack)]));
  return { ...game, ...pieces, names: [...numbers.keys()] };
}

export function unpacked({ names, ...game }) {
  for (const piece of KINDS.flatMap((kind) => game[kind])) {
    const { extra } = piece;
    piece.extra = [];
    for (let at = 0; at < extra.length; at += 2) piece.extra.push([names[extra[at]], extra[at + 1]]);
  }
  return game;
}

function post(path, request, signal) {
  const whole = request.game ? { ...request, game: packed(request.game) } : request;
  // JSON.stringify would write -0 as 0.
  const body = JSON.stringify(whole, (_, value) => (Object.is(value, -0) ? "-0.0" : value));
  return fetch(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
    signal,
  });
}

async function withKeptFiles(request, attempt) {
  const answer = await attempt();
  if (answer?.errors[0]?.code !== "not-kept") return answer;
  for (const key of Object.values(request.beside).flat()) await senders.get(key)?.();
  return attempt();
}

export const ask = (path, request, signal) =>
  withKeptFiles(request, async () => {
    try {
      const response = await post(path, request, signal);
      return response.ok ? await response.json() : failure(await response.text());
    } catch {
      return failure(GONE);
    }
  });

/** The plan's answer, or null if `signal` cancelled it. Hanging up is what stops the solver. */
export const askToSolve = (request, onProgress, signal) =>
  withKeptFiles(request, () => followSolver(request, onProgress, signal));

async function followSolver(request, onProgress, signal) {
  try {
    const response = await post("solve", request, signal);
    if (!response.ok) return failure(await response.text());
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let [rest, last] = ["", null];
    for (let chunk; !(chunk = await reader.read()).done;) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      if (lines.length) last = JSON.parse(lines.at(-1));
      if (last?.task) onProgress(last);
    }
    return last?.errors ? last : failure(GONE);
  } catch {
    return signal.aborted ? null : failure(GONE);
  }
}

const base64Of = (file) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.replace(/^data:(.*,)?/, ""));
    reader.readAsDataURL(file);
  });

/** Send Files, each as {file, data}, in whatever request `requestWith` builds around their list. */
export async function askWithFiles(path, files, requestWith, signal) {
  const largest_bytes = (pageData.largest_request_bytes * 3) / 4; // Base64 takes a third more
  if (files.reduce((sum, { size }) => sum + size, 0) > largest_bytes) {
    const names = files.map(({ name }) => name).join(", ");
    return failure(
      `${names}: The editor opens up to ${largest_bytes / 1e6} MB at once. Use the command line.`,
    );
  }
  const uploads = [];
  for (const file of files) {
    const data = await base64Of(file);
    if (data === undefined)
      return failure(`${file.name}: This cannot be read. If it has changed, choose it again.`);
    uploads.push({ file: file.name, data });
  }
  return ask(path, requestWith(uploads), signal);
}
