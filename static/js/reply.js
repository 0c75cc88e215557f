import { randomName } from "./api.js";
import { confirmDiscard, discardDraft, draftNames, restoreDraft, wasTypedInThisThread } from "./drafts.js";
import { announceInserted, fetchFragment, onContent } from "./fragments.js";

const template = document.querySelector("[data-js-reply-template]");

function openForm(link) {
  const actions = link.closest(".actions");
  // Every message of a conversation has the same answer.
  const open = document.querySelector(`[data-js-draft="${link.pathname}"]`);
  if (open && open !== actions.nextElementSibling) actions.after(open);
  if (!open) {
    const form = template.content.firstElementChild.cloneNode(true);
    form.action = form.dataset.jsDraft = link.pathname;
    form.append(document.forms.act.elements.csrfmiddlewaretoken.cloneNode());
    actions.after(form);
    restoreDraft(form);
    announceInserted(form);
  }
  return actions.nextElementSibling;
}

// A draft whose comment is not on the page, because it is gone or not loaded yet, gets a link instead.
function reopenDrafts() {
  const notices = [];
  for (const name of draftNames()) {
    if (document.querySelector(`[data-js-draft="${name}"]`)) continue;
    const link = document.querySelector(`[data-js-reply][href="${name}"]`);
    if ((link && openForm(link)) || !wasTypedInThisThread(name)) continue;
    notices.push(template.content.querySelector(".notice").cloneNode(true));
    notices.at(-1).querySelector("a").href = name;
  }
  document.querySelector("[data-js-stray-drafts]")?.replaceChildren(...notices);
}

// The server words the new count, which is in the reader's own totals at once.
async function recount() {
  const link = document.querySelector("[data-js-comment-count]");
  link?.replaceChildren(await fetchFragment(link.dataset.jsCommentCount).catch(() => link.textContent));
}

async function send(form) {
  const [button, error] = [form.querySelector(".primary"), form.querySelector("[data-js-error]")];
  const parent = form.closest(".comment, .note");
  button.disabled = form.elements.body.readOnly = true;
  // The name lasts until an answer comes, so a reply whose answer was lost is not stored again.
  const fields = new FormData(form);
  fields.set("sending", (form.dataset.sending ??= randomName()));
  try {
    const comment = (await fetchFragment(form.action, fields)).firstElementChild;
    delete form.dataset.sending;
    document.getElementById(comment.id)?.remove(); // the live stream can be first
    (parent ?? form.parentElement).querySelector(".replies").prepend(comment);
    document.querySelector("[data-js-empty]")?.remove();
    recount();
    error.textContent = "";
    discardDraft(form);
    form.dispatchEvent(new Event("sent", { bubbles: true }));
    if (parent) form.remove();
    else form.elements.body.value = "";
    comment.tabIndex = -1;
    comment.focus();
    announceInserted(comment);
  } catch (refusal) {
    error.textContent = refusal.message;
  }
  button.disabled = form.elements.body.readOnly = false;
}

if (template) {
  document.addEventListener("click", (event) => {
    if (event.target.matches("[data-js-reply]")) {
      event.preventDefault();
      openForm(event.target).elements.body.focus();
    } else if (event.target.matches("[data-js-cancel]")) {
      const form = event.target.form;
      if (!confirmDiscard(form)) return;
      form.previousElementSibling.querySelector("[data-js-reply]")?.focus();
      form.remove();
    }
  });

  document.addEventListener("submit", (event) => {
    if (!event.target.matches("[data-js-reply-form]") || event.submitter?.hasAttribute("formaction")) return;
    event.preventDefault();
    send(event.target);
  });

  onContent(reopenDrafts);
}
