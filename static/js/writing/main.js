// The editor of a draft. Without these it is a form with a Save button.
import "../markdown.js";
import "./words.js";
import { format } from "../marks.js";
import { toast } from "../toast.js";
import { offerWaysForward, showConflict } from "./conflicts.js";
import { uploaded, waiting } from "./images.js";
import { backToWriting } from "./preview.js";
import { recover } from "./recovery.js";
import { Saver } from "./saving.js";
import { body, form, part, read, show, title } from "./screen.js";

const [state, problem] = [part("state"), part("problem")];
const saver = new Saver(form.dataset.jsWriting, JSON.parse(document.getElementById("saved").textContent), { read, show, onChange });
const isRefused = () => saver.error?.status < 500 && !saver.isSaved;

function stateNow() {
  if (saver.theirs || isRefused()) return "stopped";
  if (waiting) return "uploading";
  if (saver.isSaved) return "saved";
  if (saver.error?.status) return "failing";
  if (saver.error) return saver.isKept ? "offline" : "unkept";
  return saver.isSending ? "saving" : "unsaved";
}

function onChange() {
  const name = stateNow();
  if (state.dataset.jsState !== name) state.textContent = state.dataset[(state.dataset.jsState = name)];
  const reason = isRefused() ? ({ 401: problem.dataset.logIn, 404: "" }[saver.error.status] ?? saver.error.message) : "";
  if (problem.textContent !== reason) problem.textContent = reason;
  problem.hidden = !reason;
  showConflict(saver);
}

// Markup cannot hold every character that a draft can.
if ([title, body].every((field) => field.value === field.defaultValue) && !("wasSent" in form.dataset)) show(saver.saved);

form.addEventListener("input", () => saver.noteTyping());
form.addEventListener("beforeinput", () => part("passing")?.remove());
addEventListener("online", () => saver.save());
addEventListener("focus", () => saver.refresh());
document.addEventListener("visibilitychange", () => (document.hidden ? saver.save() : saver.refresh()));
addEventListener("beforeunload", (event) => {
  if (waiting || isRefused() || !(saver.isSaved || saver.isKept)) event.preventDefault();
});

// On to the history or to publishing, once all is saved that has been typed by then.
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const onward = new URL(event.submitter.dataset.jsOnward, location);
  do {
    await uploaded();
    if (!(await saver.save())) return toast(saver.error?.message ?? part("conflict").querySelector("strong").textContent);
  } while (waiting || !saver.isSaved);
  if (event.submitter.value === "publish") onward.searchParams.set("version", saver.saved.version);
  location.assign(onward);
});

part("marks").addEventListener("click", ({ target }) => (target.dataset.jsWrap || target.dataset.jsPrefix) && format(body, target.dataset));

title.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  backToWriting();
  body.focus();
});

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
  // In another alphabet, a shortcut goes by where its key is.
  const key = (/^\w$/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
  const mark = event.target === body && form.querySelector(`[data-js-key="${CSS.escape(key)}"]`);
  if (key === "s") saver.save();
  else if (mark) mark.click();
  else return;
  event.preventDefault();
});

offerWaysForward(saver);
recover(saver);
saver.noteTyping();
form.dataset.isLive = "";
if (!title.value && !body.value) title.focus();
