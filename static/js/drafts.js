// Keeps what is typed into a form, past the closing of the tab, until it has been accepted or its writer logs out.
import { Shelf } from "./shelf.js";
import { toast, words } from "./toast.js";

const drafts = new Shelf("draft", { most: 50 });
const sent = new Shelf("sent", { store: "sessionStorage", most: 1 });
const fields = (form) => form.querySelectorAll("textarea, input[type=text]");
const thread = document.querySelector(".post.full")?.id;

// The names of the drafts that were typed in this thread.
export function threadDrafts() {
  return drafts.names().filter((name) => drafts.get(name).thread === thread);
}

export function discardDraft(form) {
  drafts.delete(form.dataset.jsDraft);
}

export function restoreDraft(form) {
  const { typed = {}, kind } = drafts.get(form.dataset.jsDraft) ?? {};
  for (const field of fields(form)) {
    const text = typed[field.name] ?? field.value;
    if (field.defaultValue && text !== field.defaultValue) toast(words.restored);
    field.value = text;
  }
  if (kind) form.elements.kind.value = kind;
}

document.addEventListener("input", (event) => {
  const form = event.target.closest("[data-js-draft]");
  if (!form) return;
  const name = form.dataset.jsDraft;
  const typed = Object.fromEntries([...fields(form)].map((field) => [field.name, field.value]));
  const draft = { typed, kind: form.elements.kind?.value, thread: thread ?? drafts.get(name)?.thread };
  if (Object.values(typed).some(Boolean)) drafts.set(name, draft);
  else discardDraft(form);
});

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-js-draft] [data-js-discard]")) discardDraft(event.target.closest("form"));
  if (event.target.matches("[data-js-logout]")) drafts.names().forEach((name) => drafts.delete(name));
});

// A form that leaves the page was accepted if, and only if, the next page came by a redirect.
window.addEventListener("submit", (event) => {
  const name = event.target.dataset.jsDraft;
  const elsewhere = event.submitter?.hasAttribute("formaction");
  if (name && !elsewhere && !event.defaultPrevented) sent.set(name, true);
});
for (const name of sent.names()) {
  if (performance.getEntriesByType("navigation")[0]?.redirectCount > 0) drafts.delete(name);
  sent.delete(name);
}

document.querySelectorAll("[data-js-draft]").forEach(restoreDraft);
