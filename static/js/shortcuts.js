// The keys act on the post or comment that holds the focus.
const ITEMS = ".post, .comment, .lone-comment, .note, .result";
const help = document.querySelector("[data-js-shortcuts]");

function onScreen(item) {
  const box = item?.getBoundingClientRect();
  return box && box.bottom > 0 && box.top < innerHeight ? item : null;
}

function move(from, step) {
  const items = [...document.querySelectorAll(ITEMS)].filter((item) => item.checkVisibility());
  // With nothing chosen, start from what is on the screen.
  const to = from ? items[items.indexOf(from) + step] : items.find((item) => item.getBoundingClientRect().top >= 0);
  if (!to) return;
  to.tabIndex = -1;
  to.focus({ preventScroll: true });
  const { top } = to.getBoundingClientRect();
  if (top < 0 || top > innerHeight * 0.6) scrollBy(0, top - innerHeight * 0.2);
}

// An item's own control, and not that of a reply under it.
function press(item, selector) {
  const control = item?.querySelector(selector);
  if (control?.closest(ITEMS) === item) control?.click();
}

function answer(item) {
  const box = document.querySelector("#act textarea");
  if (box && (!item || item.matches(".full"))) box.focus();
  else press(item, "[data-js-reply], .talk");
}

const KEYS = {
  j: (item) => move(item, 1),
  k: (item) => move(item, -1),
  a: (item) => press(item, ".up"),
  z: (item) => press(item, ".down"),
  s: (item) => press(item, ".save"),
  r: answer,
  "/": () => document.querySelector("[data-js-search]").select(),
  "?": () => help.togglePopover(),
};

if (help) {
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, textarea, select")) return;
    if (key === "Enter" && target.matches(ITEMS)) press(target, ".post-title a, summary, .context");
    else if (Object.hasOwn(KEYS, key)) KEYS[key](onScreen(target.closest(ITEMS)));
    else return;
    event.preventDefault();
  });
}
