import type { StorageLike } from "../storage.js";

const INDEX = "";

let lastRevision = 0;

/** @internal The part of a storage that holds threads. The wasm keeps an index of their keys, under `""`. */
export class Shelf {
  readonly #storage: StorageLike;
  readonly #prefix: string;
  /** Each text as it was when its revision was last asked for. */
  readonly #seen = new Map<string, { text: string; revision: number }>();

  constructor(storage: StorageLike, prefix: string) {
    this.#storage = storage;
    this.#prefix = `${prefix}:ag-ui.v1`;
  }

  read(key: string): string | undefined {
    try {
      const text = this.#storage.getItem(this.#place(key));
      return (typeof text === "string" && text) || undefined;
    } catch {
      return undefined;
    }
  }

  /** A number that changes whenever the text does. */
  revision(key: string): number | undefined {
    const text = this.read(key);
    if (!text) return void this.#seen.delete(key);
    if (this.#seen.get(key)?.text !== text) this.#seen.set(key, { text, revision: ++lastRevision });
    return this.#seen.get(key)?.revision;
  }

  /** Gives whether the text fitted. */
  write(key: string, text: string): boolean {
    try {
      this.#storage.setItem(this.#place(key), text);
      return true;
    } catch {
      return false;
    }
  }

  remove(key: string): void {
    try {
      if (!this.read(key)) return;
      if (this.#storage.removeItem) this.#storage.removeItem(this.#place(key));
      else this.write(key, "");
    } catch {
      // A blocked storage holds nothing of ours.
    }
  }

  /** The id of the thread that the storage holds at `place`. It follows the owner in the key. */
  threadAt(place: string | null): string | undefined {
    return place?.startsWith(this.#prefix) ? /^:\d+:(.+)/s.exec(place.slice(this.#prefix.length))?.[1] : undefined;
  }

  removeMatching(isMatch: (key: string) => boolean): void {
    const remainingKeys: string[] = [];
    try {
      for (const key of JSON.parse(this.read(INDEX) ?? "[]")) {
        if (!isMatch(key)) remainingKeys.push(key);
        else {
          this.remove(key);
          this.#seen.delete(key);
        }
      }
    } catch {
      // A garbled index names nothing.
    }
    if (remainingKeys.length) this.write(INDEX, JSON.stringify(remainingKeys));
    else this.remove(INDEX);
  }

  #place(key: string): string {
    return key === INDEX ? this.#prefix : `${this.#prefix}:${key}`;
  }
}
