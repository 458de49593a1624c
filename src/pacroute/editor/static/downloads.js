// Handing the server's bytes to the browser as a file.
import { element } from "player/dom.js";

const KEEP_ADDRESS_MS = 60_000;

const TITLES = { geojson: "GeoJSON", stops: "Stops CSV", "stops-xlsx": "Stops XLSX" };

export const formatOption = ({ name }) =>
  element("option", { value: name }, TITLES[name] ?? name.toUpperCase());

/** An answer's `ending` replaces the extension of `file`. */
export function download({ data, ending }, file) {
  const text = atob(data);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  element("a", { href, download: file.replace(/\.[^.]*$/, "") + ending }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_ADDRESS_MS);
}
