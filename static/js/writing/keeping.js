// What has been typed and not yet saved, kept in this browser. Each page keeps its own, so none overwrites another's.
import { randomName } from "../api.js";
import { Shelf } from "../shelf.js";

const draft = document.querySelector("[data-js-writing]").dataset.jsWriting;
const kept = new Shelf("unsaved", { most: Infinity });
const tab = new Shelf("writing", { store: "sessionStorage", most: 20 });
const own = `${draft} ${randomName()}`;
const beforeReload = tab.get(draft);

tab.set(draft, own);

// False if the browser will not keep it.
export const keep = (record) => kept.set(own, { ...record, draft, keptAt: Date.now() });

export const forget = (name = own) => kept.delete(name);

// Those of other pages: the one that this tab held before, and then the latest first.
export function leftovers() {
  const others = kept.names().filter((name) => name !== own && name.startsWith(`${draft} `));
  const records = others.map((name) => ({ ...kept.get(name), name, wasInThisTab: name === beforeReload }));
  return records.filter((record) => record.text).sort((a, b) => b.wasInThisTab - a.wasInThisTab || b.keptAt - a.keptAt);
}
