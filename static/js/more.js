import { announceInserted, fetchFragment } from "./fragments.js";
import { toast } from "./toast.js";

// How many more levels fit in a list of replies.
export function levelsBelow(list) {
  let levels = Number(list.closest("[data-js-tree]").dataset.jsTree);
  for (let above = list.closest(".comment"); above; above = above.parentElement.closest(".comment")) levels--;
  return levels;
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("[data-js-more]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (link.ariaBusy) return;
  link.ariaBusy = "true";
  const url = new URL(link.href);
  url.searchParams.set("depth", Math.max(levelsBelow(link.parentElement), 1));
  try {
    const loaded = await fetchFragment(url);
    // One that is new, restored or has moved in rank may be here already, and takes the replies that it lacks.
    for (const comment of [...loaded.querySelectorAll(".comment")].reverse()) {
      const replies = document.getElementById(comment.id)?.querySelector(".replies");
      if (!replies) continue;
      const lacking = replies.querySelector(":scope > .more") ? [] : comment.querySelector(".replies").children;
      replies.append(...lacking);
      announceInserted(replies);
      comment.remove();
    }
    const [first, container] = [loaded.firstElementChild, link.parentElement];
    link.replaceWith(loaded);
    first?.setAttribute("tabindex", first.tabIndex);
    first?.focus({ preventScroll: true });
    announceInserted(container);
    container.dispatchEvent(new Event("loaded", { bubbles: true }));
  } catch (error) {
    link.ariaBusy = null;
    toast(error.message);
  }
});
