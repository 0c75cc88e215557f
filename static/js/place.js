// Back returns to the page as it was left: the same posts, loaded comments, folds, votes and scroll position.
// A browser that kept the whole page does this itself; this is for when it loads the page again.
import { Shelf } from "./shelf.js";

const region = document.querySelector("[data-js-place]");

if (region) {
  const places = new Shelf("place", { store: "sessionStorage", most: 6 });
  const isBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const entry = history.state?.entry ?? String(Math.random());
  history.replaceState({ ...history.state, entry }, "");

  const left = isBack && places.get(entry);
  if (left) {
    region.innerHTML = left.markup;
    // After the other scripts, which put reply forms back.
    queueMicrotask(() => scrollTo(0, left.scroll));
    addEventListener("pageshow", () => scrollTo(0, left.scroll), { once: true });
  }

  addEventListener("pagehide", () => {
    const copy = region.cloneNode(true);
    copy.querySelectorAll("form").forEach((form) => form.remove());
    copy.querySelectorAll("[aria-busy]").forEach((link) => (link.ariaBusy = null));
    places.set(entry, { markup: copy.innerHTML, scroll: scrollY });
  });
}
