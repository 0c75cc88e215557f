// Back returns to the page as it was left: the same posts, loaded comments, folds, votes and scroll position.
// A browser that kept the whole page does this itself; this is for when it loads the page again.
import { Shelf } from "./shelf.js";

const regions = [...document.querySelectorAll("[data-js-place]")];
const places = new Shelf("place", { store: "sessionStorage", most: 6 });
const entry = history.state?.entry ?? String(Math.random());
history.replaceState({ ...history.state, entry }, "");

export const isBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

function markupOf(region) {
  const copy = region.cloneNode(true);
  copy.querySelectorAll("form").forEach((form) => form.remove());
  copy.querySelectorAll("[aria-busy]").forEach((link) => (link.ariaBusy = null));
  return copy.innerHTML;
}

const left = isBack && places.get(entry);
if (left) {
  regions.forEach((region, index) => (region.innerHTML = left.markup[index]));
  document.getElementById(left.chosen)?.focus({ preventScroll: true });
  // After the other scripts, which put reply forms back.
  addEventListener("pageshow", () => scrollTo(0, left.scroll), { once: true });
}

if (regions.length) {
  addEventListener("pagehide", () => {
    places.set(entry, { markup: regions.map(markupOf), scroll: scrollY, chosen: document.activeElement?.id });
  });
}
