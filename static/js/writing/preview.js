// Swaps the text for the server's rendering of it, and back.
import { csrfToken } from "../api.js";
import { announceInserted, fetchFragment } from "../fragments.js";
import { toast } from "../toast.js";
import { uploaded } from "./images.js";
import { body, form, part } from "./screen.js";

const [button, pane] = [part("preview"), part("previewed")];

async function toggle() {
  if (pane.hidden) {
    await uploaded();
    const typed = new FormData();
    typed.set("csrfmiddlewaretoken", csrfToken());
    typed.set("body", body.value);
    pane.replaceChildren(await fetchFragment(form.dataset.preview, typed));
  }
  const share = scrollY / document.documentElement.scrollHeight;
  [pane.hidden, body.hidden] = [body.hidden, pane.hidden];
  [button.textContent, button.dataset.other] = [button.dataset.other, button.textContent];
  announceInserted(pane);
  if (!body.hidden) body.focus({ preventScroll: true });
  scrollTo(0, share * document.documentElement.scrollHeight);
}

button.addEventListener("click", async (event) => {
  event.preventDefault();
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  await toggle().catch((error) => toast(error.message));
  button.ariaBusy = null;
});

export function backToWriting() {
  if (body.hidden) toggle();
}

form.addEventListener("rewriting", backToWriting);
