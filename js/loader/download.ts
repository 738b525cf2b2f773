import type { Runtime, Source } from "./connection.js";

/** A download that stalls must end, or it could not be tried again. */
const DOWNLOAD_TIMEOUT_MS = 60_000;

/** Fetches the runtime script and the wasm in parallel, and starts the wasm. */
export async function downloadRuntime(importRuntime: () => Promise<Runtime>, wasmUrl: URL): Promise<Runtime> {
  if (typeof WebAssembly !== "object") throw new Error("Sago needs WebAssembly, which this browser has turned off.");
  const signal = AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS);
  const [runtime, response] = await Promise.all([importRuntime(), fetch(wasmUrl, { signal })]);
  await runtime.startFromResponse(response);
  return runtime;
}

/** Calls `download` once and caches its result. A failure is not cached. */
export function cacheRuntime(download: () => Promise<Runtime>): Source {
  let runtime: Runtime | Promise<Runtime> | undefined;
  return () => {
    runtime ??= download().then(
      (loaded) => {
        runtime = loaded;
        return loaded;
      },
      (error: unknown) => {
        runtime = undefined;
        throw error;
      },
    );
    return runtime;
  };
}
