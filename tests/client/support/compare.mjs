// Runs one scenario through `@useago/sdk` and through Sago, and compares all that a program could observe.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as peer from "@useago/sdk";
import { sago, setUp } from "./harness.mjs";

/** Each library words these its own way. */
const PROSE = new Set(["description", "hint", "summary", "error", "submitError"]);
/** Only Sago sends it. */
const ADDITION = "idempotency_key";

function comparable(value, key, parentKey) {
  if (value instanceof Error) {
    const { name, code, statusCode, type, param, docUrl, functionName } = value;
    return comparable({ thrown: name, code, statusCode, type, param, docUrl, functionName });
  }
  if (value instanceof Date) return Math.abs(Date.now() - value) < 600_000 ? "now" : { date: value.toISOString() };
  if (Array.isArray(value)) return value.map((item) => comparable(item));
  if (typeof value === "string" && (PROSE.has(key) || parentKey === "rejected")) return value && "prose";
  if (key === "ts") return typeof value;
  if (typeof value !== "object" || value === null) return typeof value === "function" ? "function" : value;
  assert.equal(Object.getPrototypeOf(value), Object.prototype, "a plain object");
  const present = Object.entries(value).filter(([name, field]) => field !== undefined && name !== ADDITION);
  return Object.fromEntries(present.map(([name, field]) => [name, comparable(field, name, key)]));
}

/** `script` gives `{routes, config, run}`, and is called once for each library. */
export function agree(title, script) {
  test(title, async (t) => {
    const observed = {};
    for (const [name, sdk] of Object.entries({ peer, sago })) {
      await t.test(name, async (t) => {
        const { routes, config, run } = script(t);
        const stage = await setUp(t, routes, config, sdk);
        const result = await run(stage);
        observed[name] = comparable({ result, events: stage.events, requests: stage.server.requests });
      });
    }
    assert.notEqual(observed.peer.result, undefined, "the scenario observes something");
    assert.deepEqual(observed.sago, observed.peer);
  });
}

/** What `action` gives or throws. */
export async function outcome(action) {
  try {
    return await action();
  } catch (error) {
    return error;
  }
}
