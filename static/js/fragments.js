// Fetches server-rendered markup. A refusal is thrown with the server's own words.
export async function fetchFragment(url, body) {
  let response;
  try {
    response = await fetch(url, { method: body ? "POST" : "GET", body, headers: { "X-Fragment": "1" } });
  } catch {
    throw new Error("The site could not be reached. Check your connection and try again.");
  }
  const text = await response.text();
  if (!response.ok) {
    const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
    throw new Error(plain ? text : "Something went wrong. Try again in a moment.");
  }
  const template = document.createElement("template");
  template.innerHTML = text;
  return template.content;
}

export function announceInserted(container) {
  container.dispatchEvent(new CustomEvent("inserted", { bubbles: true }));
}

// Runs now, and again whenever comments are added to the page.
export function onContent(enhance) {
  enhance(document);
  document.addEventListener("inserted", (event) => enhance(event.target));
}
