// Calls to the server. Every answer has `errors` and `warnings`, also when no server answers.
import { pageData } from "player/dom.js";

const GONE = `The server does not answer. Your work is still here: run pacroute edit --port ${location.port} --no-browser, and try again.`;

export const failure = (text) => ({ errors: [{ text, culprit: null }], warnings: [] });

function post(path, request, signal) {
  // JSON.stringify would write -0 as 0.
  const body = JSON.stringify(request, (_, value) => (Object.is(value, -0) ? "-0.0" : value));
  return fetch(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
    signal,
  });
}

export async function ask(path, request) {
  try {
    const response = await post(path, request);
    return response.ok ? await response.json() : failure(await response.text());
  } catch {
    return failure(GONE);
  }
}

/** The plan's answer, or null if `signal` cancelled it. Hanging up is what stops the solver. */
export async function askToSolve(request, onProgress, signal) {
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

/** Send a File under `file` and `data`, in whatever request `requestWith` builds around them. */
export async function askWithFile(path, file, requestWith) {
  const largest_bytes = (pageData.largest_request_bytes * 3) / 4; // Base64 takes a third more
  if (file.size > largest_bytes) {
    return failure(
      `${file.name}: The editor opens files of up to ${largest_bytes / 1e6} MB. Use the command line.`,
    );
  }
  const data = await new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.replace(/^data:(.*,)?/, ""));
    reader.readAsDataURL(file);
  });
  if (data === undefined)
    return failure(`${file.name}: This cannot be read. If it has changed, choose it again.`);
  return ask(path, requestWith({ file: file.name, data }));
}

/** A form's texts by name, without the empty ones. Each name is a setting's. */
export const filledIn = (form) =>
  Object.fromEntries(
    [...new FormData(form)].map(([name, text]) => [name, text.trim()]).filter(([, text]) => text),
  );
