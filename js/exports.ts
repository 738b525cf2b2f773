// What `Sago.load()` resolves to: the exports of js/module.ts, without starting the wasm.
export * from "./api.js";
export * from "./widget-exports.js";
