// The rarer character references, such as `&alpha;`. scripts/entities.mjs takes them out of the wasm.
import { initSync } from "#glue/sago.js";
import { download } from "../wasm.js";

let settled = false;
let loading: Promise<void> | undefined;

export const needsEntities = (text: string): boolean =>
  !settled && [...text.matchAll(/&([a-z]\w+);/gi)].some(([, name]) => !COMMON_ENTITIES.includes(name ?? ""));

/** Copies the table in `file` into the wasm's memory. */
export function installEntities(file: ArrayBuffer): void {
  // The wasm is running, so this only returns its exports.
  const { memory } = initSync(undefined as never);
  const numbers = new DataView(file);
  for (let at = 0, length = 0; at < file.byteLength; at += 8 + length) {
    length = numbers.getUint32(at + 4, true);
    new Uint8Array(memory.buffer).set(new Uint8Array(file, at + 8, length), numbers.getUint32(at, true));
  }
  settled = true;
  loading ??= Promise.resolve();
}

/** If they cannot be loaded, they show as they are written. */
export function loadEntities(done?: () => void): Promise<void> {
  loading ??= download(new URL(ENTITIES_FILE, import.meta.url))
    .then(installEntities)
    .catch(() => {
      settled = true;
    });
  return loading.then(done);
}
