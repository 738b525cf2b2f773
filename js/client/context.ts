import * as check from "./check.js";
import { guarded } from "./logger.js";

/** Something that the page tells the model with each message. */
export interface ContextEntry {
  name?: string;
  description?: string;
  data?: Record<string, unknown>;
  /** It will not change in this thread, so a server can put it where prompts are cached. */
  stable?: boolean;
}

export interface ContextSnapshot {
  entries: Record<string, ContextEntry>;
}

export type DynamicContextProvider = () => ContextEntry | null | undefined;

export class ClientContextRegistry {
  readonly #entries = new Map<string, ContextEntry>();
  readonly #providers = new Map<string, DynamicContextProvider>();

  set(key: string, entry: ContextEntry): void {
    this.#entries.set(check.string(key, "key"), check.object(entry, "entry"));
  }

  remove(key: string): boolean {
    return this.#entries.delete(key);
  }

  addDynamicProvider(key: string, provider: DynamicContextProvider): void {
    this.#providers.set(check.string(key, "key"), check.callback(provider, "provider"));
  }

  removeDynamicProvider(key: string): boolean {
    return this.#providers.delete(key);
  }

  /** Runs the providers. One that throws or gives nothing is left out. */
  getSnapshot(): ContextSnapshot | null {
    const entries = new Map(this.#entries);
    for (const [key, provider] of [...this.#providers]) {
      const entry = guarded(`The context provider "${key}"`, provider);
      if (entry) entries.set(key, entry);
    }
    return entries.size ? { entries: Object.fromEntries(entries) } : null;
  }

  clear(): void {
    this.#entries.clear();
    this.#providers.clear();
  }
}
