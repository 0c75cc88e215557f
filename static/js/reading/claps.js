// Gathers taps on the clap button, and sends the reader's new total once they pause.
import { callApi } from "../api.js";
import { onContent } from "../fragments.js";
import { toast } from "../toast.js";

const PAUSE = 800;

function enhance(button) {
  const [total, note] = [button.querySelector("[data-js-total]"), document.querySelector("[data-js-yours]")];
  let stored = { yours: Number(button.dataset.yours), total: Number(total.textContent) };
  let wanted = stored.yours;
  let timer, isSending;

  function show() {
    button.dataset.yours = wanted;
    total.textContent = (stored.total - stored.yours + wanted).toLocaleString(document.documentElement.lang);
    note.firstChild.textContent = note.dataset.jsYours.replace("{count}", wanted);
    note.hidden = !wanted;
  }

  // One at a time, so that an earlier total cannot overtake a later one. Only a page that is closing cannot wait.
  async function send({ isLeaving } = {}) {
    clearTimeout(timer);
    if (wanted === stored.yours || (isSending && !isLeaving)) return;
    isSending = true;
    try {
      stored = await callApi("PUT", button.dataset.jsClaps, { claps: wanted }, { keepalive: true });
    } catch (error) {
      wanted = stored.yours;
      toast(error.message);
    }
    isSending = false;
    want(wanted);
  }

  function want(count) {
    wanted = Math.min(count, Number(button.dataset.most));
    show();
    clearTimeout(timer);
    timer = setTimeout(send, PAUSE);
  }

  button.addEventListener("click", () => want(wanted + 1));
  note.querySelector("[data-js-unclap]").addEventListener("click", () => {
    button.focus();
    want(0);
  });
  document.addEventListener("visibilitychange", () => document.hidden && send({ isLeaving: true }));
  button.dataset.isReady = "";
  show();
}

onContent((root) => root.querySelectorAll("[data-js-claps]:not([data-is-ready])").forEach(enhance));
