// An image that is chosen, pasted or dropped takes its place in the text at once, and gets its address once uploaded.
import { callApi, randomName } from "../api.js";
import { replace } from "../marks.js";
import { toast } from "../toast.js";
import { body, form, part, show, title } from "./screen.js";

const input = part("images");
const words = input.dataset;
let queue = Promise.resolve();

export let waiting = 0;
export const uploaded = () => queue;

function swap(old, fresh) {
  show({ title: title.value, body: body.value.replace(old, () => fresh) });
}

async function send(file, standIn) {
  try {
    const upload = new FormData();
    upload.set("file", file);
    swap(standIn, (await callApi("POST", "/v1/media", upload, { patience: 600_000 })).url);
    toast(words.alt);
  } catch (error) {
    swap(`![](${standIn})`, "");
    swap(standIn, "");
    toast(error.message);
  }
  waiting--;
  form.dispatchEvent(new Event("input"));
}

function add(file) {
  if (file.type && !file.type.startsWith("image/")) return toast(words.notAnImage);
  if (file.size > Number(words.jsImages)) return toast(words.tooLarge);
  if (body.hidden || body.readOnly) return;
  const [place, standIn] = [body.selectionEnd, `…${randomName().slice(-8)}`];
  const [before, after] = [body.value.slice(0, place), body.value.slice(place)];
  const gap = before && "\n\n".slice(before.slice(-2).match(/\n*$/)[0].length);
  waiting++;
  replace(body, place, place, `${gap}![](${standIn})${"\n\n".slice(after.match(/^\n{0,2}/)[0].length)}`);
  queue = queue.then(() => send(file, standIn));
}

input.multiple = true;
part("choose-image").addEventListener("click", () => input.click());
input.addEventListener("change", () => {
  [...input.files].forEach(add);
  input.value = "";
});

body.addEventListener("paste", (event) => {
  // Text that is copied from a document often brings a picture of itself along.
  if (!event.clipboardData.files.length || event.clipboardData.getData("text/plain")) return;
  event.preventDefault();
  [...event.clipboardData.files].forEach(add);
});

form.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
form.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  [...event.dataTransfer.files].forEach(add);
});
