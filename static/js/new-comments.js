// Marks the comments that were written since this browser last had the thread open.
import { onContent } from "./fragments.js";
import { isBack } from "./place.js";
import { Shelf } from "./shelf.js";

const tree = document.querySelector("[data-js-tree]");
const written = (comment) => Date.parse(comment.querySelector("time").dateTime);

if (tree) {
  const [visits, thread] = [new Shelf("visit", { most: 500 }), document.querySelector(".post.full").id];
  // Coming Back, or sorting it another way, is the same visit.
  const { since: before = null, latest: last = null } = visits.get(thread) ?? {};
  const isOnward = history.state.since === undefined && document.referrer.includes(`/comments/${thread.slice(3)}/`);
  const since = (isBack ? history.state.since : isOnward ? before : last) ?? Number.MAX_SAFE_INTEGER;
  history.replaceState({ ...history.state, since }, "");

  // By the server's clock, and only once the whole thread has been opened.
  if (!tree.querySelector(".focus")) {
    const latest = Math.max(Date.parse(tree.dataset.asOf), ...[...tree.querySelectorAll(".comment")].map(written));
    visits.set(thread, { since, latest: Math.max(latest, last) });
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
