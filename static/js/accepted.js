// Forgets the draft of a form that was answered with a redirect, which is how a page says that it was accepted.
// Not a module, so that it has run before the page can be seen and left.
{
  const settle = (wasRedirected) => {
    try {
      const sent = JSON.parse(sessionStorage.getItem("sent"));
      sessionStorage.removeItem("sent");
      if (wasRedirected && document.referrer === sent?.from) localStorage.removeItem(sent.key);
    } catch {}
  };
  settle(performance.getEntriesByType("navigation")[0]?.redirectCount > 0);
  // Back at a form that got no answer.
  addEventListener("pageshow", ({ persisted }) => persisted && settle(false));
}
