// A button whose answer takes its place, or that of the part around it: saving, hiding, voting in a poll.
import { fetchFragment } from "./fragments.js";
import { toast } from "./toast.js";

document.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (!button?.matches("[data-js-swap]") || "jsVisitor" in event.target.dataset) return;
  event.preventDefault();
  const part = button.closest("[data-js-part]") ?? button;
  if (part.ariaBusy) return;
  part.ariaBusy = "true";
  try {
    const fresh = (await fetchFragment(button.formAction, new FormData(event.target, button))).firstElementChild;
    const hadFocus = part.contains(document.activeElement);
    // In the inbox, several replies can offer to mute one comment.
    for (const twin of document.querySelectorAll(".mute")) {
      if (twin !== button && twin.formAction === button.formAction) twin.replaceWith(fresh.cloneNode(true));
    }
    part.replaceWith(fresh);
    fresh.setAttribute("tabindex", fresh.tabIndex);
    if (hadFocus) fresh.focus({ preventScroll: true });
  } catch (error) {
    part.ariaBusy = null;
    toast(error.message);
  }
});
