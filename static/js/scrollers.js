import { onContent } from "./fragments.js";

// Code and tables that are too wide scroll within themselves; this lets a keyboard scroll them.
onContent((root) => {
  const wide = [...root.querySelectorAll(".md pre, .md table")].filter((box) => box.scrollWidth > box.clientWidth);
  wide.forEach((box) => (box.tabIndex = 0));
});
