import { FormRule, formRule } from "#glue/sago.js";
import * as check from "./check.js";
import type { AgoClient } from "./client.js";
import { toWire } from "./convert.js";
import { describe } from "./errors.js";
import { submitter } from "./form-submit.js";
import type * as form from "./form-types.js";
import { type ClientFunctionSchema, markSelfValidating } from "./functions.js";
import { warnAlways } from "./logger.js";
import { createStore } from "./store.js";
import type { ClientFunctionInvocation, LoadedConversation, Remover, ToolCallData } from "./types.js";

export function deriveFormStatus(schema: form.FormCollectorSchema, values: object): form.FormCollectorStatus {
  return formRule(
    FormRule.Status,
    { schema: check.object(schema, "schema") },
    check.object(values, "values"),
    undefined,
  );
}

/** A form that the agent fills in as the conversation goes. */
export function createFormCollector<Values = form.FormValues>(
  options: form.CreateFormCollectorOptions<Values>,
): form.FormCollector<Values> {
  type State = form.FormCollectorState<Values>;
  const { name, schema, submit: target, ...rest } = check.object(options, "options");
  const send = submitter(name, target);
  const definition = { ...rest, name, schema, hasTarget: Boolean(send) };
  const apply = <Result>(rule: FormRule, values?: object, other?: unknown): Result =>
    formRule(rule, definition, values, other);
  const schemas = apply<ClientFunctionSchema[]>(FormRule.Schemas);
  const blank = (): State => ({ values: { ...options.initialValues }, submitted: false });
  const store = createStore(blank());
  for (const field of deriveFormStatus(schema, store.get().values).missing) {
    if (Object.hasOwn(schema.properties, field)) continue;
    warnAlways(`The form "${name}" can never be complete: "${field}" is required, but is not in \`properties\`.`);
  }
  let client: AgoClient | undefined;
  let attempt: Promise<form.FormSubmitResult> | undefined;
  let failedWith: Partial<Values> | undefined;
  /** The ids of the calls that the state reflects. */
  const known = new Set<string>();

  function start(state: State): void {
    attempt = undefined;
    store.set(state);
  }

  function submit(): Promise<form.FormSubmitResult> {
    if (attempt) return attempt;
    const { missing, complete } = collector.getStatus();
    if (!complete) return Promise.resolve({ ok: false, missing });
    if (!send) return Promise.resolve({ ok: false, error: `The form "${name}" has nowhere to be submitted.` });
    const { values } = store.get();
    const events = client?.internals().host.events;
    // After a reset or a change of thread, the outcome is still told but belongs to no state.
    const conclude = (): boolean => {
      const isCurrent = attempt === mine;
      if (isCurrent) attempt = undefined;
      return isCurrent;
    };
    const mine: Promise<form.FormSubmitResult> = send(values as Values, client).then(
      (result) => {
        failedWith = undefined;
        if (conclude()) store.set({ ...store.get(), submitted: true, submitResult: result });
        events?.emit("form:submitted", { name, values, result });
        return { ok: true, result };
      },
      (thrown: unknown) => {
        const error = describe(thrown);
        if (conclude()) failedWith = values;
        events?.emit("form:error", { name, values, error });
        return { ok: false, error };
      },
    );
    attempt = mine;
    return mine;
  }

  function merge(patch: object): { rejected: object; submitting: Promise<form.FormSubmitResult> | undefined } {
    const { values, rejected } = apply<{ values: Partial<Values>; rejected: object }>(
      FormRule.Patch,
      store.get().values,
      check.object(patch, "patch"),
    );
    store.set({ ...store.get(), values });
    return {
      rejected,
      submitting: apply<boolean>(FormRule.IsDue, values, store.get().submitted) ? submit() : undefined,
    };
  }

  async function update(patch: object): Promise<unknown> {
    const { rejected, submitting } = merge(patch);
    const { values } = store.get();
    const { missing } = collector.getStatus();
    const outcome = await submitting;
    return {
      ok: true,
      values,
      missing,
      ...(Object.keys(rejected).length > 0 && { rejected }),
      ...(outcome && { submitted: outcome.ok }),
      ...(outcome?.error !== undefined && { submitError: outcome.error }),
    };
  }

  function noteAll(calls: readonly ToolCallData[]): void {
    for (const call of calls) if (call?.status !== "waiting_input") known.add(call?.id);
  }

  function hydrate(calls: readonly ToolCallData[]): void {
    const state = apply<State>(FormRule.Replay, failedWith, toWire(check.array(calls, "toolCalls")));
    known.clear();
    noteAll(calls);
    start(state);
  }

  /** Takes in another tab's calls, and keeps what the visitor has put in here. */
  function catchUp(calls: readonly ToolCallData[]): void {
    const news = apply<State>(FormRule.CatchUp, store.get().values, { calls: toWire(calls), known: [...known] });
    noteAll(calls);
    store.set({ ...store.get(), values: news.values, submitted: news.submitted || store.get().submitted });
  }

  function install(target: AgoClient): Remover {
    const { functions, contextKey, definitionContextKey } = collector;
    const replay = ({ messages = [], refreshed }: LoadedConversation): void =>
      (refreshed ? catchUp : collector.hydrate)(messages.flatMap((message) => message.toolCalls ?? []));
    const note = ({ invocationId }: ClientFunctionInvocation): void => void known.add(invocationId);
    check.callback(target?.register, "client.register");
    client = target;
    target.register(functions);
    target.addDynamicContext(definitionContextKey, collector.definitionContextProvider);
    target.addDynamicContext(contextKey, collector.contextProvider);
    target.on("conversation:loaded", replay);
    target.on("function:invoke", note);
    const { signOuts, forms } = target.internals().host;
    signOuts.add(collector.reset);
    forms.set(name, collector);
    const unsubscribe = store.subscribe(() => target.notifyContextChanged());
    return () => {
      unsubscribe();
      signOuts.delete(collector.reset);
      if (forms.get(name) === collector) forms.delete(name);
      target.off("conversation:loaded", replay);
      target.off("function:invoke", note);
      for (const installed of functions) target.unregisterFunction(installed.name);
      target.removeDynamicContext(contextKey);
      target.removeDynamicContext(definitionContextKey);
      if (client === target) client = undefined;
    };
  }

  const collector: form.FormCollector<Values> = {
    name,
    store,
    functions: schemas.map((schema, index) => ({
      ...schema,
      handler: index === 0 ? markSelfValidating(update) : submit,
    })),
    contextKey: `form:${name}`,
    definitionContextKey: `form:${name}:definition`,
    contextProvider: () => apply(FormRule.ProgressEntry, store.get().values, store.get().submitted),
    definitionContextProvider: () => apply(FormRule.DefinitionEntry),
    install,
    submit,
    getValues: () => store.get().values,
    getStatus: () => deriveFormStatus(schema, store.get().values),
    setValues: (patch) => void merge(patch),
    reset: () => start(blank()),
    hydrate,
  };
  return collector;
}

/** A collector for the form that the server stores under `name`, with any of its parts overridden. */
export async function loadFormCollector<Values = form.FormValues>(
  client: AgoClient,
  overrides: Partial<form.CreateFormCollectorOptions<Values>> & { name: string },
): Promise<form.FormCollector<Values>> {
  const stored = await client.getFormCollector(check.object(overrides, "options").name);
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  return createFormCollector({ ...stored, ...given } as form.CreateFormCollectorOptions<Values>);
}
