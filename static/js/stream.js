// Follows a stream of server-sent events from a position, for as long as the tab is visible.
const FAILURES_TO_TELL = 5; // in a row, which takes longer than a restart

export class Stream {
  onTrouble;
  #source;
  #timer;
  #failures = 0;
  #isWanted = false;

  // `mark` is an element, whose data-position is kept at the last event that was handled.
  constructor(address, mark, handlers) {
    Object.assign(this, { address, mark, handlers });
    document.addEventListener("visibilitychange", () => this.#connect());
    addEventListener("online", () => this.#connect());
  }

  start() {
    this.#isWanted = true;
    this.#connect();
  }

  stop() {
    this.#isWanted = false;
    this.#connect();
  }

  #connect() {
    clearTimeout(this.#timer);
    this.#source?.close();
    if (document.hidden || !this.#isWanted) return;
    const source = (this.#source = new EventSource(`${this.address}?for=page&lastEventId=${this.mark.dataset.position}`));
    for (const [name, handle] of Object.entries(this.handlers)) {
      source.addEventListener(name, ({ data, lastEventId }) => {
        handle(JSON.parse(data));
        // After a reset, only a fresh page can say where to go on from.
        if (name !== "reset") this.mark.dataset.position = lastEventId;
      });
    }
    source.onopen = () => (this.#failures = 0);
    // A browser would give up at a 503. At random, so that a crowd does not come back at once.
    source.onerror = () => {
      source.close();
      if (this.#failures + 1 === FAILURES_TO_TELL) this.onTrouble();
      this.#timer = setTimeout(() => this.#connect(), Math.min(1000 * 1.5 ** this.#failures++, 30000) * (1 + Math.random()));
    };
  }
}
