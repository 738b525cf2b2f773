// What src/markdown asks of the browser.

import { copy } from "../clipboard.js";
import { ENGLISH } from "../labels/english.js";
import { download } from "../wasm.js";

export { splitLongClusters } from "./clusters.js";
export { invalidateDirection, updateDirections } from "./direction.js";
export { loadEntities, needsEntities } from "./entities.js";
export { fitTable } from "./tables.js";

export const englishLabel = (key: keyof typeof ENGLISH): unknown => ENGLISH[key];

export function addCopyButton(block: Element, label: string, copiedLabel: string): void {
  const button = block.appendChild(document.createElement("button"));
  button.type = "button";
  button.className = button.part.value = "ago-code-copy";
  button.title = button.ariaLabel = label;
  button.onclick = () => {
    const code = block.lastElementChild ?? block;
    copy(button, (code.textContent ?? "").replace(/\n$/, ""), code, label, copiedLabel);
  };
}

let highlighter: typeof import("./highlight.js") | undefined;
let loadingHighlighter: Promise<typeof highlighter> | undefined;

/** Colours a code block's finished lines, later. If the highlighter does not load, the code stays plain. */
export function highlight(code: Element, isComplete: boolean): void {
  if (highlighter) {
    highlighter.enqueue(code, isComplete);
    return;
  }
  loadingHighlighter ??= import("./highlight.js").catch(() => undefined);
  loadingHighlighter.then((loaded) => {
    highlighter = loaded;
    loaded?.enqueue(code, isComplete);
  });
}

export function originOf(address: string): string | undefined {
  try {
    const { origin, protocol } = new URL(address, document.baseURI);
    return protocol === "https:" || protocol === "http:" ? origin : undefined;
  } catch {
    return undefined;
  }
}

let clean: ((steps: string) => string) | undefined;
let loadingSanitizer: Promise<boolean> | undefined;

export const sanitize = (steps: string): string | undefined => clean?.(steps);

export function loadSanitizer(done: (loaded: boolean) => void): void {
  loadingSanitizer ??= import("#glue/sago-sanitize.js")
    .then(async (module) => {
      await module.default({ module_or_path: await download(new URL(SANITIZE_WASM_FILE, import.meta.url)) });
      clean = module.sanitize;
      return true;
    })
    .catch(() => {
      loadingSanitizer = undefined;
      return false;
    });
  loadingSanitizer.then(done);
}
