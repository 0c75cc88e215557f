// Offers communities under the search box, as the ARIA combobox pattern describes.
import { fetchFragment } from "./fragments.js";

const PAUSE = 120;
const box = document.querySelector("[data-js-search]");
const list = box?.nextElementSibling;
let timer, request;

function choose(option) {
  for (const one of list.children) one.ariaSelected = one === option;
  if (option) box.setAttribute("aria-activedescendant", option.id);
  else box.removeAttribute("aria-activedescendant");
}

function stop() {
  clearTimeout(timer);
  request?.abort();
  choose(null);
}

function show(...options) {
  stop();
  list.replaceChildren(...options);
  list.hidden = !options.length;
  box.ariaExpanded = !list.hidden;
}

async function suggest() {
  const { signal } = (request = new AbortController());
  const address = `${box.dataset.jsSearch}?${new URLSearchParams({ q: box.value })}`;
  // Without suggestions the box still searches, so a failure needs no message.
  const found = await fetchFragment(address, null, { signal }).catch(() => null);
  if (!signal.aborted) show(...(found?.children ?? []));
}

function press(event) {
  if (list.hidden || event.isComposing) return;
  const options = [null, ...list.children];
  const at = Math.max(0, options.findIndex((one) => one?.ariaSelected === "true"));
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) choose(options.at((at + step) % options.length));
  else if (event.key === "Enter" && at) options[at].click();
  else if (event.key === "Escape") show();
  else return;
  event.preventDefault();
}

if (box) {
  Object.assign(box, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: false });
  box.setAttribute("aria-controls", list.id);
  box.addEventListener("input", () => {
    stop();
    if (/^\s*(\/?r\/)?[\p{L}\p{N}_]{1,50}\s*$/u.test(box.value)) timer = setTimeout(suggest, PAUSE);
    else show();
  });
  box.addEventListener("keydown", press);
  box.addEventListener("blur", () => show());
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
}
