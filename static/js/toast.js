const box = document.querySelector("[data-js-toast]");
let timer;

// The scripts' own messages come with the page, in its language.
export const words = box.dataset;

export function toast(message) {
  box.textContent = message;
  box.hidden = !message;
  clearTimeout(timer);
  timer = setTimeout(() => (box.hidden = true), 6000);
}
