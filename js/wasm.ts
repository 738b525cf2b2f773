/** A download that stalls must end in an error, so that it can be tried again. */
const PART_TIMEOUT_MS = 30_000;

const instantiatedParts = new Set<string>();
let embeddedParts: Record<string, BufferSource> | undefined;

/** Node cannot fetch a file. A static import of `node:fs` would break browser bundlers. */
function readLocalFile(url: URL): ArrayBuffer | undefined {
  if (url.protocol !== "file:") return undefined;
  return new Uint8Array(process.getBuiltinModule("node:fs").readFileSync(url)).buffer;
}

/** Compiles a lazy part, whatever media type it is served under. */
export async function compileWasm(url: URL): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await download(url));
}

/** Instantiates a lazy part once. A second instance would reset the part's static data. */
export function instantiatePart(name: string, module: WebAssembly.Module, imports: WebAssembly.Imports): void {
  if (!instantiatedParts.has(name)) new WebAssembly.Instance(module, imports);
  instantiatedParts.add(name);
}

/** Calls `load`, during which the wasm's requests for a lazy part are answered synchronously from `parts`. */
export function withEmbeddedParts(parts: typeof embeddedParts, load: () => void): void {
  embeddedParts = parts;
  try {
    load();
  } finally {
    embeddedParts = undefined;
  }
}

/** Returns false outside `withEmbeddedParts`, where the part has to be downloaded. */
export function instantiateEmbeddedParts(imports: WebAssembly.Imports): boolean {
  for (const [name, bytes] of Object.entries(embeddedParts ?? {})) {
    if (!instantiatedParts.has(name)) instantiatePart(name, new WebAssembly.Module(bytes), imports);
  }
  return embeddedParts !== undefined;
}

export async function download(url: URL): Promise<ArrayBuffer> {
  const localFile = readLocalFile(url);
  if (localFile) return localFile;
  const response = await fetch(url, { signal: AbortSignal.timeout(PART_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${url} answered with HTTP ${response.status}.`);
  return response.arrayBuffer();
}
