import { onContent } from "./fragments.js";

// The stylesheet reveals a spoiler that has the pointer or the focus; this lets it take the focus.
onContent((root) => root.querySelectorAll(".md-spoiler-text").forEach((spoiler) => (spoiler.tabIndex = 0)));
