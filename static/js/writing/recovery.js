// Text that an earlier page left unsaved comes back by itself if it can, and is otherwise offered.
import { callApi } from "../api.js";
import { toast, words } from "../toast.js";
import { forget, leftovers } from "./keeping.js";
import { part, show, whileFrozen } from "./screen.js";
import { isSame } from "./texts.js";

const offer = part("leftover");

// Whether the latest version is the one that the record builds on, or the one that its last save made.
const follows = (record, saved) => record.base === saved.version || (record.sent && isSame(record.sent, saved));

// The editor takes up the record's state, and saving then finds out whether there is a conflict.
async function adopt(saver, record) {
  const isCurrent = record.base === saver.saved.version;
  saver.saved = isCurrent ? saver.saved : await callApi("GET", `${saver.address}?version=${record.base}`);
  saver.sent = record.sent;
  forget(record.name); // first, as there may be no room for both
  show(record.text);
  saver.save();
}

export async function recover(saver) {
  const open = (record) => whileFrozen(() => adopt(saver, record)).catch((error) => toast(error.message));
  leftovers().forEach((record) => isSame(record.text, saver.saved) && forget(record.name));
  const own = leftovers().find((record) => record.wasInThisTab || follows(record, saver.saved));
  if (own && saver.isSaved) await open(own);
  offer.hidden = !leftovers().length;

  offer.addEventListener("click", async ({ target: { value } }) => {
    const [record] = leftovers();
    if (record && value === "open" && (await saver.save()) && saver.isSaved) await open(record);
    if (record && value === "discard" && confirm(words.discard)) forget(record.name);
    if (value) offer.hidden = value === "later" || !leftovers().length;
  });
}
