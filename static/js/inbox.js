// Marks a notice as read or unread in place, and keeps the badge in step. Opening or answering one reads it.
import { fetchFragment, signed } from "./fragments.js";
import { isBack } from "./place.js";
import { toast } from "./toast.js";

// The browser's copy is from before the notice that was opened had been read.
if (isBack && document.querySelector(".note")) location.reload();

async function press(button) {
  if (!button || button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    const [fresh, badge] = (await fetchFragment(button.formAction, signed({}), { keepalive: true })).children;
    const hadFocus = button === document.activeElement;
    button.replaceWith(fresh);
    document.querySelector("[data-js-badge]").replaceWith(badge);
    if (hadFocus) fresh.focus({ preventScroll: true });
  } catch (error) {
    button.ariaBusy = null;
    toast(error.message);
  }
}

const read = (part) => press(part.closest(".note")?.querySelector(".to-read"));

document.addEventListener("submit", (event) => {
  if (!event.submitter?.matches("[data-js-mark]")) return;
  event.preventDefault();
  press(event.submitter);
});
document.addEventListener("sent", ({ target }) => read(target));
for (const type of ["click", "auxclick"]) {
  document.addEventListener(type, ({ target, button }) => button < 2 && target.matches("[data-js-opens]") && read(target));
}
