// Not a module, so that it runs before the first paint. The page is the same for all, and cannot name a reader's theme.
try {
  document.addEventListener("theme", ({ detail }) => {
    document.documentElement.dataset.theme = detail;
    if (detail) localStorage.setItem("theme", detail);
    else localStorage.removeItem("theme");
  });
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
} catch {}
