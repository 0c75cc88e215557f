// Whoever logs out leaves neither their text and visits in this browser, nor pages that Back would show.
// Not a module, so that it has run before the button can be pressed. The keys are those of shelf.js.
{
  const { user, question } = document.currentScript.dataset;
  const LOGOUT = `logout ${user} at`;
  const keysOf = (shelf) => Object.keys(localStorage).filter((key) => key.startsWith(`${shelf} ${user} `));

  addEventListener("submit", (event) => {
    if (!event.submitter?.closest("[data-js-logout], form[action$='/logout/']")) return;
    try {
      if (keysOf("unsaved").length && !confirm(question)) return event.preventDefault();
      dispatchEvent(new Event("logout"));
      ["draft", "unsaved", "visit"].flatMap(keysOf).forEach((key) => localStorage.removeItem(key));
      localStorage.setItem(LOGOUT, Date.now());
    } catch {}
  });

  addEventListener("pageshow", () => {
    const opened = history.state?.opened ?? Date.now();
    let isOutdated = false;
    try {
      isOutdated = opened < Number(localStorage.getItem(LOGOUT));
    } catch {}
    history.replaceState({ ...history.state, opened: isOutdated ? Date.now() : opened }, "");
    if (isOutdated) location.reload();
  });
}
