// A toolbar and a live preview under each Markdown field.
import { announceInserted, fetchFragment, onContent, signed } from "./fragments.js";
import { format } from "./marks.js";

const template = document.querySelector("[data-js-toolbar]");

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
