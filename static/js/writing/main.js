// The editor of a draft. Without these it is a form with a Save button.
import "../markdown.js";
import "./images.js";
import "./words.js";
import { format } from "../marks.js";
import { toast, words } from "../toast.js";
import { offerWaysForward, recover, showConflict } from "./conflicts.js";
import { backToWriting } from "./preview.js";
import { Saver } from "./saving.js";
import { body, form, part, read, show, title } from "./screen.js";

const [state, problem] = [part("state"), part("problem")];
const saver = new Saver(form.dataset.jsWriting, JSON.parse(document.getElementById("saved").textContent), { read, onChange });

function onChange({ isSending } = {}) {
  const { error, theirs, isSaved, isKept } = saver;
  const isRefused = error?.status < 500 && !isSaved;
  let name = isSending ? "saving" : "unsaved";
  if (theirs || isRefused) name = "stopped";
  else if (isSaved) name = "saved";
  else if (error) name = isKept ? "offline" : "unkept";
  if (state.dataset.jsState !== name) state.textContent = state.dataset[(state.dataset.jsState = name)];
  const reason = isRefused ? (error.status === 401 ? problem.dataset.logIn : error.message) : "";
  if (problem.textContent !== reason) problem.textContent = reason;
  problem.hidden = !reason;
  showConflict(saver);
}

// Markup cannot hold every character that a draft can.
if ([title, body].every((field) => field.value === field.defaultValue) && state.dataset.jsState === "saved") show(saver.saved);

form.addEventListener("input", () => saver.noteTyping());
form.addEventListener("input", () => part("passing")?.remove());
addEventListener("online", () => saver.save());
document.addEventListener("visibilitychange", () => document.hidden && saver.save());
addEventListener("beforeunload", (event) => saver.isSaved || saver.isKept || event.preventDefault());

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const onward = event.submitter?.dataset.jsOnward;
  if (await saver.save()) return onward && location.assign(onward);
  if (saver.error && !saver.error.status) toast(words.offline);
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
  const mark = event.target === body && form.querySelector(`[data-js-key="${CSS.escape(event.key)}"]`);
  if (event.key === "s") saver.save();
  else if (mark) mark.click();
  else return;
  event.preventDefault();
});

offerWaysForward(saver);
recover(saver).then(() => saver.noteTyping());
if (!title.value && !body.value) title.focus();
