import { activeThread, isForeignRecord, threadRecord } from "#glue/sago.js";
import * as check from "./check.js";
import { ID_KEY, IdStorage } from "./id-storage.js";
import type { StorageLike } from "./storage.js";

/** @internal Two hours. */
export const DEFAULT_TTL_MS = 7_200_000;

export interface ConversationSessionOptions {
  /** Default `localStorage`. */
  storage?: StorageLike;
  /** Where the anonymous id is stored. Default `ago_widget_id`. */
  key?: string;
  widgetId?: string;
  /** Default `ago_last_thread`. */
  threadKey?: string;
  /** How long after its last message a thread is resumed. Default two hours. */
  ttlMs?: number;
}

/** What a browser remembers of a visitor: an anonymous id and the last thread. */
export interface ConversationSession {
  readonly widgetId: string;
  readonly key: string;
  getLastActiveThread(): string | null;
  /** Without a time, the thread is recorded but never resumed. */
  setActiveThread(id: string, lastMessageAt?: Date | number): void;
  /** Forgets the thread, and keeps the anonymous id. */
  clear(): void;
  /** Forgets the thread and replaces the anonymous id, as when a visitor signs out. */
  renew(): void;
}

/** @internal The key of a function that gives a session's `IdStorage`. A framework's proxy of the object would break it. */
export const GET_ID_STORAGE = Symbol();

export function createConversationSession(options: ConversationSessionOptions = {}): ConversationSession {
  const { storage, key = ID_KEY, threadKey, widgetId } = check.object(options, "options");
  const ttlMs = check.limit(options.ttlMs, "ttlMs") ?? DEFAULT_TTL_MS;
  const ids = new IdStorage(storage, key, threadKey, widgetId);
  const { threadSlot } = ids;
  const session = {
    [GET_ID_STORAGE]: () => ids,
    get widgetId(): string {
      return ids.exposeId();
    },
    key,
    getLastActiveThread: (): string | null => activeThread(threadSlot.read() ?? "", ids.id, ttlMs) ?? null,
    setActiveThread(id: string, lastMessageAt?: Date | number): void {
      const at = lastMessageAt == null ? Number.NaN : new Date(lastMessageAt).getTime();
      threadSlot.write(threadRecord(check.id(id, "id"), at, ids.hasOwners() ? ids.id : undefined));
    },
    clear(): void {
      if (!isForeignRecord(threadSlot.read() ?? "", ids.id)) threadSlot.write(threadRecord(undefined, Number.NaN));
    },
    renew(): void {
      session.clear();
      ids.renew();
    },
  };
  if (threadSlot.read() && !session.getLastActiveThread()) session.clear();
  return session;
}
