// New comments wait behind a button or, in live mode, go straight into the tree.
import { announceInserted } from "./fragments.js";
import { levelsBelow } from "./more.js";
import { Shelf } from "./shelf.js";
import { editorInUse, keepingStill } from "./still.js";

const MOST_WAITING = 1000;
const MOST_IN_LIVE_MODE = 500; // top-level comments; the oldest beyond these go back behind a link

export class Arrivals {
  constructor(tree, button) {
    Object.assign(this, { tree, button, words: button.dataset });
    this.mark = tree.querySelector("[data-js-waiting]");
    this.waiting = this.mark.content;
    this.liveMode = document.querySelector("[data-js-live-mode]");
    if (this.liveMode) {
      const [chosen, thread] = [new Shelf("live", { store: "sessionStorage", most: 20 }), this.words.jsLive];
      this.liveMode.checked = chosen.get(thread);
      this.liveMode.addEventListener("change", () => {
        chosen.set(thread, this.liveMode.checked);
        this.settle();
      });
    }
    // An editor keeps the caret.
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", () => this.#reveal());
    tree.addEventListener("inserted", () => this.#count());
    this.settle();
  }

  find(id) {
    return document.getElementById(id) ?? this.waiting.getElementById(id);
  }

  // One that has no place in this part of the thread is left for the link that leads to it.
  hasPlaceUnder(parentId) {
    const parent = parentId && this.find(parentId);
    return parentId ? parent && !parent.querySelector(".focus") : "isTheTop" in this.words;
  }

  add(comment, parentId) {
    if (!this.hasPlaceUnder(parentId)) return;
    if (this.waiting.childElementCount >= MOST_WAITING) return this.offerReload();
    if (parentId) comment.dataset.parent = parentId;
    this.waiting.append(comment);
  }

  offerReload() {
    this.mark.dataset.isIncomplete = "";
  }

  settle() {
    if (this.liveMode?.checked && this.waiting.childElementCount) this.#insert();
    this.#count();
  }

  #count() {
    const count = [...this.waiting.children].filter((one) => one.querySelector(".md") && !document.getElementById(one.id)).length;
    const plurals = new Intl.PluralRules(document.documentElement.lang);
    const like = [5, 2, 1].find((sample) => plurals.select(sample) === plurals.select(count)) ?? 5;
    this.offersReload = "isIncomplete" in this.mark.dataset && (!count || count >= MOST_WAITING / 2);
    this.button.textContent = this.offersReload ? this.words.reload : this.words[`count${like}`].replace(like, count);
    this.button.hidden = !(count || this.offersReload);
    this.tree.querySelector("[data-js-empty]")?.toggleAttribute("hidden", count > 0);
  }

  #reveal() {
    if (this.offersReload) return location.reload();
    const inserted = this.#insert().filter((one) => one.isConnected && !one.matches(".is-spare"));
    this.#count();
    if (!inserted.length || editorInUse() || document.activeElement.matches("textarea")) return;
    inserted.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
    const first = inserted.find((one) => one.checkVisibility()) ?? inserted[0];
    for (let fold; (fold = first.closest("details:not([open])")); ) fold.open = true;
    first.setAttribute("tabindex", first.tabIndex);
    first.focus({ preventScroll: true });
    first.scrollIntoView({ block: "nearest" });
  }

  #insert() {
    const comments = [...this.waiting.children].filter((one) => !document.getElementById(one.id));
    this.waiting.replaceChildren();
    let placed;
    keepingStill(this.tree, () => {
      // A placeholder is out of sight until it has a reply to hold.
      for (const comment of comments) comment.classList.add(comment.querySelector(".md") ? "has-arrived" : "is-spare");
      placed = comments.map((comment) => this.#place(comment)).filter(Boolean);
      if (this.tree.querySelector(".md")) this.tree.querySelector("[data-js-empty]")?.remove();
      if (this.liveMode?.checked) this.#trim();
      announceInserted(this.tree);
    });
    return placed;
  }

  // Returns what stands for it on the page.
  #place(comment) {
    const parent = comment.dataset.parent && document.getElementById(comment.dataset.parent);
    if (parent === null) return;
    const siblings = parent?.querySelector(".replies") ?? this.tree;
    const more = siblings.querySelector(":scope > .more");
    if (levelsBelow(siblings) < 1) {
      if (more || !comment.querySelector(".md")) return more;
      return siblings.appendChild(this.#link(this.words.continue, parent.querySelector(".when").pathname));
    }
    return siblings.insertBefore(comment, this.words.sort === "old" ? null : siblings.firstChild);
  }

  #trim() {
    const all = [...this.tree.querySelectorAll(":scope > .comment")];
    const [last, rest] = [all[MOST_IN_LIVE_MODE - 1], all.slice(MOST_IN_LIVE_MODE)];
    if (!rest.length || !last.dataset.after || last.getBoundingClientRect().top < innerHeight * 2) return;
    if (rest.some((one) => one.querySelector("form"))) return;
    for (const one of [...rest, ...this.tree.querySelectorAll(":scope > .more")]) one.remove();
    const link = this.#link(this.words.older, location.pathname, `&after=${last.dataset.after}`);
    link.dataset.jsMore = "";
    last.after(link);
  }

  #link(textContent, path, query = "") {
    return Object.assign(document.createElement("a"), { className: "more", textContent, href: `${path}?sort=${this.words.sort}${query}` });
  }
}
