import { words } from "./toast.js";

// From the cookie, which a log-in in another tab replaces.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";

// Calls /v1 as whoever is logged in. A refusal is thrown with its status and the server's own words.
export async function callApi(method, url, body, { patience = 20_000, key, ...options } = {}) {
  const headers = { "X-CSRFToken": csrfToken(), ...(key && { "Idempotency-Key": key }) };
  if (body && !(body instanceof FormData)) [body, headers["Content-Type"]] = [JSON.stringify(body), "application/json"];
  let response, answer;
  try {
    response = await fetch(url, { method, body, headers, signal: AbortSignal.timeout(patience), ...options });
    answer = await response.json();
  } catch {
    if (response && !response.ok) throw Object.assign(new Error(words.failed), { status: response.status });
    throw new Error(words.offline);
  }
  if (response.ok) return answer;
  const reason = Object.values(answer.errors ?? {}).flat().join(" ") || answer.detail || words.failed;
  throw Object.assign(new Error(reason), { status: response.status });
}

export const randomName = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
