// The ways forward when the screen and the server have each moved on.
import { callApi, randomName } from "../api.js";
import { toast } from "../toast.js";
import { combined } from "./combining.js";
import { uploaded } from "./images.js";
import { body, form, part, read, whileFrozen } from "./screen.js";
import { asShown, isSame } from "./texts.js";

const [panel, gone] = [part("conflict"), part("gone")];
let forked = null; // a repeat of the same text makes no second draft
let timer;

function bothTogether({ saved, theirs }) {
  if (theirs.version < saved.version) return false; // they have no common ancestor
  const mine = read();
  const text = combined(asShown(saved.body), mine.body, asShown(theirs.body));
  return text !== null && { title: isSame({ ...saved, title: mine.title }, saved) ? theirs.title : mine.title, body: text };
}

export function showConflict(saver) {
  const offerCombining = () => saver.theirs && (panel.querySelector("[value=combine]").hidden = !bothTogether(saver));
  clearTimeout(timer);
  if (panel.hidden) offerCombining();
  else timer = setTimeout(offerCombining, 300);
  panel.hidden = !saver.theirs;
  gone.hidden = saver.error?.status !== 404;
  if (saver.theirs) part("their-changes").search = `?against=${saver.saved.version}&version=${saver.theirs.version}`;
}

// The new draft's address.
async function fork() {
  const text = read();
  if (!forked || !isSame(forked, text)) forked = { ...text, key: randomName() };
  const { draftId } = await callApi("POST", form.dataset.drafts, text, { key: forked.key });
  return `${form.dataset.pages}${draftId}/`;
}

// Each gives false if another save has overtaken it.
const WAYS = {
  mine: (saver) => saver.overrule(read()),

  combine: (saver) => !bothTogether(saver) || saver.overrule(bothTogether(saver)),

  async theirs(saver) {
    await fork();
    toast(panel.dataset.forked);
    return saver.giveWay();
  },

  // The draft is gone, so this page has nothing more to save or to keep.
  async fork(saver) {
    const address = await fork();
    [saver.saved, saver.theirs, saver.sent] = [{ ...saver.saved, ...read() }, null, null];
    saver.noteTyping();
    location.replace(address);
    return true;
  },
};

export function offerWaysForward(saver) {
  async function choose({ target }) {
    if (!WAYS[target.value]) return;
    await whileFrozen(async () => {
      await uploaded();
      if (!(await WAYS[target.value](saver))) toast(panel.dataset.again);
    }).catch((error) => toast(error.message));
    body.focus({ preventScroll: true });
  }
  for (const choices of [panel, gone]) choices.addEventListener("click", choose);
}
