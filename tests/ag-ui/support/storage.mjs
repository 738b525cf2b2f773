import { memoryStorage } from "../../client/support/harness.mjs";

/** Counts the characters that it is given, and as `localStorage` does, refuses to grow past its `quota` of them. */
export function smallStorage(quota, initial) {
  const { items, getItem } = memoryStorage(initial);
  const storage = {
    items,
    getItem,
    quota,
    written: 0,
    size: (held = items) => Object.entries(held).reduce((sum, [key, text]) => sum + key.length + text.length, 0),
    setItem(key, value) {
      if (storage.size({ ...items, [key]: value }) > Math.max(storage.quota, storage.size())) throw new Error("Quota");
      storage.written += value.length;
      items[key] = value;
    },
    removeItem: (key) => delete items[key],
  };
  return storage;
}
