// Brings one comment or post up to date, and leaves alone what is the reader's own in it.
import { editorInUse } from "./still.js";

const OWN_VOTE_TAKES = 3000; // ms to reach the stream; until then, a score there may be from before it
const READERS_OWN = [".votes", ".save", ".mute"];
const putAside = new WeakMap(); // a removed comment's buttons, in case it is restored

export const own = (item, part) => item.querySelector(`:scope > details > ${part}, :scope > ${part}`);

export function showScore(item, text) {
  const widget = item && (own(item, ".votes") ?? own(item, ".actions > .votes"));
  if (!widget) return;
  clearTimeout(widget.timer);
  const wait = (widget.votedAt ?? 0) + OWN_VOTE_TAKES - Date.now();
  if (wait <= 0) widget.querySelector(".score").textContent = text;
  else widget.timer = setTimeout((votedAt) => votedAt === widget.votedAt && showScore(item, text), wait, widget.votedAt);
}

// Text that is the same keeps its selection.
export function showText(text, fresh) {
  if (text.innerHTML !== fresh.innerHTML) text.replaceWith(fresh);
}

export function redraw(comment, fresh) {
  const [text, newText] = [own(comment, ".md"), own(fresh, ".md")];
  own(comment, ".byline").replaceChildren(...own(fresh, ".byline").childNodes);
  comment.classList.remove("is-new");
  if (!newText) return empty(comment);
  const [actions, newActions] = [own(comment, ".actions"), own(fresh, ".actions")];
  if (!text) own(comment, "summary").after(newText, withOwnButtons(newActions, putAside.get(comment)));
  else {
    // Its author and the moderators are sent no text for a removed one, and keep what they have.
    if (newText.hasChildNodes()) showText(text, newText);
    if (controlsIn(actions) !== controlsIn(newActions)) actions.replaceWith(withOwnButtons(newActions, actions));
  }
}

// For one that has gone, when it is not known how.
export function blank(comment, words) {
  const author = Object.assign(document.createElement("span"), { className: "author gone", textContent: words });
  own(comment, ".byline").replaceChildren(author, " ", own(comment, ".byline").querySelector(".when"));
  comment.classList.remove("is-new");
  empty(comment);
}

export function replacePost(post, fresh) {
  // At the top of the page there is no scrolling back, so an editor below can only keep its place this way.
  if (editorInUse()) post.parentElement.style.minHeight = `${post.getBoundingClientRect().height}px`;
  post.replaceWith(fresh);
}

function empty(comment) {
  const actions = own(comment, ".actions");
  if (actions) putAside.set(comment, actions);
  actions?.remove();
  own(comment, ".md")?.remove();
}

function controlsIn(actions) {
  return [...actions.children].map((one) => READERS_OWN.find((kind) => one.matches(kind)) ?? one.textContent).join();
}

function withOwnButtons(actions, earlier) {
  const isFrozen = actions.querySelector(".up").disabled;
  for (const kind of READERS_OWN) {
    if (earlier?.querySelector(kind)) actions.querySelector(kind)?.replaceWith(earlier.querySelector(kind));
  }
  actions.querySelectorAll(".votes > button").forEach((arrow) => (arrow.disabled = isFrozen));
  return actions;
}
