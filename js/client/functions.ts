import { areExtrasLoaded, loadExtras, resultStandIn, validateArguments } from "#glue/sago.js";
import * as check from "./check.js";
import { AgoError, AgoFunctionError, describe } from "./errors.js";
import { logger } from "./logger.js";

/** A JSON Schema. */
export interface JsonSchema {
  type?: string;
  description?: string;
  enum?: readonly unknown[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: readonly string[];
  [keyword: string]: unknown;
}

/** A function as the model is told of it. */
export interface ClientFunctionSchema {
  name: string;
  description: string;
  parameters: JsonSchema;
}

export interface ClientFunctionOptions extends Omit<ClientFunctionSchema, "name"> {
  /** Overrides the client's `maxFunctionResultBytes`. */
  maxResultBytes?: number;
  /** Holds each call until `approveFunction` or `rejectFunction`. */
  requiresApproval?: boolean;
}

/** The arguments have been validated against `parameters`. That `Arguments` matches it is the caller's own claim. */
export type ClientFunctionHandler<Arguments = Record<string, unknown>> = {
  handle(args: Arguments): unknown;
}["handle"];

export interface ClientFunctionDefinition<Arguments = Record<string, unknown>> extends ClientFunctionOptions {
  name: string;
  handler: ClientFunctionHandler<Arguments>;
}

export interface RegisteredFunction extends Pick<ClientFunctionOptions, "maxResultBytes" | "requiresApproval"> {
  schema: ClientFunctionSchema;
  handler: ClientFunctionHandler;
}

/** A registered symbol, since a page may hold both the script tag's copy of this module and the package's. */
const SELF_VALIDATING = Symbol.for("sago.selfValidating");

/** @internal Marks a built-in handler, which takes the valid arguments of a call and reports the others itself. */
export function markSelfValidating<Handler extends object>(handler: Handler): Handler {
  return Object.assign(handler, { [SELF_VALIDATING]: true });
}

export class FunctionRegistry {
  readonly #functions = new Map<string, RegisteredFunction>();
  /** @internal */
  maxResultBytes: number | undefined;

  constructor(options?: { maxResultBytes?: number }) {
    this.maxResultBytes = check.limit(options?.maxResultBytes, "maxResultBytes");
  }

  get size(): number {
    return this.#functions.size;
  }

  /** Registering a name again replaces it in place. */
  register<Arguments>(definition: ClientFunctionDefinition<Arguments>): void;
  register<Arguments>(name: string, handler: ClientFunctionHandler<Arguments>, options: ClientFunctionOptions): void;
  register(
    first: string | ClientFunctionDefinition,
    second?: ClientFunctionHandler,
    third?: ClientFunctionOptions,
  ): void {
    const definition = typeof first === "string" ? { ...third, name: first, handler: second } : { ...first };
    const { name, handler, description = "", parameters = { type: "object", properties: {} } } = definition;
    if (!name || typeof name !== "string" || typeof handler !== "function") {
      const lacking = name && typeof name === "string" ? `"${name}" needs a \`handler\`` : "needs a `name`";
      throw new AgoError(`The client function ${lacking}.`, "function_invalid_registration");
    }
    this.#functions.set(name, {
      schema: { name, description, parameters: check.object(parameters, "parameters") },
      handler,
      maxResultBytes: check.limit(definition.maxResultBytes, "maxResultBytes"),
      requiresApproval: definition.requiresApproval,
    });
  }

  unregister(name: string): boolean {
    return this.#functions.delete(name);
  }

  get(name: string): RegisteredFunction | undefined {
    return this.#functions.get(name);
  }

  has(name: string): boolean {
    return this.#functions.has(name);
  }

  getSchemas(): ClientFunctionSchema[] {
    return Array.from(this.#functions.values(), ({ schema }) => ({ ...schema }));
  }

  clear(): void {
    this.#functions.clear();
  }

  /** Runs a function, with the cap on its result. Rejects with an `AgoFunctionError`. */
  async execute(name: string, args: Record<string, unknown> = {}): Promise<unknown> {
    return (await this.run(name, args)).result;
  }

  /** @internal Why `args` must not reach the function, if so. It is a promise only until the validator has loaded. */
  findArgumentError(name: string, args: unknown): string | undefined | Promise<string | undefined> {
    const registered = this.#functions.get(name);
    if (!registered || SELF_VALIDATING in registered.handler) return undefined;
    const explain = (error: unknown) =>
      `The function did not run, because its arguments could not be validated: ${describe(error)}`;
    if (!areExtrasLoaded()) return loadExtras().then(() => this.findArgumentError(name, args), explain);
    try {
      return validateArguments(registered.schema.parameters, args);
    } catch (error) {
      return explain(error);
    }
  }

  /** @internal The result, and its JSON text. */
  async run(name: string, args: Record<string, unknown>): Promise<{ result: unknown; json: string | undefined }> {
    // The function may have been registered again, with another schema, while its call awaited approval.
    let argumentError = this.findArgumentError(name, args);
    if (typeof argumentError === "object") argumentError = await argumentError;
    if (argumentError) throw new AgoFunctionError(argumentError, name);
    const registered = this.#functions.get(name);
    if (!registered) throw new AgoFunctionError(`The function "${name}" is not registered.`, name);
    try {
      const { handler, maxResultBytes = this.maxResultBytes } = registered;
      const result = await handler(args);
      const json: string | undefined = JSON.stringify(result);
      const standIn = json && resultStandIn(json, maxResultBytes);
      return standIn ? { result: JSON.parse(standIn), json: standIn } : { result, json };
    } catch (error) {
      logger.error(`The function "${name}" failed:`, error);
      throw new AgoFunctionError(`The function "${name}" failed: ${describe(error)}`, name, error as Error);
    }
  }
}

/** Returns `definition`, with its types checked. */
export function defineFunction<Arguments = Record<string, unknown>>(
  definition: ClientFunctionDefinition<Arguments>,
): ClientFunctionDefinition<Arguments> {
  return definition;
}

/** A copy of `definition` with another handler. */
export function withHandler<Arguments = Record<string, unknown>>(
  definition: ClientFunctionOptions & { name: string },
  handler: ClientFunctionHandler<Arguments>,
): ClientFunctionDefinition<Arguments> {
  return { ...definition, handler };
}
