// Text that an article's editor left in this browser. It goes once the site has it, or when its writer logs out.
import { callApi } from "./api.js";
import { Shelf } from "./shelf.js";
import { words } from "./toast.js";
import { isSame } from "./writing/texts.js";

const kept = new Shelf("unsaved", { most: Infinity });

async function settle(name) {
  const { draft, text } = kept.get(name);
  // An editor sends its last save as it closes, and so never learns that it arrived.
  const latest = await callApi("GET", draft);
  if (isSame(latest, kept.get(name)?.text ?? text)) kept.delete(name);
  else document.querySelector(`[data-js-unsaved="${draft}"]`)?.removeAttribute("hidden");
}

for (const name of kept.names()) setTimeout(() => settle(name).catch(() => {}), 1000);

document.addEventListener(
  "click",
  (event) => {
    if (!event.target.matches("[data-js-logout]") || !kept.names().length) return;
    if (confirm(words.unsaved)) return kept.names().forEach((name) => kept.delete(name));
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
