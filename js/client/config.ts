import type { AgUiConfig } from "./ag-ui/options.js";
import type { ConversationSession } from "./session.js";
import type { ClientFunctionInvocation, ClientFunctionsMode } from "./types.js";

export interface AgoConfig extends AgUiConfig {
  /** The chat server, such as `https://chat.example.com` or `/chat`. Required unless there is an `agUiUrl`. */
  baseUrl?: string;
  /** The default agent's id or slug. */
  agent?: string;
  /** An older name for `agent`. */
  defaultAgentId?: string;
  /** `""` or `null` removes it, as for the next two. */
  userEmail?: string | null;
  userJwt?: string | null;
  permission?: string | null;
  /** Asked for a fresh token after a 401. The request is then repeated, once. */
  getUserJwt?: (() => string | null | undefined | Promise<string | null | undefined>) | null;
  /** The anonymous id, a credential. By default one is made and stored. */
  widgetId?: string;
  /** Keeps the anonymous id, in place of `localStorage`. */
  session?: ConversationSession;
  debug?: boolean;
  /** Default `"pause"`. */
  clientFunctionsMode?: ClientFunctionsMode;
  /** True holds the call for approval. So does a throw. */
  approvalPolicy?: ((invocation: ClientFunctionInvocation) => boolean) | null;
  /** Default 50,000. `Infinity` lifts the cap. */
  maxFunctionResultBytes?: number;
  /** Default 10. */
  maxActivityEntries?: number;
  /** Default true. */
  warnOnEmptyReply?: boolean;
  /** Accepted, and ignored. */
  proactive?: unknown;
}

/** For each key: its names in `window.AGO`, and its names as a meta tag or a `data-` attribute. */
const SOURCES: readonly [key: keyof AgoConfig, globals: string[], markup: string[]][] = [
  ["baseUrl", ["basepath"], ["ago-base-url"]],
  ["widgetId", ["widgetId"], ["ago-widget-id"]],
  ["agent", ["agent", "defaultAgent"], ["ago-agent", "ago-agent-id"]],
  ["permission", ["permission"], ["ago-permission"]],
  ["userEmail", ["email"], ["ago-user-email"]],
  ["userJwt", ["jwt"], []],
];

/** The config that the page spells out, under `overrides`. `null` if that gives no `baseUrl`. */
export function autoDetectConfig(overrides?: Partial<AgoConfig>): AgoConfig | null {
  const config = detect(overrides);
  return config.baseUrl || config.agUiUrl ? config : null;
}

/** @internal */
export function detect(overrides?: Partial<AgoConfig>): AgoConfig {
  const page = globalThis.document as Partial<Document> | undefined;
  const globals = (globalThis.window as { AGO?: Record<string, unknown> } | undefined)?.AGO;
  const carriers = [page?.body, ...(page?.querySelectorAll?.("script[data-ago-base-url]") ?? [])];
  const config: Record<string, unknown> = { ...overrides, agent: overrides?.agent || overrides?.defaultAgentId };
  for (const [key, globalNames, names] of SOURCES) {
    config[key] ||= [
      ...globalNames.map((name) => globals?.[name]),
      ...names.map((name) => page?.querySelector?.(`meta[name="${name}"]`)?.getAttribute("content")),
      ...carriers.flatMap((carrier) => names.map((name) => carrier?.getAttribute?.(`data-${name}`))),
    ].find(Boolean);
  }
  return config as unknown as AgoConfig;
}
