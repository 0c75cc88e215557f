// Marks the comments that were written since this browser last had the thread open.
import { onContent } from "./fragments.js";
import { Shelf } from "./shelf.js";

const tree = document.querySelector("[data-js-tree]");
const written = (comment) => Date.parse(comment.querySelector("time").dateTime);

if (tree) {
  const [visits, thread] = [new Shelf("visit", { most: 500 }), document.querySelector(".post.full").id];
  // Kept with the history entry, so that coming Back to the page shows the same ones as new.
  const isBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const since = (isBack ? history.state?.since : visits.get(thread)) ?? Infinity;
  history.replaceState({ ...history.state, since }, "");

  // By the server's clock, and only once the whole thread has been opened.
  if (!tree.querySelector(".focus")) {
    const latest = Math.max(Date.parse(tree.dataset.asOf), ...[...tree.querySelectorAll(".comment")].map(written));
    visits.set(thread, Math.max(latest, visits.get(thread) ?? 0));
  }

  onContent(() => {
    for (const comment of tree.querySelectorAll(".comment:not(.is-new)")) {
      const author = comment.querySelector(".author");
      if (written(comment) <= since || author.matches(".gone") || author.textContent === document.body.dataset.jsUser) continue;
      comment.classList.add("is-new");
      const mark = Object.assign(document.createElement("span"), { className: "chip teal", textContent: tree.dataset.new });
      comment.firstElementChild.append(mark);
    }
  });
}
