// Marks the comments that were written since this browser last had the thread open, or that arrive now.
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
  let stored;

  onContent(() => {
    // By the server's clock, and only once the whole thread has been opened.
    if (!tree.querySelector(".focus")) {
      const times = [...tree.querySelectorAll(".comment")].map(written);
      const latest = times.reduce((a, b) => Math.max(a, b), Math.max(Date.parse(tree.dataset.asOf), last));
      if (latest !== stored) visits.set(thread, { since, latest: (stored = latest) });
    }
    for (const comment of tree.querySelectorAll(".comment:not(.is-new)")) {
      const author = comment.querySelector(".author");
      const isNew = written(comment) > since || comment.matches(".has-arrived");
      if (!isNew || author.matches(".gone") || author.textContent === document.body.dataset.jsUser) continue;
      comment.classList.add("is-new");
      const mark = Object.assign(document.createElement("span"), { className: "chip teal", textContent: tree.dataset.new });
      comment.firstElementChild.append(mark);
    }
  });
}
