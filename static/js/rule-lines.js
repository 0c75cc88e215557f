// A text area has no line numbers, so each mention of a line gets a button that selects it.
const editor = document.querySelector("[data-js-rules]");
const button = document.querySelector("[data-js-line-button]").content.firstElementChild;

function select(number) {
  const lines = editor.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((length, line) => length + line.length + 1, 0);
  editor.focus();
  editor.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  editor.scrollTo(0, (number - 4) * parseFloat(getComputedStyle(editor).lineHeight));
}

for (const mention of document.querySelectorAll("[data-js-line]")) {
  // In any language, it starts with the rule's number and then the line's.
  const [, number] = mention.textContent.match(/^[^\d(]*\d+[^\d(]+(\d+)/) ?? [];
  if (number) mention.appendChild(button.cloneNode(true)).addEventListener("click", () => select(+number));
}
