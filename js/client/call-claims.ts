// The locks and stored markers that crates/core/src/client/claims.rs asks for. No method may throw.
import { getLocalStorage, IS_BROWSER, Slot, type StorageLike } from "./storage.js";

const KEY_PREFIX = "sago:call:";
const MARKER_TTL_MS = 30 * 86_400_000;
/** A write to `localStorage` reaches other tabs asynchronously, so it must have a head start on the lock. */
const UNLOCK_DELAY_MS = 500;

/** Releases each lock that this page holds, by its key. */
const releasers = new Map<string, () => void>();

/** @internal */
export class CallClaims {
  readonly isEnabled: boolean = IS_BROWSER;
  readonly #getStorage: () => StorageLike | undefined;
  #hasPruned = false;

  /** `getStorage` gives undefined for `localStorage`. */
  constructor(getStorage: () => StorageLike | undefined) {
    this.#getStorage = getStorage;
  }

  /** Resolves once the lock is held. An insecure or sandboxed page has no locks, and relies on the markers. */
  lock(key: string): Promise<unknown> {
    return new Promise((onAcquired) => {
      const holdLock = () =>
        new Promise<void>((release) => {
          releasers.set(key, release);
          // A page in the back/forward cache must not keep other tabs waiting.
          addEventListener("pagehide", releaseLocks);
          onAcquired(undefined);
        });
      if (navigator.locks) navigator.locks.request(KEY_PREFIX + key, holdLock).catch(onAcquired);
      else onAcquired(undefined);
    });
  }

  unlock(key: string): void {
    const release = releasers.get(key);
    if (!release) return;
    releasers.delete(key);
    if (!releasers.size) removeEventListener("pagehide", releaseLocks);
    setTimeout(release, UNLOCK_DELAY_MS);
  }

  readMarker(key: string): string | undefined {
    return new Slot(KEY_PREFIX + key, this.#getStorage()).read();
  }

  writeMarker(key: string, text: string): void {
    if (!this.#hasPruned) this.removeMarkers(Date.now() - MARKER_TTL_MS);
    this.#hasPruned = true;
    new Slot(KEY_PREFIX + key, this.#getStorage()).write(text);
  }

  /** Removes the markers written before `timeMs`, from a storage that lists its keys as Web Storage does. */
  removeMarkers(timeMs: number): void {
    try {
      const storage = this.#getStorage() ?? getLocalStorage();
      for (const key of Object.keys(storage).filter((key) => key.startsWith(KEY_PREFIX))) {
        if (JSON.parse(storage.getItem(key) ?? "").at < timeMs) storage.removeItem?.(key);
      }
    } catch {
      // A blocked storage has no markers.
    }
  }
}

function releaseLocks(): void {
  for (const release of releasers.values()) release();
  releasers.clear();
}
