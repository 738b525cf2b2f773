import type { AgoClient } from "./client.js";
import type { ContextEntry } from "./context.js";
import type { ClientFunctionDefinition } from "./functions.js";
import type { Store } from "./store.js";
import type { Remover, ToolCallData } from "./types.js";

export type FormValues = Record<string, unknown>;

type Scalar = string | number | boolean;

/** Without `op`, a leaf holds when both sides are equal as strings. A leaf on an empty field never holds. */
export type FormCondition =
  | { property: string; value: Scalar | readonly Scalar[]; op?: ">=" | "<=" | ">" | "<" }
  | { anyOf: readonly FormCondition[] }
  | { allOf: readonly FormCondition[] };

export interface FormCollectorField {
  type: string;
  description?: string;
  enum?: readonly unknown[];
  /** Only a hint to the model. */
  default?: unknown;
  /** The field is required exactly while this holds. */
  requiredWhen?: FormCondition;
  [keyword: string]: unknown;
}

export interface FormCollectorSchema {
  type?: "object";
  properties: Record<string, FormCollectorField>;
  required?: readonly string[];
}

/** A URL to post to, a function to call, or the server's relay. */
export type SubmitConfig<Values = FormValues> =
  | string
  | { via: "client"; url: string }
  | { via: "client"; handler(values: Values): unknown }
  | { via: "backend" }
  | false;

/** A form as a server stores it. */
export interface FormCollectorDefinition<Values = FormValues> {
  /** 1 to 40 letters, digits, `_` or `-`. */
  name: string;
  description: string;
  schema: FormCollectorSchema;
  /** Without it the form only collects. */
  submit?: SubmitConfig<Values>;
}

export interface CreateFormCollectorOptions<Values = FormValues> extends FormCollectorDefinition<Values> {
  /** Submit, once, as soon as nothing is missing. Default true. */
  autoSubmit?: boolean;
  initialValues?: Partial<Values>;
}

export interface FormCollectorState<Values = FormValues> {
  values: Partial<Values>;
  submitted: boolean;
  submitResult?: unknown;
}

export interface FormCollectorStatus {
  missing: string[];
  complete: boolean;
}

export interface FormSubmitResult {
  ok: boolean;
  result?: unknown;
  missing?: string[];
  error?: string;
}

export interface FormCollector<Values = FormValues> {
  readonly name: string;
  readonly store: Store<FormCollectorState<Values>>;
  readonly functions: ClientFunctionDefinition[];
  readonly contextKey: string;
  readonly definitionContextKey: string;
  contextProvider(): ContextEntry;
  definitionContextProvider(): ContextEntry;
  /** Offers the form to the agent, and restores it from each thread that the client loads. */
  install(client: AgoClient): Remover;
  getValues(): Partial<Values>;
  getStatus(): FormCollectorStatus;
  /** Merges `patch`, and may submit. `null` clears a field. */
  setValues(patch: { [Field in keyof Values]?: Values[Field] | null }): void;
  reset(): void;
  /** Never rejects. Calls that overlap share one request. */
  submit(): Promise<FormSubmitResult>;
  /** Restores the state from a thread's tool calls. It never submits. */
  hydrate(toolCalls: readonly ToolCallData[]): void;
}
