import { words } from "./toast.js";

// Fetches server-rendered markup. A refusal is thrown with the server's own words.
export async function fetchFragment(url, body, options) {
  let response, text;
  try {
    response = await fetch(url, { method: body ? "POST" : "GET", body, headers: { "X-Fragment": "1" }, ...options });
    text = await response.text();
  } catch {
    throw new Error(words.offline);
  }
  return fragmentOf(response.status, response.headers.get("Content-Type"), text);
}

export function fragmentOf(status, type, text) {
  if (status >= 300) throw Object.assign(new Error(type?.startsWith("text/plain") ? text : words.failed), { status });
  const template = document.createElement("template");
  template.innerHTML = text;
  return template.content;
}

// A request's body: the page's CSRF token, and these fields.
export function signed(fields) {
  const body = new FormData();
  body.set("csrfmiddlewaretoken", document.forms.act.elements.csrfmiddlewaretoken.value);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  return body;
}

export function announceInserted(container) {
  container.dispatchEvent(new CustomEvent("inserted", { bubbles: true }));
}

// Runs now, and again whenever something is added to the page.
export function onContent(enhance) {
  enhance(document);
  document.addEventListener("inserted", (event) => enhance(event.target));
}
