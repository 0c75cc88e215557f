// The ways forward when the screen and the server have each moved on.
import { callApi, randomName } from "../api.js";
import { toast } from "../toast.js";
import { combined } from "./combining.js";
import { body, form, part, read, show, whileFrozen } from "./screen.js";
import { asShown, isSame } from "./texts.js";

const [panel, gone] = [part("conflict"), part("gone")];
let forked = null; // a repeat of the same text makes no second draft
let timer;

function bothTogether({ saved, theirs }) {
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

async function overrule(saver, text) {
  const isDone = await saver.overrule(text);
  if (!isDone) toast(panel.dataset.again);
  return isDone;
}

const WAYS = {
  mine: (saver) => overrule(saver, read()),

  combine: (saver) => bothTogether(saver) && overrule(saver, bothTogether(saver)),

  // This tab's text goes into the history first.
  async theirs(saver) {
    const other = saver.theirs;
    if (!(await overrule(saver, read()))) return;
    show(other);
    saver.save();
  },

  async fork(saver) {
    const text = read();
    if (!forked || !isSame(forked, text)) forked = { ...text, key: randomName() };
    const { draftId } = await callApi("POST", form.dataset.drafts, text, { key: forked.key });
    [saver.saved, saver.theirs, saver.sent] = [{ ...saver.saved, ...text }, null, null];
    saver.noteTyping();
    location.replace(`${form.dataset.pages}${draftId}/`);
  },
};

export function offerWaysForward(saver) {
  async function choose({ target }) {
    if (!WAYS[target.value]) return;
    await whileFrozen(async () => WAYS[target.value](saver)).catch((error) => toast(error.message));
    body.focus({ preventScroll: true });
  }
  for (const choices of [panel, gone]) choices.addEventListener("click", choose);
}
