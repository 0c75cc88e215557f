// Puts Markdown's marks around what is selected in a field, and moves along their toolbar by the arrow keys.

// By `execCommand`, which alone keeps the field's undo history.
export function replace(field, start, end, text) {
  field.focus();
  field.setSelectionRange(start, end);
  document.execCommand("insertText", false, text);
}

export function format(field, { jsWrap: before, jsEnd: after = before, jsPrefix: prefix }) {
  let { selectionStart: start, selectionEnd: end, value } = field;
  if (prefix) {
    start = value.slice(0, start).lastIndexOf("\n") + 1;
    return replace(field, start, end, value.slice(start, end).replace(/^/gm, prefix));
  }
  // Markdown ignores a mark that has a space on its inner side.
  while (end > start && /\s/.test(value[end - 1])) end--;
  while (start < end && /\s/.test(value[start])) start++;
  const text = value.slice(start, end);
  if (value.slice(0, start).endsWith(before) && value.startsWith(after, end) && before !== "*") {
    replace(field, start - before.length, end + after.length, text);
    return field.setSelectionRange(start - before.length, end - before.length);
  }
  const isBlock = before === "`" && text.includes("\n");
  // A mark ends with its paragraph, so each gets its own.
  const marked = isBlock ? `\n\`\`\`\n${text}\n\`\`\`\n` : before + text.replace(/\s*\n\s*\n\s*/g, `${after}\n\n${before}`) + after;
  replace(field, start, end, marked);
  const last = start + marked.length;
  if (before === "[" && text) field.setSelectionRange(last - "https://)".length, last - 1);
  else if (!isBlock) field.setSelectionRange(start + before.length, last - after.length);
}

document.addEventListener("keydown", (event) => {
  const buttons = [...(event.target.closest("[role=toolbar]")?.children ?? [])];
  const [at, step] = [buttons.indexOf(event.target), document.dir === "rtl" ? -1 : 1];
  const to = { ArrowRight: at + step, ArrowLeft: at - step, Home: 0, End: -1 }[event.key];
  if (at < 0 || to === undefined || event.altKey) return;
  event.preventDefault();
  const next = buttons.at(to % buttons.length);
  buttons.forEach((button) => (button.tabIndex = button === next ? 0 : -1));
  next.focus();
});
