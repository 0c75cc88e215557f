// Asks for a part of the page again until it comes back changed, as a video's does once it is processed.
import { fetchFragment, onContent } from "./fragments.js";

const watched = new WeakSet();

async function watch(part) {
  if (watched.has(part)) return;
  watched.add(part);
  for (let pause = 1000; part.isConnected; pause = Math.min(pause * 1.3, 15000)) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (document.hidden) continue;
    try {
      const fresh = await fetchFragment(part.dataset.jsRefresh);
      if (!fresh.querySelector("[data-js-refresh]")) part.replaceWith(fresh);
    } catch (error) {
      if (error.status === 404) return;
    }
  }
}

onContent((root) => root.querySelectorAll("[data-js-refresh]").forEach(watch));
