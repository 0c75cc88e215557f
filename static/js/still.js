const topOf = (element) => element.getBoundingClientRect().top;

function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight && element.checkVisibility();
}

// The editor that the reader is looking at. The one that is always there counts once it has been touched.
export function editorInUse() {
  const hasFocus = (form) => form.contains(document.activeElement);
  const forms = [...document.querySelectorAll(".reply-form")].filter((form) => isOnScreen(form) && (form.closest(".comment") || hasFocus(form) || form.elements.body.value));
  return forms.find(hasFocus) ?? forms[0];
}

// Changes a page without moving that editor, or else the topmost text of the region that outlasts the change.
export function keepingStill(region, change) {
  const parts = topOf(region) < 0 ? [...region.querySelectorAll(".byline, .md")].filter(isOnScreen) : [];
  const anchors = [editorInUse(), ...parts].filter(Boolean).map((anchor) => [anchor, topOf(anchor)]);
  change();
  const [anchor, before] = anchors.find(([one]) => one.checkVisibility()) ?? [];
  if (anchor) scrollBy(0, topOf(anchor) - before);
}
