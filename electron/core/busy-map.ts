const DELETES_PER_RENEWAL = 128;

/**
 * A map whose entries come and go with each request. V8 links each outgrown table of a Map to the next, so once one
 * is in the old generation, the collector keeps and promotes every later entry. A fresh Map breaks that chain.
 */
export class BusyMap<Key, Value> {
  #map = new Map<Key, Value>();
  #deletes = 0;

  get(key: Key): Value | undefined {
    return this.#map.get(key);
  }

  set(key: Key, value: Value): void {
    this.#map.set(key, value);
  }

  delete(key: Key): void {
    this.#map.delete(key);
    if (++this.#deletes < DELETES_PER_RENEWAL + 8 * this.#map.size) return;
    this.#deletes = 0;
    this.#map = new Map(this.#map);
  }

  values(): Value[] {
    return [...this.#map.values()];
  }
}
