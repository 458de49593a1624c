// The sign that slow work is going on.
import { byId } from "player/dom.js";

const tasks = new Set();

function show() {
  byId("busy").hidden = !tasks.size;
  byId("busy-text").textContent = [...tasks].at(-1)?.text ?? "";
}

/** What `work` gives. Meanwhile the page says `text`. */
export async function whileBusy(text, work) {
  const task = { text: `${text}…` };
  tasks.add(task);
  show();
  try {
    return await work();
  } finally {
    tasks.delete(task);
    show();
  }
}

/** Make a button do slow work, one at a time, so that a double click does it once. */
export function onSlowClick(id, text, work) {
  const button = byId(id);
  button.addEventListener("click", async ({ detail }) => {
    if (button.ariaBusy || detail > 1) return;
    button.ariaBusy = "true";
    await whileBusy(text, work).finally(() => (button.ariaBusy = null));
  });
}
