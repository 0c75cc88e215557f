// The ways forward when the screen and the server have each moved on, and for text that an earlier page left unsaved.
import { callApi } from "../api.js";
import { toast } from "../toast.js";
import { asShown, combined } from "./changes.js";
import { forget, leftovers } from "./keeping.js";
import { isSame } from "./saving.js";
import { body, form, part, read, show } from "./screen.js";

const [panel, offer] = [part("conflict"), part("leftover")];

function bothTogether({ saved, theirs }) {
  const mine = read();
  const text = combined(asShown(saved.body), mine.body, asShown(theirs.body));
  return text !== null && { title: mine.title === saved.title ? theirs.title : mine.title, body: text };
}

export function showConflict(saver) {
  panel.hidden = !saver.theirs;
  if (!saver.theirs) return;
  panel.querySelector("[value=combine]").hidden = !bothTogether(saver);
  part("their-changes").search = `?against=${saver.saved.version}&version=${saver.theirs.version}`;
}

const WAYS = {
  mine: (saver) => saver.overrule(),

  combine(saver) {
    show(bothTogether(saver) || read());
    return saver.overrule();
  },

  // This tab's text goes into the history first.
  async theirs(saver) {
    const [mine, other] = [read(), saver.theirs];
    if (!(await saver.overrule()) || !isSame(mine, read())) return;
    show(other);
    await saver.save();
  },

  async fork(saver) {
    const text = read();
    body.readOnly = true;
    const { draftId } = await callApi("POST", form.dataset.drafts, text).finally(() => (body.readOnly = false));
    [saver.saved, saver.theirs] = [saver.theirs, null];
    show(saver.saved);
    location.assign(`${form.dataset.pages}${draftId}/`);
  },
};

export function offerWaysForward(saver) {
  panel.addEventListener("click", async ({ target }) => {
    if (!WAYS[target.value] || !saver.theirs || panel.ariaBusy) return;
    panel.ariaBusy = "true";
    await WAYS[target.value](saver).catch((error) => toast(error.message));
    panel.ariaBusy = null;
    body.focus({ preventScroll: true });
  });
}

// Whether the latest version is the one that the record builds on, or the one that its last save made.
const follows = (record, saved) => record.base === saved.version || (record.sent && isSame(record.sent, saved));

async function adopt(saver, record) {
  if (record.base === saver.saved.version) saver.sent = record.sent;
  else if (!follows(record, saver.saved)) {
    const base = await callApi("GET", `${saver.address}?version=${record.base}`);
    if (!saver.isSaved) return; // they have begun to type, so it is only offered
    [saver.theirs, saver.saved] = [saver.saved, base];
  }
  show(record.text);
  forget(record.name);
  saver.keep();
  saver.save();
}

export async function recover(saver) {
  leftovers().forEach((record) => isSame(record.text, saver.saved) && forget(record.name));
  const own = leftovers().find((record) => record.wasInThisTab || follows(record, saver.saved));
  if (own && saver.isSaved) await adopt(saver, own).catch((error) => toast(error.message));
  offer.hidden = !leftovers().length;

  offer.addEventListener("click", async ({ target }) => {
    const [record] = leftovers();
    if (target.value === "open" && record && (await saver.save())) await adopt(saver, record).catch((error) => toast(error.message));
    if (target.value) offer.hidden = target.value === "later" || !leftovers().length;
  });
}
