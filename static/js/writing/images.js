// Uploads an image that is chosen, pasted or dropped, and puts its Markdown at the cursor.
import { callApi } from "../api.js";
import { replace } from "../marks.js";
import { toast } from "../toast.js";
import { body, form, part } from "./screen.js";

const input = part("images");
const words = input.dataset;

async function add(file) {
  if (file.type && !file.type.startsWith("image/")) throw new Error(words.notAnImage);
  if (file.size > Number(words.jsImages)) throw new Error(words.tooLarge);
  const upload = new FormData();
  upload.set("file", file);
  toast(words.uploading);
  const { url } = await callApi("POST", "/v1/media", upload, { patience: 600_000 });
  toast("");
  // After the selection and not over it: the writer may have gone on working meanwhile.
  const place = body.selectionEnd;
  const [before, after] = [body.value.slice(0, place), body.value.slice(place)];
  const gap = before && "\n\n".slice(before.slice(-2).match(/\n*$/)[0].length);
  replace(body, place, place, `${gap}![](${url})${"\n\n".slice(after.match(/^\n{0,2}/)[0].length)}`);
  toast(words.alt);
}

async function addAll(files) {
  for (const file of [...files]) await add(file).catch((error) => toast(error.message));
}

input.multiple = true;
part("choose-image").addEventListener("click", () => input.click());
input.addEventListener("change", () => addAll(input.files).then(() => (input.value = "")));

body.addEventListener("paste", (event) => {
  // Text that is copied from a document often brings a picture of itself along.
  if (!event.clipboardData.files.length || event.clipboardData.getData("text/plain")) return;
  event.preventDefault();
  addAll(event.clipboardData.files);
});

form.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
form.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  addAll(event.dataTransfer.files);
});
