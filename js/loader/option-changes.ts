// Compares the options of one render of `<sago-chat>` with those of the previous one.
import type { AgoConfig } from "../api.js";
import { isInstanceOf } from "../globals.js";
import type { ChatWidgetOptions } from "./options.js";

type Fields = Record<string, unknown>;

/** Keys whose values are objects with methods, which are neither copied nor compared by content. */
const OPAQUE_KEYS = /^(client|session|storage|threadStorage)$/;
/** Options that the current view can apply, and attributes that are not options. */
const LIVE_OPTIONS = /^(theme|colors|colorScheme|width|height|config|id|class|style|hidden|inert|aria.*)$/;

/** All functions serialize alike, since a render creates new ones. A `Headers` serializes as its entries. */
const serialize = (value: unknown): string | undefined =>
  JSON.stringify(value, (key, field) => {
    if (OPAQUE_KEYS.test(key)) return undefined;
    return typeof field === "function" || (isInstanceOf<Headers>(field, "Headers") ? [...field] : field);
  });

/** Serializes the options whose change requires a new view. */
export function serializeStructure(options: ChatWidgetOptions): string {
  const entries = Object.entries(options).filter(
    ([key, value]) => !LIVE_OPTIONS.test(key) && typeof value !== "function",
  );
  const { agent, permission, onTicket, onFeedback } = options.config ?? {};
  return `${serialize([entries, agent, permission, onTicket, onFeedback])}`;
}

/** Returns the argument for `updateConfig`. A removed key is `null`, and the identity changes as a whole. */
export function diffConfig(previous: AgoConfig = {}, next: AgoConfig = {}): Partial<AgoConfig> {
  const changes: Fields = {};
  for (const key of Object.keys({ ...previous, ...next }) as (keyof AgoConfig)[]) {
    if (OPAQUE_KEYS.test(key)) continue;
    if (serialize(previous[key] ?? "") !== serialize(next[key] ?? "")) changes[key] = next[key] ?? null;
  }
  if (!("userJwt" in changes || "userEmail" in changes)) return changes;
  return { ...changes, userJwt: next.userJwt ?? "", userEmail: next.userEmail ?? "" };
}

/** Copies `getLatest()` deeply. Each function in the copy calls the one that `getLatest()` has at the time of the call. */
export function bindToLatest<Value>(getLatest: () => Value): Value {
  const value = getLatest();
  if (typeof value === "function") return ((...args: unknown[]) => (getLatest() as typeof value)?.(...args)) as Value;
  if (!Array.isArray(value) && value?.constructor !== Object) return value;
  const copy = (Array.isArray(value) ? [] : {}) as Fields;
  for (const [key, field] of Object.entries(value)) {
    copy[key] = OPAQUE_KEYS.test(key) ? field : bindToLatest(() => (getLatest() as Fields | undefined)?.[key]);
  }
  return copy as Value;
}
