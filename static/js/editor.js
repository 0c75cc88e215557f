// A toolbar and a live preview under each Markdown field.
import { announceInserted, fetchFragment, onContent, signed } from "./fragments.js";

const template = document.querySelector("[data-js-toolbar]");

// By `execCommand`, which alone keeps the field's undo history.
function replace(field, start, end, text) {
  field.focus();
  field.setSelectionRange(start, end);
  document.execCommand("insertText", false, text);
}

function format(field, { jsWrap: before, jsEnd: after = before, jsPrefix: prefix }) {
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

function enhance(editor) {
  editor.append(template.content.cloneNode(true));
  const [field, preview, toggle] = ["textarea", ".preview", "[data-js-preview]"].map((part) => editor.querySelector(part));
  let timer;

  async function render() {
    if (preview.hidden) return;
    const body = field.value;
    const drawn = await fetchFragment(template.dataset.jsToolbar, signed({ body })).catch((error) => error.message);
    if (body !== field.value) return;
    preview.replaceChildren(drawn);
    announceInserted(preview);
  }

  function show(isShown) {
    preview.hidden = !isShown;
    toggle.ariaExpanded = isShown;
    render();
  }

  editor.addEventListener("click", ({ target }) => {
    if (target === toggle) show(preview.hidden);
    else if (target.matches(".toolbar button")) format(field, target.dataset);
  });
  field.form.addEventListener("sent", () => show(false));
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(render, 700);
  });
  field.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) field.blur();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
    const button = editor.querySelector(`[data-js-key="${CSS.escape(event.key)}"]`);
    if (event.key === "Enter") field.form.querySelector(".primary").click();
    else if (button) button.click();
    else return;
    event.preventDefault();
  });
}

if (template) onContent((root) => root.querySelectorAll("[data-js-editor]:not(:has(.toolbar))").forEach(enhance));
