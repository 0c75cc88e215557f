// Decides on a case in place, and brings the next one under the thumb.
import { fetchFragment } from "./fragments.js";
import { toast } from "./toast.js";

const DOUBLE_TAP = 400; // ms
const boxes = () => [...document.querySelectorAll('[form="bulk"][name="thing"]')];
const all = document.querySelector("[data-js-all]");

document.addEventListener("submit", async (event) => {
  if (!event.target.matches("[data-js-verdict]")) return;
  event.preventDefault();
  const card = event.target.closest("[data-js-case]");
  if (card.ariaBusy) return;
  card.ariaBusy = "true";
  try {
    const line = (await fetchFragment(location.href, new FormData(event.target, event.submitter))).firstElementChild;
    card.replaceWith(line);
    const count = document.querySelector(`[data-js-count="${line.dataset.queue}"]`);
    count.textContent = line.dataset.left;
    count.hidden = line.dataset.left === "0";
    countSelected();
    if (card.matches(".case")) moveOn(line);
    else line.querySelector("button")?.focus();
  } catch (error) {
    card.ariaBusy = null;
    toast(error.message);
  }
});

function moveOn(line) {
  const waiting = [...document.querySelectorAll(".case")];
  const end = document.querySelector('[data-js-cleared], [rel="next"]');
  if (!waiting.length) end.hidden = false;
  const next = waiting.find((card) => line.compareDocumentPosition(card) & Node.DOCUMENT_POSITION_FOLLOWING);
  (next ?? waiting.at(-1) ?? end).focus({ preventScroll: true });
  // The line stays in sight, in case the thumb slipped.
  line.scrollIntoView({ block: "start" });
  // The second half of a double tap would land on the next case.
  document.body.classList.add("settling");
  setTimeout(() => document.body.classList.remove("settling"), DOUBLE_TAP);
}

function countSelected() {
  const selected = boxes().filter((box) => box.checked).length;
  all.querySelector("[data-js-selected]").textContent = `${selected}/${boxes().length}`;
  all.control.checked = selected === boxes().length;
}

if (all) {
  all.hidden = false;
  document.addEventListener("change", (event) => {
    if (event.target === all.control) for (const box of boxes()) box.checked = all.control.checked;
    countSelected();
  });
}
