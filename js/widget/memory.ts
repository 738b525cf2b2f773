// What a widget stores for the next page. docs/stored-formats.md gives the format.
import { type ConversationSession, DEFAULT_TTL_MS } from "../client/session.js";
import { Slot, type StorageLike } from "../client/storage.js";
import type { ChatWidgetOptions } from "../loader/options.js";

const VERSION = 1;

export interface Kept {
  /** A fingerprint of the visitor that the rest belongs to. */
  owner?: string;
  draft?: string;
  thread?: string;
  /** Those with no whole answer, and the thread that they were asked in. */
  questions?: unknown[];
  questionsIn?: string;
  /** A ticket form that is being filled in. */
  ticket?: { call: string; entered: Record<string, string> };
  /** A ticket exists, and its tool call has yet to be told. */
  unsentReply?: unknown;
  /** A turn was running. The loader reads this. */
  unfinished?: boolean;
}

/** Merely reading a storage throws where it is blocked, so that is left to the moment of use. */
const lazily = (storage: () => Storage): StorageLike => ({
  getItem: (key) => storage().getItem(key),
  setItem: (key, value) => storage().setItem(key, value),
  removeItem: (key) => storage().removeItem(key),
});

const TAB = lazily(() => sessionStorage);

function read(slot: Slot | undefined): (Kept & { at?: number }) | undefined {
  try {
    const { version, owner, draft, ...rest } = JSON.parse(slot?.read() ?? "");
    if (version === VERSION && typeof owner === "string") return { ...rest, owner, draft: `${draft ?? ""}` };
  } catch {
    // Garbage is the same as nothing.
  }
}

export class Memory {
  /** Where the conversation lasts, if anywhere. */
  readonly storage: StorageLike | undefined;
  /** This tab's record, which another tab can never overwrite. */
  readonly #tab: Slot | undefined;
  /** The draft again, beside the session, for a tab that has no record yet. */
  readonly #lasting: Slot | undefined;
  readonly #session: ConversationSession | undefined;
  readonly #resumes: boolean;
  readonly #key: string;
  #kept: Kept;

  constructor(key: string, options: ChatWidgetOptions, session: ConversationSession | undefined) {
    const { persistConversation: persist, placement, autoResume } = options;
    const { storage = lazily(() => localStorage), ttlMs = DEFAULT_TTL_MS } = typeof persist === "object" ? persist : {};
    const tabStorage = persist === false ? undefined : TAB;
    this.storage = session ? storage : tabStorage;
    this.#session = session;
    this.#key = key;
    this.#resumes = placement !== "bubble" || autoResume !== false;
    this.#tab = tabStorage && new Slot(key, tabStorage);
    this.#lasting = session && new Slot(`${key}:draft`, storage);
    const found = read(this.#tab) ?? read(this.#lasting) ?? {};
    const isStale = session && !(Date.now() - (found.at ?? 0) <= ttlMs);
    this.#kept = isStale ? { owner: found.owner } : found;
  }

  get owner(): string | undefined {
    return this.#kept.owner;
  }

  get ticket(): Kept["ticket"] {
    return this.#kept.ticket;
  }

  get unsentReply(): unknown {
    return this.#kept.unsentReply;
  }

  /** A turn that this tab left running is resumed, whichever thread another tab has used since. */
  recall(): Kept {
    const { unfinished, thread, draft } = this.#kept;
    if (unfinished) return { ...this.#kept };
    if (!this.#resumes) return { draft };
    return { ...this.#kept, thread: this.#session ? (this.#session.getLastActiveThread() ?? "") : thread };
  }

  keep(changes: Kept): void {
    const isNews = (key: keyof Kept) => key in changes && changes[key] !== this.#kept[key];
    const isLasting = isNews("draft") || isNews("owner") || isNews("unsentReply");
    Object.assign(this.#kept, changes);
    const { owner, draft, unsentReply } = this.#kept;
    const stamp = { version: VERSION, at: Date.now() };
    this.#tab?.write(JSON.stringify({ ...this.#kept, ...stamp }));
    if (isLasting) this.#lasting?.write(JSON.stringify({ owner, draft, unsentReply, ...stamp }));
  }

  /** Whether a reload would find the draft. Storage may be turned off, blocked or full. */
  isStored(): boolean {
    const found = this.#tab && read(new Slot(this.#key, TAB));
    return found?.draft === (this.#kept.draft ?? "");
  }

  /** `""` forgets the thread. */
  recordThread(thread: string, lastMessageAt: number): void {
    this.keep({ thread });
    if (thread) this.#session?.setActiveThread(thread, lastMessageAt);
    else this.#session?.clear();
  }

  forget(): void {
    this.#kept = {};
    this.#tab?.write("");
    this.#lasting?.write("");
    this.#session?.clear();
  }
}
