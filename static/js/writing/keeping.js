// What has been typed and not yet saved, kept in this browser. Each page keeps its own, so none overwrites another's.
import { Shelf } from "../shelf.js";

const draft = document.querySelector("[data-js-writing]").dataset.jsWriting;
const kept = new Shelf(`unsaved ${draft}`, { most: Infinity });
const tab = new Shelf("writing", { store: "sessionStorage", most: 20 });
const own = crypto.getRandomValues(new Uint32Array(2)).join("-");
const beforeReload = tab.get(draft);

tab.set(draft, own);

// False if the browser will not keep it.
export const keep = (record) => kept.set(own, { ...record, keptAt: Date.now() });

export const forget = (name = own) => kept.delete(name);

// Those of other pages, the latest first.
export function leftovers() {
  const others = kept.names().filter((name) => name !== own);
  const records = others.map((name) => ({ ...kept.get(name), name, wasInThisTab: name === beforeReload }));
  return records.sort((a, b) => b.wasInThisTab - a.wasInThisTab || b.keptAt - a.keptAt);
}
