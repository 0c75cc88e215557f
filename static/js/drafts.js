// Keeps what is typed into a form for the life of the tab, until it has been accepted.
import { toast } from "./toast.js";

const key = (name) => `draft ${document.body.dataset.jsUser} ${name}`;
const fields = (form) => form.querySelectorAll("textarea, input[type=text]");
const load = (name) => JSON.parse(sessionStorage.getItem(key(name)));
const thread = document.querySelector(".post.full")?.id;
const SENT = "sent draft";

// The names of the drafts that were typed in this thread.
export function threadDrafts() {
  const own = Object.keys(sessionStorage).filter((stored) => stored.startsWith(key("")));
  return own.map((stored) => stored.slice(key("").length)).filter((name) => load(name).thread === thread);
}

export function discardDraft(form) {
  sessionStorage.removeItem(key(form.dataset.jsDraft));
}

export function restoreDraft(form) {
  const typed = load(form.dataset.jsDraft)?.typed ?? {};
  for (const field of fields(form)) {
    const text = typed[field.name] ?? field.value;
    if (field.defaultValue && text !== field.defaultValue) toast("These are your unsaved changes. Cancel discards them.");
    field.value = text;
  }
}

document.addEventListener("input", (event) => {
  const form = event.target.closest("[data-js-draft]");
  if (!form) return;
  const typed = Object.fromEntries([...fields(form)].map((field) => [field.name, field.value]));
  const draft = { typed, thread: thread ?? load(form.dataset.jsDraft)?.thread };
  if (Object.values(typed).some(Boolean)) sessionStorage.setItem(key(form.dataset.jsDraft), JSON.stringify(draft));
  else discardDraft(form);
});

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-js-discard]")) discardDraft(event.target.closest("form"));
});

// A form that leaves the page was accepted if, and only if, the next page came by a redirect.
window.addEventListener("submit", (event) => {
  const name = event.target.dataset.jsDraft;
  const elsewhere = event.submitter?.hasAttribute("formaction");
  if (name && !elsewhere && !event.defaultPrevented) sessionStorage.setItem(SENT, key(name));
});
const redirected = performance.getEntriesByType("navigation")[0]?.redirectCount > 0;
if (redirected && SENT in sessionStorage) sessionStorage.removeItem(sessionStorage.getItem(SENT));
sessionStorage.removeItem(SENT);

document.querySelectorAll("[data-js-draft]").forEach(restoreDraft);
