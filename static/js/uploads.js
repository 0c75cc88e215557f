// Sends each file as soon as it is chosen or pasted, so that it can be seen, described and moved before posting.
import { draftOf, keepDraft, restoreDraft } from "./drafts.js";
import { announceInserted, fetchFragment, fragmentOf, signed } from "./fragments.js";
import { toast, words } from "./toast.js";

const panel = document.querySelector("[data-js-uploads]");
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// `fetch` cannot report the progress of an upload.
function send(file, progress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", panel.dataset.jsUploads);
    request.setRequestHeader("X-Fragment", "1");
    request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
    request.onload = () => resolve(request);
    request.onerror = () => reject(new Error(words.offline));
    request.send(signed({ file }));
  }).then((request) => fragmentOf(request.status, request.getResponseHeader("Content-Type"), request.responseText));
}

if (panel) {
  const [input, list] = [panel.querySelector("[type=file]"), panel.querySelector("ol")];
  const tab = input.form.querySelector("[name=kind][value=media]"); // none where only text is taken
  let queue = Promise.resolve();

  function add(file) {
    const [row, progress] = [make("li", { className: "upload" }), make("progress", { value: 0, ariaLabel: file.name })];
    row.append(make("bdi", { textContent: file.name }), progress);
    list.append(row);
    queue = queue.then(async () => {
      try {
        const limit = file.type.startsWith("image/") ? input.dataset.jsImageBytes : input.dataset.jsVideoBytes;
        if (file.size > Number(limit)) throw new Error(panel.dataset.tooLarge);
        row.replaceWith(await send(file, progress));
        announceInserted(list);
        keepDraft(input.form);
      } catch (error) {
        progress.replaceWith(make("p", { className: "notice error", role: "alert", textContent: error.message }));
      }
    });
  }

  async function restoreUploads(ids) {
    list.append(await fetchFragment(`${panel.dataset.jsUploads}?${new URLSearchParams(ids.map((id) => ["id", id]))}`));
    restoreDraft(input.form);
    announceInserted(list);
  }

  const drafted = draftOf(input.form)?.getAll("media_id") ?? [];
  if (tab && drafted.length && !list.children.length) restoreUploads(drafted).catch((error) => toast(error.message));

  input.addEventListener("change", () => {
    list.querySelectorAll("li:has(.error)").forEach((row) => row.remove());
    [...input.files].forEach(add);
    input.value = "";
  });

  input.form.addEventListener("paste", ({ clipboardData }) => {
    // Text that is copied from a document often brings a picture of itself along.
    if (!tab || !clipboardData.files.length || clipboardData.getData("text/plain")) return;
    tab.click();
    [...clipboardData.files].forEach(add);
  });

  list.addEventListener("click", ({ target }) => {
    const row = target.closest("[data-js-move-up]")?.closest("li");
    if (!row) return;
    row.after(row.previousElementSibling);
    keepDraft(input.form);
  });

  // Enter at the end of a description would publish the post.
  list.addEventListener("keydown", (event) => event.key === "Enter" && event.target.type === "text" && event.preventDefault());

  input.form.addEventListener("submit", (event) => {
    list.querySelectorAll("li:has(.error) [name=media_id]").forEach((box) => (box.checked = false));
    if (!list.querySelector("progress") || input.form.elements.kind.value !== "media") return;
    event.preventDefault();
    toast(panel.dataset.busy);
  });
}
