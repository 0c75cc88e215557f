// Values that this browser keeps for the person who is logged in. A full or forbidden store only forgets.
export class Shelf {
  constructor(name, { store = "localStorage", most }) {
    Object.assign(this, { store, most, prefix: `${name} ${document.body.dataset.jsUser} ` });
  }

  #attempt(use) {
    try {
      return use(window[this.store]);
    } catch {}
  }

  #entry(name) {
    return this.#attempt((store) => JSON.parse(store.getItem(this.prefix + name)));
  }

  names() {
    const all = this.#attempt(Object.keys) ?? [];
    return all.filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
  }

  get(name) {
    return this.#entry(name)?.value;
  }

  // False if it could not be kept.
  set(name, value) {
    const others = this.names().filter((other) => other !== name);
    if (others.length >= this.most) {
      const ages = others.map((other) => [this.#entry(other)?.at, other]);
      this.delete(ages.sort(([a], [b]) => a - b)[0][1]);
    }
    return this.#attempt((store) => (store.setItem(this.prefix + name, JSON.stringify({ value, at: Date.now() })), true)) ?? false;
  }

  delete(name) {
    this.#attempt((store) => store.removeItem(this.prefix + name));
  }
}
