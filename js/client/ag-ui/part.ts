import * as glue from "#glue/sago.js";

/** @internal Whether the wasm part that speaks AG-UI is there. */
export let hasAgUi = false;

/** @internal */
export async function loadAgUi(): Promise<void> {
  await glue.loadAgUi();
  hasAgUi = true;
}

/** @internal */
export function loadEmbeddedAgUi(): void {
  glue.loadEmbeddedAgUi();
  hasAgUi = true;
}
