// The word count, by the rule of `articles.rendering`.
import { body, form, part } from "./screen.js";

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|[\p{L}\p{N}][^\s${UNSPACED}]*`, "gu");
const counter = part("words");
const language = document.documentElement.lang;
const plurals = new Intl.PluralRules(language);
let timer;

function count() {
  const total = body.value.replace(/\]\([^()\n]*\)/g, "").match(WORD)?.length ?? 0;
  // The page words 1, 2 and 5, and this takes whichever has the same plural.
  const [, wording] = [[1, "one"], [2, "few"]].find(([n]) => plurals.select(n) === plurals.select(total)) ?? [5, "many"];
  counter.textContent = counter.dataset[wording].replace(/\d/, total.toLocaleString(language));
  timer = null;
}

form.addEventListener("input", () => (timer ??= setTimeout(count, 300)));
count();
