// The editor's two fields.
import { editsBetween } from "./changes.js";
import { asShown } from "./texts.js";

export const form = document.querySelector("[data-js-writing]");
export const { title, body } = form.elements;
export const part = (name) => form.querySelector(`[data-js-${name}]`);

// Half of an emoji cannot be sent.
export const read = () => ({ title: title.value.toWellFormed(), body: body.value.toWellFormed() });

// Edit by edit, so that the cursor keeps its place in the words around it.
export function show(text) {
  if (title.value !== text.title) title.value = text.title;
  for (const { start, end, insert } of editsBetween(body.value, asShown(text.body)).reverse()) body.setRangeText(insert, start, end);
  form.dispatchEvent(new Event("input"));
}

// For a step that reads the text and then replaces it.
export async function whileFrozen(step) {
  if (body.readOnly) return;
  title.readOnly = body.readOnly = true;
  try {
    await step();
  } finally {
    title.readOnly = body.readOnly = false;
  }
}
