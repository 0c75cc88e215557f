// Keeps the server's copy of a draft up with the screen, one save at a time. A text is {title, body}.
import { callApi } from "../api.js";
import { asShown, changesBetween } from "./changes.js";
import { forget, keep } from "./keeping.js";

const EVERY = 5000;
const MOST_FOR_KEEPALIVE = 15_000; // characters; a browser sends up to 64 kB for a page that has closed

// The server tidies the spaces of a title.
const tidy = (title) => title.trim().replace(/\s+/g, " ");

export const isSame = (one, other) => tidy(one.title) === tidy(other.title) && asShown(one.body) === asShown(other.body);

export class Saver {
  saved; // a text with its version
  sent = null; // a text whose save has had no answer. The same request goes again until it has one.
  theirs = null; // the latest version, while it is in conflict with the screen
  error = null;
  isKept = true;
  #turn = Promise.resolve();
  #timer = null;

  constructor(address, saved, { read, onChange }) {
    Object.assign(this, { address, saved, read, onChange });
  }

  get isSaved() {
    return !this.sent && !this.theirs && isSame(this.saved, this.read());
  }

  noteTyping() {
    this.keep();
    this.#timer ??= setTimeout(() => this.save(), EVERY);
    this.onChange();
  }

  keep() {
    if (this.isSaved) forget();
    else this.isKept = keep({ base: this.saved.version, text: this.read(), sent: this.sent });
  }

  // True if all that was on the screen has been saved.
  async save() {
    clearTimeout(this.#timer);
    this.#timer = null;
    await (this.#turn = this.#turn.then(() => this.#catchUp()));
    this.keep();
    if (!this.isSaved && !this.theirs) this.#timer ??= setTimeout(() => this.save(), EVERY);
    this.onChange();
    return !this.error && !this.theirs;
  }

  // The screen becomes the next version after the other one, which stays in the history.
  overrule() {
    [this.saved, this.theirs] = [this.theirs, null];
    return this.save();
  }

  async #catchUp() {
    try {
      if (this.sent) await this.#send(this.sent);
      if (!this.theirs && !this.isSaved) await this.#send(this.read());
      this.error = null;
    } catch (error) {
      this.error = error;
    }
  }

  async #send(text) {
    const { changes, text: body } = changesBetween(this.saved.body, text.body);
    const request = { base: this.saved.version, change: changes };
    if (text.title !== this.saved.title || !changes.length) request.title = text.title;
    this.sent = text;
    this.keep();
    this.onChange({ isSending: true });
    try {
      const keepalive = JSON.stringify(request).length < MOST_FOR_KEEPALIVE;
      const { version } = await callApi("PATCH", this.address, request, { keepalive, patience: keepalive ? 15_000 : 120_000 });
      this.saved = { version, title: text.title, body };
    } catch (error) {
      if (error.status === 400 || error.status === 413) this.sent = null;
      if (error.status !== 409) throw error;
      // Another page may have saved this very text, as the one before a reload does on its way out.
      const latest = await callApi("GET", this.address);
      if (isSame(latest, text) || isSame(latest, this.read())) this.saved = latest;
      else this.theirs = latest;
    }
    this.sent = null;
  }
}
