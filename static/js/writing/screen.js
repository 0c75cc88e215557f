// The editor's two fields.
import { asShown } from "./changes.js";

export const form = document.querySelector("[data-js-writing]");
export const { title, body } = form.elements;
export const part = (name) => form.querySelector(`[data-js-${name}]`);

// Half of an emoji cannot be sent.
export const read = () => ({ title: title.value.toWellFormed(), body: body.value.toWellFormed() });

export function show(text) {
  if (title.value !== text.title) title.value = text.title;
  if (body.value !== asShown(text.body)) body.value = text.body;
  form.dispatchEvent(new Event("input"));
}
