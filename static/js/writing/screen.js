// The editor's two fields.
import { replace } from "../marks.js";
import { editsBetween } from "./changes.js";
import { asShown } from "./texts.js";

export const form = document.querySelector("[data-js-writing]");
export const { title, body } = form.elements;
export const part = (name) => form.querySelector(`[data-js-${name}]`);

// Half of an emoji cannot be sent.
export const read = () => ({ title: title.value.toWellFormed(), body: body.value.toWellFormed() });

let hasUndoHistory = body.value !== body.defaultValue;
body.addEventListener("input", () => (hasUndoHistory = true));

// Edit by edit, so that the cursor keeps its place in the words around it.
export function show(text) {
  if (title.value !== text.title) title.value = text.title;
  const edits = editsBetween(body.value, asShown(text.body)).reverse();
  if (edits.length) form.dispatchEvent(new Event("rewriting"));
  for (const { start, end, insert } of hasUndoHistory ? [] : edits) body.setRangeText(insert, start, end);
  if (hasUndoHistory && edits.length) editUndoably(edits);
  // Typing cannot make every character that a draft can hold.
  if (body.value !== asShown(text.body)) body.value = text.body;
  form.dispatchEvent(new Event("input"));
}

// Any other way leaves the field's undo history pointing at text that has gone, and Undo then doubles words.
function editUndoably(edits) {
  const [focused, top, wasFrozen] = [document.activeElement, scrollY, body.readOnly];
  let selection = [body.selectionStart, body.selectionEnd];
  body.readOnly = false;
  for (const { start, end, insert } of edits) {
    replace(body, start, end, insert);
    selection = selection.map((place) => (place >= end ? place + insert.length - (end - start) : Math.min(place, start)));
  }
  body.readOnly = wasFrozen;
  body.setSelectionRange(...selection);
  focused.focus({ preventScroll: true });
  scrollTo(0, top);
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
