import * as check from "./check.js";
import { guarded } from "./logger.js";
import { Slot, type StorageLike } from "./storage.js";
import type { Remover } from "./types.js";

export interface Store<State> {
  get(): State;
  /** Replaces the state, saves it, then calls the subscribers, even for an equal value. */
  set(state: State): void;
  subscribe(subscriber: (state: State) => void): Remover;
}

export interface PersistOptions {
  key: string;
  /** Default `localStorage`. */
  storage?: StorageLike;
}

export function createStore<State>(initial: State, persist?: PersistOptions): Store<State> {
  const slot = persist && new Slot(check.string(persist.key, "key"), persist.storage);
  const subscribers = new Set<(state: State) => void>();
  let state = load(slot, initial);
  return {
    get: () => state,
    set(next) {
      state = next;
      if (slot) guarded("Saving a store", () => slot.write(JSON.stringify(next)));
      for (const subscriber of [...subscribers]) {
        if (subscribers.has(subscriber)) guarded("A store's subscriber", () => subscriber(state));
      }
    },
    subscribe(subscriber) {
      subscribers.add(check.callback(subscriber, "subscriber"));
      return () => void subscribers.delete(subscriber);
    },
  };
}

function load<State>(slot: Slot | undefined, initial: State): State {
  try {
    return JSON.parse(slot?.read() ?? "");
  } catch {
    return initial;
  }
}
