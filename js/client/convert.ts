// Between the wire's spelling, in which the wasm speaks, and the one that callers know.
import type { AgoMessage, Conversation, ConversationList, LoadedConversation } from "./types.js";

type Fields = Record<string, unknown>;

/** These hold a server's or a model's own keys, which stay as they are. */
const OPEN_FIELDS = new Set(["data", "arguments", "ticket", "formSchema", "form_schema"]);
const RENAMED = new Map([
  ["tool_call_data", "toolCalls"],
  ["toolCalls", "tool_call_data"],
  ["file_url", "url"],
]);

function respell(value: unknown, rename: (key: string) => string): unknown {
  if (Array.isArray(value)) return value.map((item) => respell(item, rename));
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  const fields: Fields = {};
  for (const [key, field] of Object.entries(value)) {
    if (field !== null) fields[RENAMED.get(key) ?? rename(key)] = OPEN_FIELDS.has(key) ? field : respell(field, rename);
  }
  return fields;
}

/** camelCase keys, and no null. */
export function fromWire<T>(value: unknown): T {
  return respell(value, (key) => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())) as T;
}

export function toWire(value: object): unknown {
  return respell(value, (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
}

export function toMessage(raw: unknown): AgoMessage {
  const message = fromWire<AgoMessage>(raw);
  message.conversationId ??= "";
  message.createdAt = new Date(message.createdAt);
  return message;
}

export function toConversation(raw: unknown): Conversation {
  const { id, title, created_at, last_message_at, messages } = raw as Conversation & Record<string, string | undefined>;
  const lastMessageDate = new Date(last_message_at || created_at || 0);
  return { id, title, lastMessageDate, ...(messages && { messages: messages.map(toMessage) }) };
}

export function toLoaded(raw: unknown): LoadedConversation {
  return { ...toConversation(raw), ...((raw as LoadedConversation).refreshed && { refreshed: true }) };
}

export function toConversationList(raw: unknown): ConversationList {
  const page = raw as { data: unknown[]; has_more: boolean; total: number | null };
  const data = page.data.map(toConversation);
  return Object.assign([...data], { data, hasMore: page.has_more, total: page.total ?? data.length });
}
