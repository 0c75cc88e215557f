// Refuses a file that is too large before it is sent.
document.addEventListener("change", ({ target }) => {
  const limit = Number(target.dataset.jsMaxBytes);
  if (!limit) return;
  target.setCustomValidity(target.files[0]?.size > limit ? `Images can be up to ${limit / 2 ** 20} MB.` : "");
  target.reportValidity();
});
