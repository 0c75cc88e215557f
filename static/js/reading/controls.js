// Fills the page's slots with this reader's buttons and the latest counts. Without them its plain links stay.
import { announceInserted, fetchFragment } from "../fragments.js";

async function fill() {
  const parts = await fetchFragment(document.querySelector("[data-js-controls]").dataset.jsControls);
  const { theme, nsfw } = parts.querySelector("[data-slot=account]").dataset;
  document.dispatchEvent(new CustomEvent("theme", { detail: theme ?? "" }));
  if (theme) document.querySelector("[data-js-for-visitors]")?.remove();
  if (nsfw === "show") document.querySelector(".cover-up:not(.spoiler)")?.setAttribute("open", "");
  for (const part of [...parts.children]) {
    document.querySelector(`[data-js-slot=${part.dataset.slot}]`).replaceChildren(...part.childNodes);
  }
  announceInserted(document.body);
}

fill().catch(() => {});
