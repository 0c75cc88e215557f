// One text from two that have a common ancestor. Where there is any doubt, it gives null.

export function combined(base, mine, theirs) {
  const texts = [base, mine, theirs];
  const places = texts.map(placesOfUniqueLines);
  if (places.slice(1).some((side) => hasMovedLines(places[0], side))) return null;
  let [from, result] = [[0, 0, 0], ""];
  // The lines that all three have once divide them into stretches.
  for (const line of [...places[0].keys(), null]) {
    const at = line === null ? texts.map((text) => text.length) : places.map((found) => found.get(line));
    if (!at.every((place) => place >= 0)) continue;
    const stretch = combinedStretch(...texts.map((text, side) => text.slice(from[side], at[side])));
    if (stretch === null) return null;
    result += stretch + (line ?? "");
    from = at.map((place) => place + (line?.length ?? 0));
  }
  // Both sides can have put the same line in different places.
  const isDoubled = ([line, place]) => place < 0 && places[1].get(line) >= 0 && places[2].get(line) >= 0;
  return [...placesOfUniqueLines(result)].some(isDoubled) ? null : result;
}

function hasMovedLines(base, side) {
  const kept = [...base].filter(([line, place]) => place >= 0 && side.get(line) >= 0).map(([line]) => side.get(line));
  return kept.some((place, number) => place < kept[number - 1]);
}

// A line that is repeated has -1.
function placesOfUniqueLines(text) {
  const places = new Map();
  for (const { 0: line, index } of text.matchAll(/^.*\S.*$/gm)) places.set(line, places.has(line) ? -1 : index);
  return places;
}

// Never within a line: among words that repeat, the same insertion can look like two.
function combinedStretch(...texts) {
  const [base, mine, theirs] = texts.map((text) => text.split("\n"));
  if (mine.length !== base.length || theirs.length !== base.length) return whicheverChanged(...texts);
  const lines = base.map((line, place) => whicheverChanged(line, mine[place], theirs[place]));
  return lines.includes(null) ? null : lines.join("\n");
}

function whicheverChanged(base, mine, theirs) {
  if (mine === base || mine === theirs) return theirs;
  return theirs === base ? mine : null;
}
