// The page's side of a client, as the wasm sees it. No method that the wasm calls may throw.
import { AgUiHost } from "./ag-ui/host.js";
import { plainAgUiOptions } from "./ag-ui/options.js";
import { CallClaims } from "./call-claims.js";
import * as check from "./check.js";
import type { AgoConfig } from "./config.js";
import { ClientContextRegistry } from "./context.js";
import { fromWire, toLoaded, toMessage } from "./convert.js";
import type { EventEmitter } from "./emitter.js";
import { describe } from "./errors.js";
import type { AgoClientEvents, AgoEventName } from "./event-types.js";
import type { FormCollector } from "./form-types.js";
import { FunctionRegistry } from "./functions.js";
import { findIdStorage, IdStorage, type StoredIds } from "./id-storage.js";
import { guarded, logger, warnAlways } from "./logger.js";
import { GET_ID_STORAGE } from "./session.js";
import type { AnswerIds, ClientFunctionInvocation, ToolCallData } from "./types.js";

/** Hears the events of one turn, the last of which is `turn:ended`. */
export type TurnObserver = (name: AgoEventName | "turn:ended", payload: unknown) => void;
export type ResumeGate = (ids: AnswerIds) => unknown;

const CONVERTERS: Partial<Record<string, (raw: unknown) => unknown>> = {
  "message:answer-complete": toMessage,
  "message:complete": toMessage,
  "conversation:loaded": toLoaded,
  "toolCall:received": fromWire,
};

export class Host {
  readonly events: EventEmitter<AgoClientEvents>;
  readonly functions = new FunctionRegistry();
  readonly context = new ClientContextRegistry();
  readonly observers = new Map<number, TurnObserver>();
  /** Each forgets something of a visitor who has signed out. */
  readonly signOuts = new Set<() => void>();
  /** The installed form collectors, by name. */
  readonly forms = new Map<string, Pick<FormCollector, "getStatus" | "submit">>();
  gate: ResumeGate | undefined;
  /** The options that are, or hold, code of the page. */
  readonly hooks: Partial<AgoConfig> = {};
  /** @internal */
  readonly agUi = new AgUiHost(this.hooks);
  /** @internal */
  readonly claims = new CallClaims(() => this.#ids?.storage);
  onIdsChanged = (): void => {};
  readonly #answerIds = new Map<number, AnswerIds>();
  #ids: IdStorage | undefined;

  constructor(events: EventEmitter<AgoClientEvents>, config: AgoConfig) {
    this.events = events;
    if (!config.widgetId && !config.session) this.#ids = new IdStorage();
    this.adopt(config);
  }

  /** Checks the page's options, and gives the rest in the form that the wasm reads. */
  static plainOptions(config: Partial<AgoConfig>): object {
    const { approvalPolicy, getUserJwt, session, proactive: _, ...plain } = check.object(config, "config");
    if (approvalPolicy != null) check.callback(approvalPolicy, "approvalPolicy");
    if (getUserJwt != null) check.callback(getUserJwt, "getUserJwt");
    check.limit(config.maxFunctionResultBytes, "maxFunctionResultBytes");
    const entries = check.limit(config.maxActivityEntries, "maxActivityEntries");
    return {
      ...plain,
      ...plainAgUiOptions(config),
      widgetId: config.widgetId || session?.widgetId,
      getUserJwt: getUserJwt && true,
      // JSON has no Infinity.
      maxActivityEntries: entries && Math.min(entries, Number.MAX_SAFE_INTEGER),
    };
  }

  adopt(config: Partial<AgoConfig>): void {
    Object.assign(this.hooks, Object.fromEntries(Object.entries(config).filter(([, value]) => value !== undefined)));
    const { widgetId, session } = config;
    // An id that the page chose outside a session is the page's to replace.
    if (session && (!widgetId || widgetId === session.widgetId)) this.#ids = Reflect.get(session, GET_ID_STORAGE)?.();
    else if (widgetId && widgetId !== this.#ids?.id) this.#ids = findIdStorage(widgetId);
    this.functions.maxResultBytes = this.hooks.maxFunctionResultBytes;
    if (config.threadStorage !== undefined) this.agUi.keepIn(config.threadStorage);
    if (config.debug) logger.enable();
  }

  emit(name: AgoEventName | "turn:ended", raw: unknown, turn = 0): void {
    if (name === "state:changed") {
      const { state, stale } = this.agUi.readState(raw as string) ?? {};
      raw = { conversationId: raw, state, ...(stale && { stale }) };
    }
    const payload = CONVERTERS[name]?.(raw) ?? raw;
    if (name === "message:start") this.#answerIds.set(turn, { ...(raw as AnswerIds) });
    this.observers.get(turn)?.(name, payload);
    if (name === "turn:ended") {
      this.observers.delete(turn);
      this.#answerIds.delete(turn);
      return;
    }
    logger.debug(name, payload);
    this.events.emit(name, payload as never);
    if (name === "toolCall:received" && (raw as ToolCallData).type === "form") {
      this.events.emit("toolCall:form", payload as ToolCallData);
    }
  }

  emitChunk(content: string, turn: number): void {
    const { conversationId, messageId } = this.#answerIds.get(turn) as AnswerIds;
    const payload = { content, conversationId, messageId };
    this.observers.get(turn)?.("message:chunk", payload);
    this.events.emit("message:chunk", payload);
  }

  hears(name: AgoEventName): boolean {
    const isCall = name === "toolCall:received";
    if ((isCall || name === "message:complete") && this.observers.size > 0) return true;
    return this.events.hears(name) || (isCall && this.events.hears("toolCall:form"));
  }

  /** Each part is serialized alone, so that one that JSON cannot hold costs only itself. */
  describePage(): string {
    const json = (what: string, value: unknown): string | undefined => guarded(what, () => JSON.stringify(value));
    const context = Object.entries(this.context.getSnapshot()?.entries ?? {});
    const functions = this.functions.getSchemas();
    return JSON.stringify({
      path: globalThis.window?.location?.pathname,
      functions: functions.map((schema) => json(`Serializing the function "${schema.name}"`, schema)),
      context: context.map(([key, entry]) => [key, json(`Serializing the context "${key}"`, entry)]),
    });
  }

  findArgumentError(invocation: ClientFunctionInvocation): unknown {
    return this.functions.findArgumentError(invocation.functionName, invocation.arguments);
  }

  needsApproval(invocation: ClientFunctionInvocation): boolean {
    if (this.functions.get(invocation.functionName)?.requiresApproval) return true;
    return guarded("`approvalPolicy`", () => Boolean(this.hooks.approvalPolicy?.(invocation))) ?? true;
  }

  async run(invocation: ClientFunctionInvocation): Promise<string | undefined> {
    try {
      return (await this.functions.run(invocation.functionName, invocation.arguments)).json;
    } catch (error) {
      throw describe(error);
    }
  }

  passGate(ids: AnswerIds): Promise<unknown> {
    return logged("The resume gate", () => this.gate?.(ids));
  }

  freshJwt(): Promise<unknown> {
    return logged("`getUserJwt`", () => this.hooks.getUserJwt?.());
  }

  forgetVisitor(): void {
    for (const forget of [...this.signOuts]) forget();
  }

  /** Undefined if the page manages the anonymous id itself. */
  readIds(): unknown {
    return this.#ids?.read();
  }

  /** @internal */
  writeIds(stored: StoredIds): void {
    this.#ids?.write(stored);
  }

  warn(message: string): void {
    warnAlways(message);
  }
}

async function logged(what: string, action: () => unknown): Promise<unknown> {
  try {
    return await action();
  } catch (error) {
    logger.error(`${what} threw:`, error);
    return undefined;
  }
}
