import { fetchFragment } from "./fragments.js";
import { toast } from "./toast.js";

// Votes are sent one after another, so that the last click is the last word.
let queue = Promise.resolve();
const lastClick = new WeakMap();
const confirmed = new WeakMap();

function show(widget, dir) {
  const score = widget.querySelector(".score");
  // A score such as 12.3k stays as it is until the server has answered.
  const guess = Number(score.textContent) + dir - Number(widget.dataset.jsVotes);
  if (!Number.isNaN(guess)) score.textContent = guess;
  widget.dataset.jsVotes = dir;
  for (const [button, own] of [[widget.querySelector(".up"), 1], [widget.querySelector(".down"), -1]]) {
    button.setAttribute("aria-pressed", dir === own);
    button.value = dir === own ? 0 : own;
  }
}

document.addEventListener("submit", (event) => {
  const button = event.submitter;
  const widget = button?.closest("[data-js-votes]");
  if (!widget || "jsVisitor" in event.target.dataset) return;
  event.preventDefault();
  const body = new FormData(event.target, button);
  const dir = Number(button.value);
  if (!confirmed.has(widget)) confirmed.set(widget, Number(widget.dataset.jsVotes));
  lastClick.set(widget, event);
  widget.votedAt = Date.now();
  show(widget, dir);
  queue = queue.then(async () => {
    try {
      const answer = await fetchFragment(button.formAction, body);
      confirmed.set(widget, dir);
      if (lastClick.get(widget) === event) {
        widget.querySelector(".score").textContent = answer.querySelector(".score").textContent;
      }
    } catch (error) {
      if (lastClick.get(widget) === event) show(widget, confirmed.get(widget));
      toast(error.message);
    }
  });
});
