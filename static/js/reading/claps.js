// Gathers taps on the clap button, and sends the reader's new total once they pause.
import { callApi } from "../api.js";
import { onContent } from "../fragments.js";
import { toast } from "../toast.js";

const PAUSE = 800;
const RETRY = 5000;

function enhance(button) {
  const [total, note] = [button.querySelector("[data-js-total]"), document.querySelector("[data-js-yours]")];
  const address = button.dataset.jsClaps;
  let stored = { yours: Number(button.dataset.yours), total: Number(total.textContent) };
  let wanted = stored.yours;
  let turn = Promise.resolve(); // requests go one at a time, so that an earlier total cannot overtake a later one
  let timer, isUnsent, isCaughtUp;

  function show() {
    wanted = Math.min(Math.max(wanted, 0), Number(button.dataset.most));
    button.dataset.yours = wanted;
    total.textContent = (stored.total - stored.yours + wanted).toLocaleString(document.documentElement.lang);
    note.firstChild.textContent = note.dataset.jsYours.replace("{count}", wanted);
    note.hidden = !wanted;
  }

  // The taps add to what the reader has given by now, in this tab or in any other.
  async function catchUp() {
    const latest = await callApi("GET", address);
    if (wanted || !isUnsent) wanted += latest.yours - stored.yours;
    [stored, isCaughtUp] = [latest, true];
    show();
  }

  async function send() {
    if (!isUnsent) return;
    try {
      if (!isCaughtUp) await catchUp();
      const claps = wanted;
      stored = await callApi("PUT", address, { claps }, { keepalive: true });
      isUnsent = wanted !== claps;
    } catch (error) {
      toast(error.message);
      if (error.status < 500) [wanted, isUnsent] = [stored.yours, false];
      else sendIn(RETRY);
    }
    show();
  }

  function sendIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(() => (turn = turn.then(send)), delay);
  }

  function lookAgain() {
    isCaughtUp = false;
    turn = turn.then(() => isCaughtUp || catchUp()).catch(() => {});
  }

  function want(count) {
    if (!isUnsent) lookAgain();
    [wanted, isUnsent] = [count, true];
    show();
    sendIn(PAUSE);
  }

  button.addEventListener("click", () => want(wanted + 1));
  note.querySelector("[data-js-unclap]").addEventListener("click", () => {
    button.focus();
    want(0);
  });
  document.addEventListener("visibilitychange", () => {
    // A page that may be closing cannot wait for the pause.
    if (document.hidden) turn = turn.then(send);
    else if (!isUnsent) lookAgain();
  });
  button.dataset.isReady = "";
  show();
}

onContent((root) => root.querySelectorAll("[data-js-claps]:not([data-is-ready])").forEach(enhance));
