// The way from a frame to its chat: loads the wasm when first needed, and keeps early calls in order.
import type { AgoClient } from "../api.js";
import type * as RuntimeModule from "../runtime.js";
import type { Chat } from "../widget/attach.js";
import { guarded } from "./dom.js";

export type Runtime = typeof RuntimeModule;

/** Gives the running wasm, with no promise if it is there already. */
export type Source = () => Runtime | Promise<Runtime>;

/** Returns the chat, or a promise for what it still needs. It is called again once that resolves. */
type Connect = (previousChat: Chat | undefined) => Chat | Promise<unknown>;

interface Call {
  run(chat: Chat): void;
  /** Set if a caller awaits the result. */
  reject?(error: unknown): void;
}

const SLOW_LOAD_MS = 30_000;

export class Connection {
  chat: Chat | undefined;
  isWanted = false;
  isClosed = false;
  /** The chat of a view that was replaced, until the new view takes over its client. */
  #previousChat: Chat | undefined;
  #calls: Call[] = [];
  #isLoading = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #connect: Connect;
  readonly #onFailure: (error: unknown) => void;

  constructor(connect: Connect, onFailure: (error: unknown) => void) {
    this.#connect = connect;
    this.#onFailure = onFailure;
  }

  get client(): AgoClient | undefined {
    return (this.chat ?? this.#previousChat)?.client;
  }

  /** A failed load is forgotten, so the next call tries again. */
  async load(): Promise<void> {
    if (this.chat || this.#isLoading || this.isClosed) return;
    this.isWanted = this.#isLoading = true;
    // A download that is slow is reported, and still used if it ends.
    this.#timer = setTimeout(
      () => this.#fail(new Error(`Sago's files did not load in ${SLOW_LOAD_MS} ms.`)),
      SLOW_LOAD_MS,
    );
    try {
      const connect = () => this.#connect(this.#previousChat);
      let result = connect();
      while ("then" in result) {
        await result;
        if (this.isClosed) return;
        result = connect();
      }
      const chat = result;
      this.chat = chat;
      this.#previousChat = undefined;
      for (const call of this.#calls.splice(0)) if (!this.isClosed) guarded(() => call.run(chat));
      // The page first gets to finish setting the client up.
      queueMicrotask(() => this.chat?.start());
    } catch (error) {
      if (!this.isClosed) this.#fail(error);
    } finally {
      clearTimeout(this.#timer);
      this.#isLoading = false;
    }
  }

  whenLoaded(run: (chat: Chat) => void): void {
    if (this.chat) run(this.chat);
    else if (!this.isClosed) this.#calls.push({ run });
  }

  /** Rejects if the load fails, and gives `undefined` if the widget is destroyed first. */
  request<Result>(call: (chat: Chat) => Result, startsLoad = true): Promise<Awaited<Result> | undefined> {
    return new Promise((resolve, reject) => {
      const run = (chat: Chat) => resolve((async () => call(chat))() as Promise<Awaited<Result>>);
      if (this.isClosed) return resolve(undefined);
      if (this.chat) return run(this.chat);
      this.#calls.push({ run, reject: (error) => (this.isClosed ? resolve(undefined) : reject(error)) });
      if (startsLoad) this.load();
    });
  }

  /** For a read that cannot wait. */
  now(what: string): Chat {
    this.load();
    if (this.chat) return this.chat;
    throw new Error(`Sago has not loaded yet: await the widget's \`ready\` before using ${what}.`);
  }

  /** Separates the chat from its view. The next `load` passes it to `connect`. */
  detach(): void {
    const { chat } = this;
    this.#previousChat ??= chat;
    this.chat = undefined;
    chat?.detach();
  }

  /** Returns the chat, for the caller to destroy. */
  close(): Chat | undefined {
    const chat = this.chat ?? this.#previousChat;
    this.isClosed = true;
    clearTimeout(this.#timer);
    for (const call of this.#calls.splice(0)) call.reject?.(undefined);
    this.chat = this.#previousChat = undefined;
    return chat;
  }

  #fail(error: unknown): void {
    for (const call of this.#calls) call.reject?.(error);
    this.#calls = this.#calls.filter((call) => !call.reject);
    this.#onFailure(error);
  }
}
