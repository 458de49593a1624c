// Handing the server's bytes to the browser as a file.
import { element } from "player/dom.js";

const KEEP_ADDRESS_MS = 60_000;

export const formatOption = ({ name }) =>
  element("option", { value: name }, name === "geojson" ? "GeoJSON" : name.toUpperCase());

/** `extension` replaces that of `file`. */
export function download(base64, file, extension) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  element("a", { href, download: `${file.replace(/\.[^.]*$/, "")}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_ADDRESS_MS);
}
