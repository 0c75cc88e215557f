// Asks for the rest of a metered article, and says how many more are free.
import { callApi } from "../api.js";
import { announceInserted } from "../fragments.js";

const wall = document.querySelector("[data-js-rest]");

async function unlock() {
  // Made here, so that tabs which are opened together do not each get a meter of their own.
  if (!/(^|; )meter=/.test(document.cookie)) {
    document.cookie = `meter=${crypto.getRandomValues(new Uint32Array(4)).join("-")}; path=/; samesite=lax`;
  }
  wall.ariaBusy = "true";
  try {
    const { html, notice } = await callApi("GET", wall.dataset.jsRest);
    const [opening, meter] = ["[data-js-text]", "[data-js-meter]"].map((part) => document.querySelector(part));
    const rest = Object.assign(opening.cloneNode(), { innerHTML: html });
    meter.firstChild.textContent = notice;
    meter.hidden = !notice;
    meter.after(rest);
    wall.remove();
    announceInserted(rest.parentNode);
    if (location.hash && !scrollY) document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
  } catch (error) {
    wall.ariaBusy = null;
    if (error.status !== 402) return;
    wall.querySelector("[role=status]").textContent = error.message;
    wall.querySelector("[data-js-plain-link]").remove();
    wall.querySelector("[data-js-subscribe]")?.classList.add("primary");
  }
}

// A page that the browser loads ahead of time has not been read.
if (wall && document.prerendering) document.addEventListener("prerenderingchange", unlock);
else if (wall) unlock();
