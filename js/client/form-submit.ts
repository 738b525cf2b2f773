import { randomUuid } from "#glue/sago.js";
import * as check from "./check.js";
import type { AgoClient } from "./client.js";
import type { FormValues, SubmitConfig } from "./form-types.js";
import { within } from "./wait.js";

/** As for the requests to the chat server. */
const STALL_MS = 300_000;

type Submitter<Values> = (values: Values, client: AgoClient | undefined) => Promise<unknown>;

/** How the form `name` reaches `target`, if it has one. */
export function submitter<Values>(
  name: string,
  target: SubmitConfig<Values> | undefined,
): Submitter<Values> | undefined {
  if (!target) return undefined;
  if (typeof target === "string") return (values) => post(target, values);
  if (target.via === "backend") return relay(name);
  const { url, handler } = target as { url?: string; handler?: (values: Values) => unknown };
  if (handler) return async (values) => check.callback(handler, "submit.handler")(values);
  check.check(
    typeof url === "string",
    "submit",
    'a URL, `{via: "client"}` with a `url` or a `handler`, or `{via: "backend"}`',
  );
  return (values) => post(url, values);
}

/** A failed attempt may have arrived, so the same values go again under the same key. */
function relay<Values>(name: string): Submitter<Values> {
  let unconfirmed: { json: string; idempotencyKey: string } | undefined;
  return async (values, client) => {
    if (!client) throw new Error(`The form "${name}" must be installed on a client to reach the server.`);
    const json = JSON.stringify(values);
    if (unconfirmed?.json !== json) unconfirmed = { json, idempotencyKey: randomUuid() };
    const result = await client.submitFormCollector(name, values as FormValues, unconfirmed);
    unconfirmed = undefined;
    return result;
  };
}

/** The site's own endpoint gets the visitor's cookies, and none of the chat's identity headers. */
async function post(url: string, values: unknown): Promise<unknown> {
  const headers = { "Content-Type": "application/json" };
  const request = new AbortController();
  const answer = async (): Promise<unknown> => {
    const response = await fetch(url, {
      method: "POST",
      headers,
      credentials: "include",
      body: JSON.stringify(values),
      signal: request.signal,
    });
    if (!response.ok) throw new Error(`The form's endpoint answered with an error (HTTP ${response.status}).`);
    return response.json().catch(() => null);
  };
  const stalled = "The form's endpoint has not answered for five minutes.";
  return within(answer(), STALL_MS, stalled).finally(() => request.abort());
}
