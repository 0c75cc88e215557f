// Text that an article's editor left in this browser. It goes once the site has it.
import { Shelf } from "./shelf.js";
import { hasArrived } from "./writing/arrival.js";

const kept = new Shelf("unsaved", { most: Infinity });

async function settle(name) {
  const record = kept.get(name);
  if (!(await hasArrived(record))) document.querySelector(`[data-js-unsaved="${record.draft}"]`)?.removeAttribute("hidden");
  else if (kept.get(name)?.keptAt === record.keptAt) kept.delete(name);
}

for (const name of kept.names()) setTimeout(() => settle(name).catch(() => {}), 1000);
