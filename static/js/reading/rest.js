// Asks for the rest of a metered article, and says how many more are free.
import { callApi, randomName } from "../api.js";
import { announceInserted } from "../fragments.js";
import { Shelf } from "../shelf.js";

const wall = document.querySelector("[data-js-rest]");
const cover = document.querySelector(".cover-up");
// The browser tries to restore the reader's place while the page is still too short for it.
const places = new Shelf("reading", { store: "sessionStorage", most: 20 });

// The opening can end inside a block, whose two halves are then made one again.
function join(opening, rest, depth) {
  if (!depth) return;
  const [last, first] = [opening.lastElementChild, rest.firstElementChild];
  join(last, first, depth - 1);
  last.append(...first.childNodes);
  first.remove();
}

function returnToPlace() {
  const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  if (isReturn && places.get(location.pathname)) scrollTo(0, places.get(location.pathname));
  else if (location.hash && !scrollY) document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
  addEventListener("pagehide", () => places.set(location.pathname, scrollY));
}

async function unlock() {
  // Made here, so that tabs which are opened together do not each get a meter of their own.
  if (!/(^|; )meter=/.test(document.cookie)) document.cookie = `meter=${randomName()}; path=/; samesite=lax`;
  wall.ariaBusy = "true";
  try {
    const { html, reopened, notice } = await callApi("GET", wall.dataset.jsRest);
    const [opening, meter] = ["[data-js-text]", "[data-js-meter]"].map((part) => document.querySelector(part));
    const rest = Object.assign(opening.cloneNode(), { innerHTML: html });
    join(opening, rest, reopened);
    meter.firstChild.textContent = notice;
    meter.hidden = !notice;
    meter.after(rest);
    wall.remove();
    announceInserted(rest.parentNode);
    returnToPlace();
  } catch (error) {
    wall.ariaBusy = null;
    if (error.status !== 402) return;
    wall.querySelector("[role=status]").textContent = error.message;
    wall.querySelector("[data-js-plain-link]").remove();
    wall.querySelector("[data-js-subscribe]")?.classList.add("primary");
  }
}

// An article has not been read while it is covered, or while the browser is only loading it ahead of time.
if (wall) {
  const once = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));
  const waits = [document.prerendering && once(document, "prerenderingchange"), cover && !cover.open && once(cover, "toggle")];
  Promise.all(waits).then(unlock);
}
