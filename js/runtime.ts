// What each entry loads beside the wasm.
import init, { initSync, loadEmbeddedExtras, loadExtras } from "#glue/sago.js";
import { loadAgUi, loadEmbeddedAgUi } from "./client/ag-ui/part.js";
import type { EmbeddedFiles } from "./embedded-files.js";
import { installEntities, loadEntities } from "./markdown/entities.js";
import { withEmbeddedParts } from "./wasm.js";

export { attachWidget } from "./widget/attach.js";

/** Instantiates the wasm, unless another entry has already done so. */
export async function startFromModule(module: WebAssembly.Module): Promise<void> {
  await init({ module_or_path: module });
}

/** Compiles the wasm, whatever media type it is served under, and instantiates it. */
export async function startFromResponse(response: Response): Promise<void> {
  if (!response.ok) throw new Error(`${response.url} answered with HTTP ${response.status}.`);
  // The bindings recognise a response by `instanceof`, which fails on a page that has replaced that global.
  const canStream = typeof Response === "function" && response instanceof Response;
  await init({ module_or_path: canStream ? response : await (response as Response).arrayBuffer() });
}

/** Loads what the client's synchronous functions need, after `startFromResponse`. */
export async function loadClientParts(): Promise<void> {
  await Promise.all([loadExtras(), loadAgUi(), loadEntities()]);
}

/** The synchronous equivalent of `startFromResponse` and `loadClientParts`. */
export function startFromEmbeddedFiles({ wasm, entities, parts }: EmbeddedFiles<Uint8Array<ArrayBuffer>>): void {
  initSync({ module: wasm });
  installEntities(entities.buffer);
  withEmbeddedParts(parts, () => {
    loadEmbeddedExtras();
    loadEmbeddedAgUi();
  });
}
