const isOnScreen = (element) => {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
};

// The editor that is being written in, or else what is at the top of the window.
function anchorIn(region) {
  const editors = [...region.querySelectorAll("textarea")].filter(isOnScreen);
  const editor = editors.find((one) => one === document.activeElement) ?? editors[0];
  if (editor || region.getBoundingClientRect().top >= 0) return editor;
  const parts = [...region.querySelectorAll(".byline, .md, .actions")];
  return parts.find((part) => isOnScreen(part) && part.checkVisibility())?.closest(".comment");
}

// Changes a region without moving what the reader is looking at.
export function keepingStill(region, change) {
  const anchor = anchorIn(region);
  const before = anchor?.getBoundingClientRect().top;
  change();
  if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - before);
}
