// Keeps an open thread up to date: its scores, edits, removals and new comments.
import { Arrivals } from "./arrivals.js";
import { fetchPage, mergePage, mergePost, postIn, textOf } from "./catch-up.js";
import { announceInserted, fragmentOf } from "./fragments.js";
import { redraw, replacePost, showScore, showText } from "./redraw.js";
import { keepingStill } from "./still.js";
import { Stream } from "./stream.js";
import { toast } from "./toast.js";

const MOST_UNPLACED = 1000;

const button = document.querySelector("[data-js-live]");
const tree = document.querySelector("[data-js-tree]");
const parsed = (html) => fragmentOf(200, "text/html", html);

function follow() {
  const arrivals = new Arrivals(tree, button);
  const changes = [];
  // About comments that are not loaded. The copy that loads them may be older than these.
  const unplaced = [];
  let latestPost;

  // A round's events come one by one, and the page is laid out once for them all.
  function soon(change) {
    if (changes.push(change) === 1) setTimeout(apply, 30);
  }

  function apply() {
    keepingStill(tree, () => changes.splice(0).forEach((change) => change()));
    arrivals.settle();
  }

  function change(data) {
    const { thingId, html, parentId, after, isNew } = data;
    const known = arrivals.find(thingId);
    if (known?.matches(".post")) {
      latestPost = null;
      replacePost(known, parsed(html).firstElementChild);
    } else if (known) {
      redraw(known, parsed(html).firstElementChild);
      announceInserted(known);
    } else if (isNew && arrivals.hasPlaceUnder(parentId)) {
      const fresh = parsed(html).firstElementChild;
      fresh.dataset.after = after;
      arrivals.add(fresh, parentId);
    } else if (unplaced.push(data) > MOST_UNPLACED) unplaced.shift();
  }

  // Only the page itself has all that a post of another status shows to this reader. Its copy can lag a little.
  async function changePost(data) {
    latestPost = data;
    const fits = (post) => post.dataset.status === data.status && (data.html === undefined || !data.html === !textOf(post));
    for (let tries = 3; tries && latestPost === data && !fits(postIn(document)); tries--) {
      const page = await fetchPage();
      if (page && latestPost === data && fits(postIn(page))) keepingStill(tree, () => mergePost(page));
    }
    const text = textOf(postIn(document));
    if (latestPost !== data || !data.html || !text) return;
    const fresh = text.cloneNode();
    fresh.append(parsed(data.html));
    keepingStill(tree, () => showText(text, fresh));
    announceInserted(postIn(document));
  }

  async function refresh() {
    stream.stop();
    const page = await fetchPage();
    if (page) {
      unplaced.length = 0;
      soon(() => mergePage(page, tree, arrivals));
      apply();
    }
    stream.start();
  }

  const stream = new Stream(button.dataset.jsLive, arrivals.mark, {
    comment: (data) => soon(() => change({ ...data, isNew: true })),
    edit: (data) => soon(() => change(data)),
    remove: (data) => soon(() => change(data)),
    post: (data) => soon(() => changePost(data)),
    score: (scores) => soon(() => Object.entries(scores).forEach(([id, text]) => showScore(arrivals.find(id), text))),
    count: (words) => soon(() => document.querySelector("[data-js-comment-count]").replaceChildren(parsed(words))),
    reset: refresh,
  });
  stream.onTrouble = () => toast(button.dataset.stopped);
  tree.addEventListener("loaded", () => {
    changes.unshift(() => unplaced.splice(0).forEach(change));
    apply();
  });
  // Before the page's markup is put aside for Back.
  addEventListener("pagehide", apply, { capture: true });
  stream.start();
}

if (button) follow();
