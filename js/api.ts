// The exports of `sago-chat` that need the wasm. A widget alone loads only those that it uses.
export * from "./client/index.js";
export { renderMarkdown } from "./markdown/render.js";
