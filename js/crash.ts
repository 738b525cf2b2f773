// A panic ends in a trap, after which the wasm's state cannot be trusted. All widgets share that state.

export let crash: Error | undefined;
export const crashListeners = new Set<(error: Error) => void>();

/** scripts/bundle.mjs has the glue pass the wasm's exports through this, so no way in is missed. */
export function watchForCrashes(exports: Record<string, unknown>): Record<string, unknown> {
  const watched = (entry: (...args: unknown[]) => unknown) => {
    return (...args: unknown[]) => {
      try {
        return entry(...args);
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError && !crash) {
          crash = error;
          for (const listener of crashListeners) listener(error);
        }
        throw error;
      }
    };
  };
  const entries = Object.entries(exports);
  return Object.fromEntries(entries.map(([name, it]) => [name, typeof it === "function" ? watched(it as never) : it]));
}
