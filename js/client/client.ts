import { Core, loadExtras } from "#glue/sago.js";
import { crash } from "../crash.js";
import * as check from "./check.js";
import { type AgoConfig, detect } from "./config.js";
import type { ContextEntry, ContextSnapshot, DynamicContextProvider } from "./context.js";
import { fromWire, toConversation, toConversationList, toMessage, toWire } from "./convert.js";
import { EventEmitter } from "./emitter.js";
import type { AgoClientEvents, AgoEventHandler, AgoEventName } from "./event-types.js";
import type { FormCollectorDefinition } from "./form-types.js";
import type {
  ClientFunctionDefinition,
  ClientFunctionHandler,
  ClientFunctionOptions,
  ClientFunctionSchema,
} from "./functions.js";
import { Host, type TurnObserver } from "./host.js";
import { unwatchIds, watchIds } from "./id-storage.js";
import { guarded } from "./logger.js";
import { browserPage, NAVIGATE, type NavigationRoute, navigation } from "./navigation.js";
import { type PageStateControl, type PageStateOptions, pageState, SET_PAGE_STATE } from "./page-state.js";
import type * as types from "./types.js";

/** @internal A key of `sendMessage`'s options, for hearing that turn alone. */
export const OBSERVER = Symbol();

/** A connection to a chat server. It remembers no thread: pass `conversationId` with each message. */
export class AgoClient extends EventEmitter<AgoClientEvents> {
  readonly #host: Host;
  readonly #core: Core;
  /** The functions that each `registerPageStateFunction` made, by the setter's name. */
  readonly #pageStates = new Map<string, string[]>();

  constructor(config: AgoConfig) {
    super();
    const options = Host.plainOptions(config ?? {});
    this.#host = new Host(this, config ?? {});
    this.#core = new Core(options, this.#host);
    this.#host.agUi.onUnload = () => this.#core.saveUnfinished();
    this.#host.agUi.readState = (id) => guarded("Reading the state", () => this.#core.sharedState(id));
    this.#host.onIdsChanged = () => crash ?? this.#core.checkStoredIds();
    watchIds(this.#host);
    this.#provideActivity();
  }

  /** Merges `config`. `undefined` keeps a value. */
  updateConfig(config: Partial<AgoConfig>): void {
    const options = Host.plainOptions(config);
    this.#core.configure(options, () => this.#host.adopt(config));
  }

  getUserIdentity(): { email: string | undefined; hasJwt: boolean } {
    const { email, hasJwt } = this.#core.identity();
    return { email: email || undefined, hasJwt };
  }

  /** Drops listeners, functions and context, and closes the streams without telling the server. */
  destroy(): void {
    const host = this.#host;
    this.removeAllListeners();
    unwatchIds(host);
    host.functions.clear();
    host.context.clear();
    host.signOuts.clear();
    host.gate = undefined;
    this.#pageStates.clear();
    this.#provideActivity();
    this.#core.destroy();
  }

  override on<Name extends AgoEventName>(event: Name, listener: AgoEventHandler<Name>): void {
    super.on(event, listener);
    this.#requestFrames(event);
  }

  override once<Name extends AgoEventName>(event: Name, listener: AgoEventHandler<Name>): void {
    super.once(event, listener);
    this.#requestFrames(event);
  }

  override off<Name extends AgoEventName>(event: Name, listener: AgoEventHandler<Name>): void {
    super.off(event, listener);
    this.#requestFrames(event);
  }

  /** Resolves when the stream ends. A turn that pauses for functions ends later, with `message:complete`. */
  async sendMessage(content: string, options?: types.SendMessageOptions): Promise<types.AgoMessage> {
    const given: types.SendMessageOptions & { [OBSERVER]?: TurnObserver } = check.object(options ?? {}, "options");
    const { files, [OBSERVER]: observer, ...plain } = given;
    for (const key of ["conversationId", "agentId"] as const) check.id(plain[key] ?? "", key);
    // A destroyed client can be used again.
    watchIds(this.#host);
    const observe = (turn: number): unknown => observer && this.#host.observers.set(turn, observer);
    return toMessage(await this.#core.send(check.string(content, "content"), plain, check.files(files), observe));
  }

  /** Resumes a paused answer by hand. */
  async continueMessage(messageId: string): Promise<types.AgoMessage> {
    return toMessage(await this.#core.continueMessage(check.id(messageId, "messageId")));
  }

  isGenerating(): boolean {
    return this.#core.isGenerating();
  }

  /** Stops every open turn. Gives the server's verdict, if it was told, and never rejects. */
  async stop(): Promise<types.StopMessageResult | null> {
    return fromWire(await this.#core.stop());
  }

  /** Only tells the server. */
  async stopMessage(messageId: string): Promise<types.StopMessageResult> {
    return fromWire(await this.#core.stopMessage(check.id(messageId, "messageId")));
  }

  async getConversations(options?: { page?: number; pageSize?: number }): Promise<types.ConversationList> {
    const page = check.limit(options?.page, "page");
    return toConversationList(await this.#core.conversations(page, check.limit(options?.pageSize, "pageSize")));
  }

  async getConversation(conversationId: string): Promise<types.Conversation> {
    return toConversation(await this.#core.conversation(check.id(conversationId, "conversationId")));
  }

  async getMessages(conversationId: string): Promise<types.AgoMessage[]> {
    return (await this.getConversation(conversationId)).messages ?? [];
  }

  /** Gives the server's answer unchanged. */
  async submitToolCallForm(toolCallId: string, formData: Record<string, unknown>): Promise<unknown> {
    const id = check.id(toolCallId, "toolCallId");
    return (await this.#core.submitToolCall(id, check.object(formData, "formData"))) ?? undefined;
  }

  async confirmToolCall(toolCallId: string): Promise<void> {
    await this.#core.decideToolCall(check.id(toolCallId, "toolCallId"), true);
  }

  async rejectToolCall(toolCallId: string): Promise<void> {
    await this.#core.decideToolCall(check.id(toolCallId, "toolCallId"), false);
  }

  /** AG-UI only: a copy of the state shared with the agent, by default in the thread last sent to or loaded. */
  getState<State = unknown>(conversationId = ""): State {
    return this.#core.sharedState(check.id(conversationId, "conversationId")).state;
  }

  /** AG-UI only: whether a patch to that state failed, with no snapshot or `setState` since. */
  isStateStale(conversationId = ""): boolean {
    return this.#core.sharedState(check.id(conversationId, "conversationId")).stale;
  }

  /** AG-UI only: replaces that state for the next run. Without an id, new threads start from it too. */
  setState(state: unknown, conversationId = ""): void {
    this.#host.emit("state:changed", this.#core.setSharedState(state, check.id(conversationId, "conversationId")));
  }

  async getConfig(): Promise<types.SdkConfig> {
    await loadExtras();
    return fromWire(await this.#core.serverConfig());
  }

  /** Files a ticket. It does not submit the tool call that asked for one. */
  async createTicket(ticket: types.CreateTicketInput): Promise<types.CreateTicketResult> {
    const { files, ...plain } = check.object(ticket, "ticket");
    for (const key of ["subject", "body"] as const) check.string(plain[key], key);
    check.array(plain.customFields ?? [], "customFields");
    const uploads = check.files(files);
    await loadExtras();
    return this.#core.createTicket(plain, uploads);
  }

  async submitFeedback(
    messageId: string,
    rating: types.FeedbackRating,
    details?: types.FeedbackDetails,
  ): Promise<void> {
    check.array(details?.reasons ?? [], "reasons");
    await this.#core.submitFeedback(check.id(messageId, "messageId"), rating, check.object(details ?? {}, "details"));
  }

  /** Rates a thread's last finished answer, and gives that answer's id. */
  async submitConversationFeedback(
    conversationId: string,
    rating: types.FeedbackRating,
    details?: types.FeedbackDetails & { lastMessageId?: string },
  ): Promise<string> {
    const id =
      details?.lastMessageId || (await this.#core.lastRatableAnswer(check.id(conversationId, "conversationId")));
    await this.submitFeedback(id, rating, details);
    return id;
  }

  async getFormCollector(name: string): Promise<FormCollectorDefinition> {
    const { submit, description, schema, name: stored } = (await this.#core.form(check.string(name, "name"))) ?? {};
    return { name: stored, description, schema, submit: submit ?? undefined };
  }

  /** Has the server relay a form's values. Gives its answer unchanged. */
  async submitFormCollector(
    name: string,
    values: Record<string, unknown>,
    options?: { idempotencyKey?: string },
  ): Promise<unknown> {
    const key = check.string(options?.idempotencyKey ?? "", "idempotencyKey");
    return (await this.#core.submitForm(check.string(name, "name"), check.object(values, "values"), key)) ?? undefined;
  }

  registerFunction<Arguments = Record<string, unknown>>(definition: ClientFunctionDefinition<Arguments>): void;
  registerFunction<Arguments = Record<string, unknown>>(
    name: string,
    handler: ClientFunctionHandler<Arguments>,
    options: ClientFunctionOptions,
  ): void;
  registerFunction(...parts: unknown[]): void {
    this.#host.functions.register(...(parts as [ClientFunctionDefinition]));
  }

  register(definitions: ClientFunctionDefinition<never> | readonly ClientFunctionDefinition<never>[]): void {
    for (const definition of [definitions].flat()) this.#host.functions.register(definition);
  }

  unregisterFunction(name: string): boolean {
    return this.#host.functions.unregister(name);
  }

  getRegisteredFunctions(): ClientFunctionSchema[] {
    return this.#host.functions.getSchemas();
  }

  executeClientFunction(name: string, args?: Record<string, unknown>): Promise<unknown> {
    return this.#host.functions.execute(name, args);
  }

  async approveFunction(invocationId: string): Promise<void> {
    await this.#core.decideFunction(check.id(invocationId, "invocationId"), true);
  }

  async rejectFunction(invocationId: string): Promise<void> {
    await this.#core.decideFunction(check.id(invocationId, "invocationId"), false);
  }

  /** `gate` is awaited before each resume. The last one registered wins. */
  registerResumeGate(gate: (ids: types.AnswerIds) => unknown): types.Remover {
    const host = this.#host;
    host.gate = check.callback(gate, "gate");
    return () => {
      if (host.gate === gate) host.gate = undefined;
    };
  }

  /** Picks up a loaded thread's paused answer. `null` if it has none, or a function is missing or held. */
  async resumePendingClientFunctions(conversation: types.Conversation): Promise<types.AgoMessage | null> {
    const answer = await this.#core.resumePending(toWire(check.object(conversation, "conversation")));
    return answer ? toMessage(answer) : null;
  }

  /** Registers `navigateToPage`, and tells the agent which page is open. */
  registerNavigationFunction(navigate: (path: string) => unknown, routes: readonly NavigationRoute[]): void {
    const { definition, currentPage } = navigation(navigate, routes);
    this.registerFunction(definition);
    this.addDynamicContext("current-page", currentPage);
  }

  unregisterNavigationFunction(): void {
    this.unregisterFunction(NAVIGATE);
    this.removeDynamicContext("current-page");
  }

  /** Registers `setPageState`, and tells the agent the controls' values. */
  registerPageStateFunction(controls: readonly PageStateControl[], options: PageStateOptions = {}): void {
    const { functions } = this.#host;
    const name = check.string(check.object(options, "options").functionName ?? SET_PAGE_STATE, "functionName");
    const { definitions, state } = pageState(controls, options, () => functions.maxResultBytes);
    for (const reader of this.#pageStates.get(name)?.slice(definitions.length) ?? []) functions.unregister(reader);
    this.register(definitions);
    this.#pageStates.set(
      name,
      definitions.map((definition) => definition.name),
    );
    this.addDynamicContext(`page-state:${name}`, state);
  }

  unregisterPageStateFunction(functionName: string = SET_PAGE_STATE): void {
    for (const name of this.#pageStates.get(functionName) ?? []) this.unregisterFunction(name);
    this.#pageStates.delete(functionName);
    this.removeDynamicContext(`page-state:${functionName}`);
  }

  setContext(key: string, entry: ContextEntry): void {
    this.#host.context.set(key, entry);
    this.notifyContextChanged();
  }

  /** `provider` runs for each message and each resume. */
  addDynamicContext(key: string, provider: DynamicContextProvider): void {
    this.#host.context.addDynamicProvider(key, provider);
    this.notifyContextChanged();
  }

  removeContext(key: string): boolean {
    return this.#notifyIf(this.#host.context.remove(key));
  }

  removeDynamicContext(key: string): boolean {
    return this.#notifyIf(this.#host.context.removeDynamicProvider(key));
  }

  notifyContextChanged(): void {
    if (this.#host.hears("context:changed")) this.#host.emit("context:changed", this.getContextSnapshot());
  }

  getContextSnapshot(): ContextSnapshot | null {
    return this.#host.context.getSnapshot();
  }

  /** Tells the agent the tab's address and title. */
  enableAutoPageContext(): void {
    this.addDynamicContext("browser-page", browserPage);
  }

  /** Notes something that the visitor did, for the agent to read with the next message. */
  recordActivity(activity: Pick<types.ActivityEntry, "name" | "summary" | "data">): void {
    const { name, summary, data } = check.object(activity, "activity");
    const entry = this.#core.recordActivity(check.string(name, "name"), check.string(summary, "summary"), data);
    this.#host.emit("activity:recorded", entry);
  }

  getRecentActivity(): types.ActivityEntry[] {
    return this.#core.activityEntry()?.data.events ?? [];
  }

  clearActivity(): void {
    this.#core.clearActivity();
  }

  /** @internal A method, not a function of this module, so that it works through the loader's stand-in. */
  internals(): { core: Core; host: Host } {
    return { core: this.#core, host: this.#host };
  }

  #provideActivity(): void {
    this.#host.context.addDynamicProvider("activity:recent", () => this.#core.activityEntry());
  }

  #requestFrames(event: AgoEventName): void {
    if (event === "stream:message") this.#core.reportFrames(this.#host.hears(event));
  }

  #notifyIf(changed: boolean): boolean {
    if (changed) this.notifyContextChanged();
    return changed;
  }
}

/** A client for the config that the page spells out, under `overrides`. */
export function createAgo(overrides?: Partial<AgoConfig>): AgoClient {
  return new AgoClient(detect(overrides));
}
