// The session and client of a widget that is given only a config.
import { AgoClient } from "../client/client.js";
import type { AgoConfig } from "../client/config.js";
import { type ConversationSession, createConversationSession } from "../client/session.js";
import type { ChatWidgetOptions } from "../loader/options.js";

export function sessionFor({
  persistConversation,
  placement,
  config,
}: ChatWidgetOptions): ConversationSession | undefined {
  const persist = persistConversation ?? placement === "bubble";
  if (!persist) return undefined;
  const given = persist === true ? {} : persist;
  return config?.session ?? createConversationSession({ ...given, widgetId: given.widgetId ?? config?.widgetId });
}

export function ownClient(
  { config, persistConversation }: ChatWidgetOptions,
  session?: ConversationSession,
): AgoClient {
  if (session) return new AgoClient({ ...config, session, widgetId: undefined } as AgoConfig);
  if (persistConversation !== false || config?.widgetId || config?.session) return new AgoClient(config as AgoConfig);
  return new AgoClient({ ...config, session: createMemorySession() } as AgoConfig);
}

/** Moves an existing client to the anonymous id that `ownClient` would give it, after storage was turned on or off. */
export function replaceSession(
  client: AgoClient,
  { config, persistConversation }: ChatWidgetOptions,
  session?: ConversationSession,
): void {
  if (config?.widgetId || config?.session) return;
  const createSession = persistConversation === false ? createMemorySession : createConversationSession;
  client.updateConfig({ session: session ?? createSession() });
}

/** With nothing written, the browser's anonymous id could not be tied to this user, so it is not used. */
function createMemorySession(): ConversationSession {
  const items = new Map<string, string>();
  return createConversationSession({ storage: { getItem: (key) => items.get(key), setItem: items.set.bind(items) } });
}
