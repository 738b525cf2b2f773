// The page's side of the AG-UI wire, as the wasm sees it. No method that the wasm calls may throw.
import { randomUuid } from "#glue/sago.js";
import { type AgoError, describe } from "../errors.js";
import { warnAlways } from "../logger.js";
import type { StorageLike } from "../storage.js";
import { readFiles } from "./files.js";
import type { AgUiConfig, AgUiFeedback, AgUiTicket } from "./options.js";
import { loadAgUi } from "./part.js";
import { Shelf } from "./shelf.js";

/** @internal */
export class AgUiHost {
  readonly #options: AgUiConfig;
  #shelf: Shelf | undefined;
  #hasWarned = false;
  /** Stores what is not yet stored. */
  onUnload = (): void => {};
  readState = (_conversationId: string): { state: unknown; stale: boolean } | undefined => undefined;

  /** `options` are live: the client merges each update into them. */
  constructor(options: AgUiConfig) {
    this.#options = options;
  }

  /** Keeps threads in `storage`, under keys that start with `prefix`, or with none in memory only. */
  keepIn(storage: StorageLike | null | undefined, prefix = "sago"): void {
    this.#shelf = storage ? new Shelf(storage, prefix) : undefined;
  }

  hasStorage(): boolean {
    return this.#shelf !== undefined;
  }

  read(key: string): string | undefined {
    return this.#shelf?.read(key);
  }

  revision(key: string): number | undefined {
    return this.#shelf?.revision(key);
  }

  size(key: string): number {
    return this.read(key)?.length ?? 0;
  }

  write(key: string, text: string): boolean {
    return this.#shelf?.write(key, text) ?? false;
  }

  remove(key: string): void {
    this.#shelf?.remove(key);
  }

  reportFull(): void {
    if (!this.#hasWarned) warnAlways("Storage is full or blocked, so this conversation is kept only in memory.");
    this.#hasWarned = true;
  }

  threadAt(place: string | null): string | undefined {
    return this.#shelf?.threadAt(place);
  }

  /** Removes the conversations in `scopes`, or with `isInverted` all others. */
  removeConversations(scopes: string[], isInverted: boolean): void {
    // A page's key has its hash and `@` in front of its conversation's key.
    const isInScope = (key: string) => scopes.some((scope) => key.replace(/^\d+@/, "").startsWith(scope));
    this.#shelf?.removeMatching((key) => isInScope(key) !== isInverted);
  }

  watchUnload(on: boolean): void {
    globalThis.window?.[on ? "addEventListener" : "removeEventListener"]?.("pagehide", this.onUnload);
  }

  async errand(
    name: "load" | "readFiles" | "fileTicket" | "giveFeedback",
    argument: never,
    files: File[],
  ): Promise<string> {
    try {
      // The page's code runs only once the wasm has returned.
      await undefined;
      return JSON.stringify({ value: await this[name](argument, files) });
    } catch (thrown) {
      const { code, statusCode } = Object(thrown) as Partial<AgoError>;
      const error = {
        message: describe(thrown),
        code: typeof code === "string" ? code : "callback_failed",
        status: typeof statusCode === "number" ? statusCode : undefined,
      };
      return JSON.stringify({ error });
    }
  }

  load = loadAgUi;
  readFiles = readFiles;

  async fileTicket(ticket: AgUiTicket, files: File[]): Promise<object> {
    const receipt = await this.#options.onTicket?.({ ...ticket, files });
    return { id: String(receipt?.id ?? "") || randomUuid(), url: receipt?.url };
  }

  async giveFeedback({ reasons = [], comment = "", ...feedback }: AgUiFeedback): Promise<void> {
    await this.#options.onFeedback?.({ ...feedback, reasons, comment });
  }
}
