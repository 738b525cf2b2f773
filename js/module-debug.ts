// js/module.ts for debug builds, whose wasm is above Chrome's 8 MB limit for synchronous compilation.

import { defineElement } from "./loader/element.js";
import { loadClientParts, startFromModule } from "./runtime.js";
import { compileWasm } from "./wasm.js";
import { mountChatWidget } from "./widget-exports.js";

export * from "./api.js";
export * from "./widget-exports.js";

await startFromModule(await compileWasm(new URL(WASM_FILE, import.meta.url)));
await loadClientParts();
defineElement(mountChatWidget);
