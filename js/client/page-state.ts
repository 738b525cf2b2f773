import { Controls, loadExtras, withPageData } from "#glue/sago.js";
import * as check from "./check.js";
import type { DynamicContextProvider } from "./context.js";
import { describe } from "./errors.js";
import {
  type ClientFunctionDefinition,
  type ClientFunctionSchema,
  type JsonSchema,
  markSelfValidating,
} from "./functions.js";
import { guarded } from "./logger.js";
import { until, within } from "./wait.js";

/** A filter, a sort order, a tab: anything on the page that has a value. */
export interface PageStateControl<Value = unknown> {
  name: string;
  description: string;
  schema: JsonSchema;
  /** May give `{result: "rejected", reason}` or `{result: "unchanged"}`. */
  set(value: Value): unknown;
  get?(): Value;
  /** A string control that takes `""`. */
  clearable?: boolean;
}

/** What the page shows, for the agent to read. */
export interface PageDataSource {
  description: string;
  get(): unknown;
  isLoading?(): boolean;
  maxResultBytes?: number;
}

export interface PageStateOptions {
  /** Default `setPageState`. */
  functionName?: string;
  data?: PageDataSource;
  requiresApproval?: boolean;
  /** How long to wait for `data`. Default 10,000. */
  settleTimeoutMs?: number;
}

interface Changes {
  success: boolean;
  applied: string[];
  unchanged: string[];
  rejected?: Record<string, string>;
}

type Verdict = "skip" | "unchanged" | "apply" | { rejected: string };

/** @internal */
export const SET_PAGE_STATE = "setPageState";

/** @internal The setter and the reader, and the context that holds the controls' values. */
export function pageState(
  list: readonly PageStateControl[],
  { functionName = SET_PAGE_STATE, data, requiresApproval, settleTimeoutMs = 10_000 }: PageStateOptions,
  clientCap: () => number | undefined,
): { definitions: ClientFunctionDefinition[]; state: DynamicContextProvider } {
  const controls = new Map<string, PageStateControl>();
  for (const control of check.array(list, "controls")) {
    controls.set(check.string(control?.name, "controls[].name"), control);
    check.callback(control.set, "controls[].set");
  }
  if (data) check.callback(data.get, "data.get");
  const rules = new Controls(list);
  const schemas: ClientFunctionSchema[] = rules.schemas(functionName, data && String(data.description ?? ""));

  const withData = async (envelope: object): Promise<unknown> => {
    if (!data) return envelope;
    try {
      await loadExtras();
      return withPageData(envelope, await settled(data, settleTimeoutMs), data.maxResultBytes ?? clientCap());
    } catch (error) {
      return { ...envelope, data: { error: "page_data_unavailable", message: describe(error) } };
    }
  };
  const { maxResultBytes } = data ?? {};
  const definitions = schemas.map((schema, index): ClientFunctionDefinition => {
    if (index > 0) return { ...schema, maxResultBytes, handler: () => withData({}) };
    const handler = async (args: Record<string, unknown>) => withData(await apply(rules, controls, args));
    return { ...schema, maxResultBytes, requiresApproval, handler: markSelfValidating(handler) };
  });

  const readable = list.filter((control) => control.get);
  const state: DynamicContextProvider = () => ({
    name: "Page state",
    description: "The present values of the page's controls.",
    data: Object.fromEntries(readable.map((control) => [control.name, current(control)])),
  });
  return { definitions, state: readable.length ? state : () => null };
}

function current(control: PageStateControl | undefined): unknown {
  return guarded(`The getter of "${control?.name}"`, () => control?.get?.());
}

async function apply(
  rules: Controls,
  controls: Map<string, PageStateControl>,
  args: Record<string, unknown>,
): Promise<Changes> {
  await loadExtras();
  const applied: string[] = [];
  const unchanged: string[] = [];
  const rejected: [string, string][] = [];
  for (const [name, value] of Object.entries(args)) {
    const control = controls.get(name);
    const verdict: Verdict = rules.judge(name, value, current(control));
    if (verdict === "skip") continue;
    if (typeof verdict === "object") {
      rejected.push([name, verdict.rejected]);
      continue;
    }
    const answer = verdict === "apply" ? await control?.set(value) : { result: verdict };
    const { result, reason = "The page refused it." } = (answer ?? {}) as { result?: string; reason?: string };
    if (result === "rejected") rejected.push([name, reason]);
    else (result === "unchanged" ? unchanged : applied).push(name);
  }
  const success = rejected.length === 0;
  return { success, applied, unchanged, ...(!success && { rejected: Object.fromEntries(rejected) }) };
}

/** One idle poll proves little: the load that a change causes may not have begun. */
function settled(data: PageDataSource, timeoutMs: number): Promise<unknown> {
  const late = `The page's data did not load within ${timeoutMs} ms.`;
  let idlePolls = 0;
  const isIdle = (): boolean => {
    idlePolls = data.isLoading?.() ? 0 : idlePolls + 1;
    return !data.isLoading || idlePolls >= 2;
  };
  const read = async (): Promise<unknown> => {
    if (!(await until(isIdle, timeoutMs))) throw new Error(late);
    return data.get();
  };
  return within(read(), timeoutMs, late);
}
