// Keeps the server's copy of a draft up with the screen, one request at a time.
import { callApi } from "../api.js";
import { changesBetween } from "./changes.js";
import { forget, keep } from "./keeping.js";
import { isSame } from "./texts.js";

const EVERY = 5000;
const MOST_FOR_KEEPALIVE = 15_000; // characters; a browser sends up to 64 kB for a page that has closed

export class Saver {
  saved; // the version that the screen builds on: a text with its number
  sent = null; // a text whose save has had no answer. The same request goes again until it has one.
  theirs = null; // the latest version, while it is in conflict with the screen
  error = null;
  isKept = true;
  isSending = false;
  #turn = Promise.resolve();
  #timer = null;
  #attempts = []; // to overrule, which have had no answer

  constructor(address, saved, { read, show, onChange }) {
    Object.assign(this, { address, saved, read, show, onChange });
  }

  get isSaved() {
    return !this.sent && !this.theirs && isSame(this.saved, this.read());
  }

  noteTyping() {
    this.#keep();
    if (!this.isSaved && !this.theirs) this.#timer ??= setTimeout(() => this.save(), EVERY);
    this.onChange();
  }

  // True if all that was on the screen has been saved.
  async save() {
    clearTimeout(this.#timer);
    this.#timer = null;
    await this.#inTurn(async () => {
      this.error = await this.#catchUp().catch((error) => error);
    });
    return !this.error && !this.theirs;
  }

  // With nothing of its own to lose, the screen takes what has been saved elsewhere.
  refresh() {
    return this.#inTurn(async () => {
      const latest = this.isSaved && (await callApi("GET", this.address).catch(() => null));
      if (latest && !this.sent) this.#meet(latest);
    });
  }

  // Ends a conflict by saving this text after the other. Until that succeeds, the conflict stands as it was.
  overrule(text) {
    return this.#inTurn(async () => {
      this.#attempts.push(text);
      let { saved, latest } = await this.#send(this.theirs, text);
      // What is in the way may be an earlier choice of this tab's, whose answer was lost.
      if (!saved && this.#attempts.some((one) => isSame(one, latest))) ({ saved, latest } = await this.#send(latest, text));
      this.#attempts = [];
      this.theirs = saved ? null : latest;
      if (saved) this.#take(saved);
      if (saved && latest) this.#meet(latest);
      return Boolean(saved);
    });
  }

  // Ends a conflict by taking the other text.
  async giveWay() {
    if (this.#attempts.length) return this.overrule(this.theirs);
    const other = this.theirs;
    this.theirs = null;
    this.#take(other);
    await this.refresh();
    return true;
  }

  #inTurn(step) {
    const done = this.#turn.then(step).finally(() => this.noteTyping());
    this.#turn = done.catch(() => {});
    return done;
  }

  #keep() {
    if (this.isSaved) forget();
    else this.isKept = keep({ base: this.saved.version, text: this.read(), sent: this.sent });
  }

  async #catchUp() {
    if (this.sent) await this.#saveNext(this.sent);
    if (!this.theirs && !this.isSaved) await this.#saveNext(this.read());
  }

  async #saveNext(text) {
    this.sent = text;
    this.#keep();
    const { saved, latest } = await this.#send(this.saved, text).catch((error) => {
      if (error.status === 400 || error.status === 413) this.sent = null;
      throw error;
    });
    [this.saved, this.sent] = [saved ?? this.saved, null];
    if (latest) this.#meet(latest);
  }

  #meet(latest) {
    if (latest.version === this.saved.version) return;
    // After the site has been restored from a backup, even a saved text may be the only copy.
    const hasNothingToLose = latest.version > this.saved.version && isSame(this.saved, this.read());
    if (hasNothingToLose || isSame(latest, this.read())) this.#take(latest);
    else this.theirs = latest;
  }

  #take(version) {
    this.saved = version;
    this.show(version);
  }

  // Gives `saved` if the text is now a version, and `latest` if others have been saved since the base.
  async #send(base, text) {
    const { changes, text: body } = changesBetween(base.body, text.body);
    const request = { base: base.version, change: changes };
    if (text.title !== base.title || !changes.length) request.title = text.title;
    const keepalive = JSON.stringify(request).length < MOST_FOR_KEEPALIVE;
    this.isSending = true;
    this.onChange();
    try {
      const { version } = await callApi("PATCH", this.address, request, { keepalive, patience: keepalive ? 15_000 : 120_000 });
      return { saved: { version, title: text.title, body } };
    } catch (error) {
      if (error.status !== 409) throw error;
      // The next version may be this very text, from an attempt whose answer was lost or from another page.
      const latest = await callApi("GET", this.address);
      const next = latest.version > base.version + 1 ? await callApi("GET", `${this.address}?version=${base.version + 1}`) : latest;
      return { saved: isSame(next, text) ? next : null, latest };
    } finally {
      this.isSending = false;
    }
  }
}
