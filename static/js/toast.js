let timer;

export function toast(message) {
  const box = document.querySelector("[data-js-toast]");
  box.textContent = message;
  box.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => (box.hidden = true), 6000);
}
