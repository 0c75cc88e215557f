// Back would otherwise show the pages of someone who has logged out, from the browser's own copies.
import { Shelf } from "./shelf.js";

const logouts = new Shelf("logout", { most: 1 });

document.addEventListener("click", ({ target }) => target.matches("[data-js-logout]") && logouts.set("at", Date.now()));

addEventListener("pageshow", () => {
  const opened = history.state?.opened ?? Date.now();
  const isOutdated = opened < logouts.get("at");
  history.replaceState({ ...history.state, opened: isOutdated ? Date.now() : opened }, "");
  if (isOutdated) location.reload();
});
