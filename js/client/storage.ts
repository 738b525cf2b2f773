/** `localStorage`, `sessionStorage`, or any object like them. */
export interface StorageLike {
  getItem(key: string): string | null | undefined;
  setItem(key: string, value: string): void;
  /** Without it, an AG-UI thread that goes leaves its keys behind, empty. */
  removeItem?(key: string): void;
}

/** @internal Only a page can be reloaded, or be open in several tabs. */
export const IS_BROWSER: boolean = globalThis.window === globalThis;

/** @internal One stored text. It lives in memory where storage is missing, blocked or full. */
export class Slot {
  readonly #key: string;
  readonly #storage: StorageLike | undefined;
  /** What could not be written. */
  #unsaved: string | undefined;

  constructor(key: string, storage?: StorageLike) {
    this.#key = key;
    this.#storage = storage;
  }

  read(): string | undefined {
    try {
      const text = this.#unsaved ?? this.#resolve().getItem(this.#key);
      return typeof text === "string" ? text : undefined;
    } catch {
      return undefined;
    }
  }

  write(text: string): void {
    try {
      this.#resolve().setItem(this.#key, text);
      this.#unsaved = undefined;
    } catch {
      this.#unsaved = text;
    }
  }

  #resolve(): StorageLike {
    return this.#storage ?? getLocalStorage();
  }
}

/**
 * @internal Throws where storage is blocked, and is undefined where there is none.
 *
 * Node's own `localStorage` is a getter that prints a warning, and all users of the process would share it,
 * so outside a page only a value that the program has defined counts.
 */
export function getLocalStorage(): Storage {
  return globalThis.window?.localStorage ?? Object.getOwnPropertyDescriptor(globalThis, "localStorage")?.value;
}
