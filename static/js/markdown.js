// What rendered Markdown needs, and the stylesheet cannot give it.
import { onContent } from "./fragments.js";

onContent((root) => {
  // A spoiler shows while it has the focus, and a keyboard scrolls only what can take it.
  const wide = [...root.querySelectorAll(".md pre, .md table")].filter((box) => box.scrollWidth > box.clientWidth);
  for (const part of [...wide, ...root.querySelectorAll(".md-spoiler-text")]) part.tabIndex = 0;
  // In a text that mixes directions, these take their own side. The first block decides for the text.
  for (const block of root.querySelectorAll(".md > :is(ul, ol, blockquote):not(:first-child)")) block.dir = "auto";
});
