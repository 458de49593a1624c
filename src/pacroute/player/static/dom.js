// Small helpers for the page. Text only ever enters it as text nodes, never as HTML.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

export const pageData = JSON.parse(byId("data").textContent);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The user's text, whose direction of writing then leaves the words around it in their order. */
export const bdi = (text) => element("bdi", {}, text);

export function icon(name) {
  const use = document.createElementNS(SVG, "use");
  use.setAttribute("href", `#icon-${name}`);
  const made = document.createElementNS(SVG, "svg");
  made.ariaHidden = "true";
  made.append(use);
  return made;
}

/** Writing the same text again would still cost a layout. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Whether a key belongs to the field or the dialog that has the focus, and so is no shortcut. */
export function isTyping({ target }) {
  const fields = "input:not([type=range], [type=checkbox], [type=radio]), select, dialog";
  return Boolean(target.closest?.(fields));
}
