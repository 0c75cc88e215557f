// When the stream cannot say what has changed, the page is fetched again and compared.
import { announceInserted } from "./fragments.js";
import { blank, own, redraw, replacePost, showScore, showText } from "./redraw.js";

export const postIn = (page) => page.querySelector(".post.full");
export const textOf = (post) => own(post, ".post-content > .md");
const writtenAt = (comment) => comment.querySelector("time").dateTime;
const parentOf = (comment) => comment.dataset.parent ?? comment.parentElement?.closest(".comment")?.id;

// After a random wait, since a whole crowd may be doing the same. Null if it cannot be had.
export async function fetchPage() {
  await new Promise((resolve) => setTimeout(resolve, 500 + Math.random() * 3000));
  const response = await fetch(location.href).catch(() => null);
  const page = response?.ok && new DOMParser().parseFromString(await response.text().catch(() => ""), "text/html");
  return page && page.querySelector("[data-js-waiting]") ? page : null;
}

export function mergePost(page) {
  const [post, fresh] = [document, page].map(postIn);
  showScore(post, fresh.querySelector(".score").textContent);
  post.querySelector(".talk").textContent = fresh.querySelector(".talk").textContent;
  if (post.dataset.status !== fresh.dataset.status || !textOf(post) !== !textOf(fresh)) replacePost(post, fresh);
  else if (textOf(post)) showText(textOf(post), textOf(fresh));
  announceInserted(postIn(document));
}

export function mergePage(page, tree, arrivals) {
  const freshTree = page.querySelector("[data-js-tree]");
  const isWhole = !freshTree.querySelector(".more");
  const [count, freshCount] = [document, page].map((root) => postIn(root).querySelector(".talk").textContent);
  const areAllKnown = dropGone(page, tree, arrivals);
  if (!isWhole && (count !== freshCount || !areAllKnown)) arrivals.offerReload();
  mergePost(page);
  for (const comment of freshTree.querySelectorAll(".comment")) {
    const [known, fresh] = [arrivals.find(comment.id), comment.cloneNode(true)];
    own(fresh, ".replies").replaceChildren();
    if (known) {
      const score = fresh.querySelector(".score")?.textContent;
      redraw(known, fresh);
      if (score) showScore(known, score);
    } else if (isWhole || writtenAt(fresh) >= tree.dataset.asOf) arrivals.add(fresh, parentOf(comment));
  }
  arrivals.mark.dataset.position = freshTree.querySelector("[data-js-waiting]").dataset.position;
  announceInserted(tree);
}

// False if some are neither in the fresh page nor sure to be gone, because they may lie behind its links.
function dropGone(page, tree, arrivals) {
  const freshTree = page.querySelector("[data-js-tree]");
  const gone = new Map();
  let areAllKnown = true;
  for (const comment of [tree, arrivals.waiting].flatMap((root) => [...root.querySelectorAll(".comment")])) {
    // The copy may be older than the reader's own latest reply.
    const isOwn = comment.querySelector(".author").textContent === document.body.dataset.jsUser;
    if (page.getElementById(comment.id) || (isOwn && writtenAt(comment) >= freshTree.dataset.asOf)) continue;
    const parentId = parentOf(comment);
    const siblings = parentId ? page.getElementById(parentId)?.querySelector(".replies") : freshTree;
    if (gone.has(parentId) || (siblings && !own(siblings, ".more"))) gone.set(comment.id, comment);
    else areAllKnown = false;
  }
  for (const comment of [...gone.values()].reverse()) {
    if (comment.querySelector("form, .comment")) blank(comment, arrivals.words.gone);
    else comment.remove();
  }
  return areAllKnown;
}
