// Keeps an open thread up to date: its scores, edits, removals and new comments.
import { Arrivals } from "./arrivals.js";
import { announceInserted, fragmentOf } from "./fragments.js";
import { keepingStill } from "./still.js";
import { Stream } from "./stream.js";

const OWN_VOTE_TAKES = 3000; // ms to reach the stream; until then, a score there may be from before it

const button = document.querySelector("[data-js-live]");
const tree = document.querySelector("[data-js-tree]");
const own = (item, part) => item.querySelector(`:scope > details > ${part}, :scope > ${part}`);
const parsed = (html) => fragmentOf(200, "text/html", html).firstElementChild;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function showScore(item, text) {
  const widget = item && (own(item, ".votes") ?? own(item, ".actions > .votes"));
  if (!widget) return;
  clearTimeout(widget.timer);
  const wait = (widget.votedAt ?? 0) + OWN_VOTE_TAKES - Date.now();
  if (wait <= 0) widget.querySelector(".score").textContent = text;
  else widget.timer = setTimeout((votedAt) => votedAt === widget.votedAt && showScore(item, text), wait, widget.votedAt);
}

// Only its byline and text change, so the reader's vote, an open editor and the replies stay as they are.
function redraw(comment, fresh) {
  const [text, newText, byline] = [own(comment, ".md"), fresh && own(fresh, ".md"), own(comment, ".byline")];
  if (fresh) byline.replaceChildren(...own(fresh, ".byline").childNodes);
  comment.classList.remove("is-new");
  if (!newText) {
    text?.remove();
    own(comment, ".actions")?.remove();
  } else if (!text) own(comment, "summary").after(newText, own(fresh, ".actions"));
  else if (newText.hasChildNodes()) text.replaceWith(newText);
}

function follow() {
  const arrivals = new Arrivals(tree, button);
  const countLink = () => document.querySelector("[data-js-comment-count]");
  const changes = [];

  // A round's events come one by one, and the page is laid out once for them all.
  function soon(change) {
    if (changes.push(change) === 1) setTimeout(apply, 30);
  }

  function apply() {
    keepingStill(tree, () => changes.splice(0).forEach((change) => change()));
    arrivals.settle();
  }

  function change({ thingId, html, parentId, after }, isNew) {
    const [known, fresh] = [arrivals.find(thingId), parsed(html)];
    if (known?.matches(".post")) known.replaceWith(fresh);
    else if (known) {
      redraw(known, fresh);
      announceInserted(known);
    } else if (isNew) {
      fresh.dataset.after = after;
      arrivals.add(fresh, parentId);
    }
  }

  // What happened meanwhile is not known, so the page is fetched again and compared.
  function merge(page) {
    const freshTree = page.querySelector("[data-js-tree]");
    const isWhole = !freshTree.querySelector(".more");
    const [post, freshPost] = [document, page].map((root) => root.querySelector(".post.full"));
    const [count, freshCount] = [post, freshPost].map((one) => one.querySelector("[data-js-comment-count]").textContent);
    if (!isWhole && count !== freshCount) arrivals.offerReload();
    countLink().textContent = freshCount;
    showScore(post, freshPost.querySelector(".score").textContent);
    if (!own(freshPost, ".actions > .save") && own(post, ".actions > .save")) post.replaceWith(freshPost);

    const gone = [tree, arrivals.waiting].flatMap((root) => [...root.querySelectorAll(".comment")]).filter((one) => isWhole && !page.getElementById(one.id));
    for (const comment of gone.reverse()) {
      // The copy may be older than the reader's own latest reply.
      if (comment.querySelector("time").dateTime >= freshTree.dataset.asOf) continue;
      if (comment.querySelector("form, .comment")) redraw(comment, null);
      else comment.remove();
    }
    for (const comment of freshTree.querySelectorAll(".comment")) {
      const [known, parentId] = [arrivals.find(comment.id), comment.parentElement.closest(".comment")?.id];
      const fresh = comment.cloneNode(true);
      own(fresh, ".replies").replaceChildren();
      if (known) {
        if (own(fresh, ".actions")) showScore(known, fresh.querySelector(".score").textContent);
        redraw(known, fresh);
      } else if (isWhole || fresh.querySelector("time").dateTime >= tree.dataset.asOf) arrivals.add(fresh, parentId);
    }
    arrivals.mark.dataset.position = freshTree.querySelector("[data-js-waiting]").dataset.position;
    announceInserted(tree);
  }

  async function refresh() {
    stream.stop();
    await pause(500 + Math.random() * 3000);
    const response = await fetch(location.href).catch(() => null);
    const page = response?.ok && new DOMParser().parseFromString(await response.text().catch(() => ""), "text/html");
    if (page && page.querySelector("[data-js-waiting]")) {
      soon(() => merge(page));
      apply();
    }
    stream.start();
  }

  const stream = new Stream(button.dataset.jsLive, arrivals.mark, {
    comment: (data) => soon(() => change(data, true)),
    edit: (data) => soon(() => change(data)),
    remove: (data) => soon(() => change(data)),
    score: (scores) => soon(() => Object.entries(scores).forEach(([id, text]) => showScore(arrivals.find(id), text))),
    count: (words) => soon(() => countLink().replaceChildren(fragmentOf(200, "text/html", words))),
    reset: refresh,
  });
  // Before the page's markup is put aside for Back.
  addEventListener("pagehide", apply, { capture: true });
  stream.start();
}

if (button) follow();
