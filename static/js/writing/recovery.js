// Text that an earlier page left unsaved comes back by itself if it can, and is otherwise offered.
import { callApi } from "../api.js";
import { toast, words } from "../toast.js";
import { hasArrived } from "./arrival.js";
import { forget, leftovers } from "./keeping.js";
import { part, show, whileFrozen } from "./screen.js";
import { isSame } from "./texts.js";

const offer = part("leftover");

// Whether the latest version is the one that the record builds on, or the one that its last save made.
const follows = (record, saved) => record.base === saved.version || (record.sent && isSame(record.sent, saved));

// Unless its own page has written to it since it was read.
const drop = (record) => leftovers().some(({ name, keptAt }) => name === record.name && keptAt === record.keptAt) && forget(record.name);

// The editor takes up the record's state, and saving then finds out whether there is a conflict.
async function adopt(saver, record) {
  // A site that has been restored from a backup can lack the base.
  if (record.base > saver.saved.version) saver.saved = { version: record.base, title: "", body: "" };
  else if (record.base < saver.saved.version) saver.saved = await callApi("GET", `${saver.address}?version=${record.base}`);
  saver.sent = record.sent;
  drop(record); // first, as there may be no room for both
  show(record.text);
  saver.save().then(() => saver.refresh());
}

export async function recover(saver) {
  const open = (record) => whileFrozen(() => adopt(saver, record)).catch((error) => toast(error.message));
  let offered;

  function offerNext() {
    [offered] = leftovers();
    offer.hidden = !offered;
    if (offered) offer.querySelector("time").textContent = new Date(offered.keptAt).toLocaleString(document.documentElement.lang);
  }

  for (const record of leftovers()) {
    const isOlder = record.base + 1 < saver.saved.version;
    if (isSame(record.text, saver.saved) || (isOlder && (await hasArrived(record).catch(() => false)))) drop(record);
  }
  const own = leftovers().find((record) => record.wasInThisTab || follows(record, saver.saved));
  if (own && saver.isSaved) await open(own);
  offerNext();

  offer.addEventListener("click", async ({ target: { value } }) => {
    if (value === "later") return void (offer.hidden = true);
    if (value === "open" && (await saver.save()) && saver.isSaved) await open(offered);
    if (value === "discard" && confirm(words.discard)) drop(offered);
    if (value) offerNext();
  });
}
