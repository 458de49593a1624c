// A form's values by name, out and in. Each name is a setting's.

function valueOf(field) {
  if (["checkbox", "radio"].includes(field.type)) return field.checked && Boolean(field.value);
  if (field.selectedOptions?.[0]?.defaultSelected) return "";
  if (field.type !== "textarea") return field.value.trim();
  const lines = field.value.split("\n").map((line) => line.trim());
  return lines.some(Boolean) && lines.filter(Boolean);
}

/** Without those that are empty, disabled or at their default. A text area gives its lines. */
export const filledIn = (form) =>
  Object.fromEntries(
    [...form.elements]
      .filter(({ name, disabled }) => name && !disabled)
      .map((field) => [field.name, valueOf(field)])
      .filter(([, value]) => value),
  );

/** All that some fields show, for `restore`. */
export const snapshotOf = (fields) =>
  fields.map((field) => ({ field, value: field.value, checked: field.checked }));

/** Those that change are unfolded, and say so as if the user had left them. */
export function restore(snapshot) {
  for (const { field, value, checked } of snapshot) {
    if (field.value === value && field.checked === checked) continue;
    Object.assign(field, { value, checked });
    field.closest("details")?.setAttribute("open", "");
    field.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

/** Show the values that this form has a field for, and unfold what would hide them. */
export function fillIn(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements.namedItem(name);
    if (!field) continue;
    const text = [value ?? []].flat().join("\n");
    if (field.options && ![...field.options].some((option) => option.value === text))
      field.add(new Option(text, text));
    if (field.type === "checkbox") field.checked = value;
    else field.value = text;
    if (value) field.closest("details")?.setAttribute("open", "");
  }
}
