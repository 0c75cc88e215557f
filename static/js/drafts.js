// Keeps what is put into a form, past the closing of the tab, until it has been accepted or its writer logs out.
import { Shelf } from "./shelf.js";
import { toast, words } from "./toast.js";

const TEXT = "textarea, input[type=text]";
const drafts = new Shelf("draft", { most: 50 });
const thread = document.querySelector(".post.full")?.id;
const unsent = new Set(); // the forms that have been typed into on this page

export const draftNames = () => drafts.names();

export const wasTypedInThisThread = (name) => drafts.get(name).thread === thread;

export function draftOf(form) {
  const draft = drafts.get(form.dataset.jsDraft);
  return draft && new URLSearchParams(draft.typed);
}

export function keepDraft(form) {
  const name = form.dataset.jsDraft;
  const isHidden = (field) => form.elements[field].type === "hidden";
  const typed = [...new FormData(form)].filter(([field, value]) => typeof value === "string" && !isHidden(field));
  if (!hasContent(form)) return discardDraft(form);
  drafts.set(name, { typed, thread: thread ?? drafts.get(name)?.thread });
  unsent.add(form);
}

export function discardDraft(form) {
  drafts.delete(form.dataset.jsDraft);
  unsent.delete(form);
}

// For a Cancel button. False if the writer would rather keep it.
export function confirmDiscard(form) {
  if (draftOf(form) && !confirm(words.discard)) return false;
  discardDraft(form);
  return true;
}

export function restoreDraft(form) {
  const typed = draftOf(form);
  for (const field of typed ? form.querySelectorAll(`${TEXT}, select, [type=radio], [type=checkbox]`) : []) {
    const values = typed.getAll(field.name);
    // The choice in the draft may no longer be on offer.
    if (field.type === "radio") field.checked ||= values.includes(field.value);
    else if (field.type === "checkbox") field.checked = values.includes(field.value);
    else if (values.length && field.value !== values[0]) {
      if (field.defaultValue) toast(words.restored);
      field.value = values[0];
    }
  }
}

function hasContent(form) {
  return [...form.querySelectorAll(`${TEXT}, [name=media_id]`)].some((field) => field.value);
}

document.addEventListener("input", ({ target }) => target.form?.dataset.jsDraft && keepDraft(target.form));

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("[data-js-draft] [data-js-discard]") && !confirmDiscard(target.closest("form"))) event.preventDefault();
});

addEventListener("logout", () => unsent.clear());

addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.jsDraft || event.submitter?.hasAttribute("formaction") || event.defaultPrevented) return;
  unsent.delete(form);
  // For accepted.js, on the next page.
  const sent = { key: drafts.prefix + form.dataset.jsDraft, from: location.href.split("#")[0] };
  try {
    sessionStorage.setItem("sent", JSON.stringify(sent));
  } catch {}
});

// Another tab may have sent or replaced the draft of the same name.
addEventListener("pagehide", () => {
  unsent.forEach((form) => form.isConnected && keepDraft(form));
  unsent.clear();
});

const restoreAll = () => document.querySelectorAll("[data-js-draft]").forEach(restoreDraft);

restoreAll();
// Again once the browser has put back its own, older copy of the fields.
addEventListener("pageshow", () => setTimeout(restoreAll));
