// The stored anonymous ids. crates/core/src/session/owners.rs decides which user gets which.
import { randomUuid } from "#glue/sago.js";
import { IS_BROWSER, Slot, type StorageLike } from "./storage.js";

/** @internal */
export const ID_KEY = "ago_widget_id";

/** @internal The texts in storage, as the wasm reads and returns them. */
export interface StoredIds {
  id: string;
  thread: string;
  owners: string;
  is_fixed: boolean;
}

/** @internal */
export interface IdWatcher {
  onIdsChanged(): void;
}

/** Held weakly, so that a client that the page forgets is collected. */
const watchers = new Set<WeakRef<IdWatcher>>();
const references = new WeakMap<IdWatcher, WeakRef<IdWatcher>>();

/** The storage whose id the page last read from a session. */
let exposedStorage: IdStorage | undefined;

/** @internal The storage that `id` came from, if the page only passes on a session's id and has not chosen it. */
export function findIdStorage(id: string | undefined): IdStorage | undefined {
  return exposedStorage?.id === id ? exposedStorage : undefined;
}

/** @internal */
export class IdStorage {
  /** Undefined stands for `localStorage`. */
  readonly storage: StorageLike | undefined;
  readonly threadSlot: Slot;
  /** The id that was last read or assigned through this object. Another tab may have stored a later one. */
  id: string;
  readonly #idSlot: Slot;
  readonly #ownersSlot: Slot;
  #isFixed: boolean;

  constructor(storage?: StorageLike, key: string = ID_KEY, threadKey = "ago_last_thread", fixedId?: string) {
    this.storage = storage;
    this.threadSlot = new Slot(threadKey, storage);
    this.#idSlot = new Slot(key, storage);
    this.#ownersSlot = new Slot(`${key}:owners`, storage);
    this.#isFixed = !!fixedId && !findIdStorage(fixedId);
    // A page that has removed the id means to forget all of the browser's users.
    if (!this.#idSlot.read()) updateSlot(this.#ownersSlot, "");
    this.id = fixedId || this.#readId();
    updateSlot(this.#idSlot, this.id);
  }

  exposeId(): string {
    if (!this.#isFixed) exposedStorage = this;
    return this.id;
  }

  /** Whether the browser has had a user who was not a guest. */
  hasOwners(): boolean {
    return !!this.#ownersSlot.read();
  }

  read(): StoredIds {
    const [thread = "", owners = ""] = [this.threadSlot.read(), this.#ownersSlot.read()];
    return { id: this.#readId(), thread, owners, is_fixed: this.#isFixed };
  }

  write({ id, thread, owners, is_fixed }: StoredIds): void {
    [this.id, this.#isFixed] = [id, is_fixed];
    updateSlot(this.#ownersSlot, owners);
    updateSlot(this.#idSlot, id);
    updateSlot(this.threadSlot, thread);
    // The `storage` event does not reach the page that wrote.
    if (owners) queueMicrotask(notifyWatchers);
  }

  renew(): void {
    this.write({ ...this.read(), id: randomUuid(), owners: "", is_fixed: false });
  }

  #readId(): string {
    const id = this.#idSlot.read();
    // Anything else could not be sent as a header.
    return id && /^[ -~]+$/.test(id) ? id : randomUuid();
  }
}

/** @internal Calls `watcher` whenever another client or tab may have revoked an id. */
export function watchIds(watcher: IdWatcher): void {
  if (!IS_BROWSER || references.has(watcher)) return;
  const reference = new WeakRef(watcher);
  references.set(watcher, reference);
  watchers.add(reference);
  addEventListener("storage", handleStorageEvent);
  // A page in the back/forward cache receives no `storage` events.
  addEventListener("pageshow", notifyWatchers);
}

/** @internal */
export function unwatchIds(watcher: IdWatcher): void {
  const reference = references.get(watcher);
  references.delete(watcher);
  if (reference) removeReference(reference);
}

function removeReference(reference: WeakRef<IdWatcher>): void {
  watchers.delete(reference);
  if (watchers.size) return;
  removeEventListener("storage", handleStorageEvent);
  removeEventListener("pageshow", notifyWatchers);
}

function handleStorageEvent({ key }: StorageEvent): void {
  if (key?.endsWith(":owners")) notifyWatchers();
}

function notifyWatchers(): void {
  for (const reference of watchers) {
    const watcher = reference.deref();
    if (watcher) watcher.onIdsChanged();
    else removeReference(reference);
  }
}

function updateSlot(slot: Slot, text: string): void {
  if (text !== (slot.read() ?? "")) slot.write(text);
}
