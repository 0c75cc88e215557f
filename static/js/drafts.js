// Keeps what is typed into a form for the life of the tab, until it has been accepted.
const key = (name) => `draft ${document.body.dataset.jsUser} ${name}`;
const fields = (form) => form.querySelectorAll("textarea, input[type=text]");
const SENT = "draft sent";

export function hasDraft(name) {
  return key(name) in sessionStorage;
}

export function discardDraft(form) {
  sessionStorage.removeItem(key(form.dataset.jsDraft));
}

export function restoreDraft(form) {
  const saved = JSON.parse(sessionStorage.getItem(key(form.dataset.jsDraft))) ?? {};
  for (const field of fields(form)) field.value = saved[field.name] ?? field.value;
}

document.addEventListener("input", (event) => {
  const form = event.target.closest("[data-js-draft]");
  if (!form) return;
  const typed = [...fields(form)].map((field) => [field.name, field.value]);
  if (typed.every(([, value]) => !value)) discardDraft(form);
  else sessionStorage.setItem(key(form.dataset.jsDraft), JSON.stringify(Object.fromEntries(typed)));
});

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-js-discard]")) discardDraft(event.target.closest("form"));
});

// A form that leaves the page was accepted if, and only if, the next page came by a redirect.
window.addEventListener("submit", (event) => {
  const name = event.target.dataset.jsDraft;
  if (name && !event.defaultPrevented) sessionStorage.setItem(SENT, key(name));
});
const redirected = performance.getEntriesByType("navigation")[0]?.redirectCount > 0;
if (redirected && SENT in sessionStorage) sessionStorage.removeItem(sessionStorage.getItem(SENT));
sessionStorage.removeItem(SENT);

document.querySelectorAll("[data-js-draft]").forEach(restoreDraft);
