// What turns one text into another. An edit is {start, end, insert}, by the places of JavaScript in the old text.
import { asShown } from "./texts.js";

const PROBE = 24;
const DEEPEST = 4; // so there are at most 16 edits
const isSecondHalf = (text, place) => (text.charCodeAt(place) & 0xfc00) === 0xdc00;
const codePoints = (text) => text.length - (text.match(/[\udc00-\udfff]/g)?.length ?? 0);

export function editsBetween(old, fresh, offset = 0, depth = 0) {
  let [head, tail] = [0, 0];
  const shorter = Math.min(old.length, fresh.length);
  while (head < shorter && old[head] === fresh[head]) head++;
  if (isSecondHalf(old, head) || isSecondHalf(fresh, head)) head--;
  while (tail < shorter - head && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  if (isSecondHalf(old, old.length - tail)) tail--;
  const [gone, come] = [old.slice(head, old.length - tail), fresh.slice(head, fresh.length - tail)];
  // Edits that are far apart leave a stretch between them that both texts have.
  for (const share of depth < DEEPEST && gone.length > 2 * PROBE ? [1 / 2, 1 / 4, 3 / 4] : []) {
    let from = Math.floor((gone.length - PROBE) * share);
    if (isSecondHalf(gone, from)) from--;
    const to = nearest(come, gone.slice(from, from + PROBE), from);
    if (to < 0) continue;
    return [
      ...editsBetween(gone.slice(0, from), come.slice(0, to), offset + head, depth + 1),
      ...editsBetween(gone.slice(from), come.slice(to), offset + head + from, depth + 1),
    ];
  }
  return gone || come ? [{ start: offset + head, end: offset + head + gone.length, insert: come }] : [];
}

function nearest(text, wanted, place) {
  const [before, after] = [text.lastIndexOf(wanted, place), text.indexOf(wanted, place)];
  return after < 0 || (before >= 0 && place - before < after - place) ? before : after;
}

function edited(text, edits) {
  return edits.reduceRight((later, { start, end, insert }) => later.slice(0, start) + insert + later.slice(end), text);
}

// The changes that /v1 takes, from the text that the server has to one that a field shows; and the server's new text.
export function changesBetween(stored, shown) {
  const pairs = [...stored.matchAll(/\r\n/g)].map(({ index }, earlier) => index - earlier);
  const inStored = (place) => place + pairs.filter((pair) => pair < place).length;
  let edits = editsBetween(asShown(stored), shown).map((edit) => ({ ...edit, start: inStored(edit.start), end: inStored(edit.end) }));
  // An edit can bring a lone CR up to an LF, which would read as one line end.
  if (asShown(edited(stored, edits)) !== shown) edits = editsBetween(stored, shown);
  let growth = 0;
  const changes = edits.map(({ start, end, insert }) => {
    const change = { at: codePoints(stored.slice(0, start)) + growth, delete: codePoints(stored.slice(start, end)), insert };
    growth += codePoints(insert) - change.delete;
    return change;
  });
  return { changes, text: edited(stored, edits) };
}
