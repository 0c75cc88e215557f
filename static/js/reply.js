import { discardDraft, hasDraft, restoreDraft } from "./drafts.js";
import { announceInserted, fetchFragment, onContent } from "./fragments.js";

const template = document.querySelector("[data-js-reply-template]");

function openForm(link) {
  const actions = link.closest(".actions");
  if (!actions.nextElementSibling.matches("form")) {
    const form = template.content.firstElementChild.cloneNode(true);
    form.action = form.dataset.jsDraft = link.pathname;
    actions.after(form);
    restoreDraft(form);
  }
  return actions.nextElementSibling;
}

async function send(form) {
  const [button, error] = [form.querySelector("button"), form.querySelector("[data-js-error]")];
  const parent = form.closest(".comment");
  button.disabled = true;
  try {
    const comment = (await fetchFragment(form.action, new FormData(form))).firstElementChild;
    (parent ?? form.parentElement).querySelector(".replies").prepend(comment);
    document.querySelector("[data-js-empty]")?.remove();
    error.textContent = "";
    discardDraft(form);
    if (parent) form.remove();
    else form.reset();
    comment.tabIndex = -1;
    comment.focus();
    announceInserted(comment);
  } catch (refusal) {
    error.textContent = refusal.message;
  }
  button.disabled = false;
}

if (template) {
  document.addEventListener("click", (event) => {
    if (event.target.matches("[data-js-reply]")) {
      event.preventDefault();
      openForm(event.target).elements.body.focus();
    } else if (event.target.matches("[data-js-cancel]")) {
      const form = event.target.form;
      form.previousElementSibling.querySelector("[data-js-reply]").focus();
      discardDraft(form);
      form.remove();
    }
  });

  document.addEventListener("submit", (event) => {
    if (!event.target.matches("[data-js-reply-form]")) return;
    event.preventDefault();
    send(event.target);
  });

  onContent((root) => {
    for (const link of root.querySelectorAll("[data-js-reply]")) {
      if (hasDraft(link.pathname)) openForm(link);
    }
  });
}
