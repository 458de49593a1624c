// Go to: the map goes to coordinates that are typed or pasted.
import { byId } from "player/dom.js";
import { parsePlace } from "editor/pieces.js";
import { ask } from "editor/server.js";

export const STREET_ZOOM = 16;

export function runGoTo({ player: { stage }, tools, messages }) {
  const input = byId("place");
  let latest = null;

  /** Plain degrees need no server, so the very next key or click already counts there. */
  async function goTo(text) {
    const own = (latest = {});
    const plain = parsePlace(text);
    const isPlain = plain && Math.abs(plain.lat) <= 90 && Math.abs(plain.lon) <= 180;
    const answer = isPlain ? { place: plain } : await ask("place", { text });
    if (own !== latest) return;
    if (!answer.place) {
      messages.show(answer);
      return;
    }
    messages.dropErrors();
    stage.goTo(answer.place, Math.max(stage.view.zoom, STREET_ZOOM));
    tools.arrive();
    if (input.form.contains(document.activeElement)) byId("map").focus();
  }

  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    goTo(input.value);
  });
  input.addEventListener("keydown", ({ key }) => key === "Escape" && byId("map").focus());
}
