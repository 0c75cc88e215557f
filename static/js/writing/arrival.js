import { callApi } from "../api.js";
import { isSame } from "./texts.js";

// Whether the site has the text of a kept record. An editor sends its last save as it closes, and never hears back.
export async function hasArrived({ draft, base, text }) {
  const latest = await callApi("GET", draft);
  return isSame(latest, text) || (latest.version > base + 1 && isSame(await callApi("GET", `${draft}?version=${base + 1}`), text));
}
