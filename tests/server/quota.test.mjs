// The daily quota of model turns.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startModel } from "../support/model.mjs";
import { collect, frames, refused, serve, visitor } from "./helpers.mjs";

const PAUSING = { client_functions: [{ name: "step" }], client_functions_mode: "pause" };
const createRunInput = (content, tools = []) => ({
  threadId: "t",
  runId: "r",
  messages: [{ id: "1", role: "user", content }],
  tools,
});

/** `createVisitor(address)` returns a new visitor behind the trusted proxy. */
async function serveWithQuota(t, turnsPerDay, agentSettings = "") {
  const model = await startModel();
  t.after(model.stop);
  const limits = `[limits]\nmodel_turns_per_day = ${turnsPerDay}`;
  const server = await serve(t, {
    config: `trusted_proxies = ["127.0.0.1"]\n${model.config}${agentSettings}\n${limits}`,
  });
  return { model, server, createVisitor: (address) => visitor(server, { "x-forwarded-for": address }) };
}

test("an address gets a tenth of the daily quota, for messages, continuations and AG-UI runs together", async (t) => {
  const { model, createVisitor } = await serveWithQuota(t, 30);
  const me = createVisitor("2001:db8::1");
  await (await me.post("/ag-ui", createRunInput("hi"))).text();
  model.script = () => [{ call: "step" }];
  const answer = await me.ask("hi", PAUSING);
  await me.submit(answer.calls[0].id, { result: 1 });
  const continuation = await collect(await me.post(`messages/${answer.id}/continue`, PAUSING));
  await me.submit(continuation.calls.at(-1).id, { result: 2 });

  await refused(me.post(`messages/${answer.id}/continue`, PAUSING), 429, "daily_limit");
  await refused(createVisitor("2001:db8::2").send("hi"), 429, "daily_limit");
  await refused(me.post("/ag-ui", createRunInput("hi")), 429, "daily_limit");
  assert.equal(model.requests.length, 3);
  model.script = () => ["Hello."];
  assert.equal((await createVisitor("192.0.2.1").ask("hi")).text, "Hello.");
});

test("once the quota is used, a visitor still reaches the ticket form, and is told how", async (t) => {
  const { model, server, createVisitor } = await serveWithQuota(t, 1);
  const me = createVisitor("192.0.2.1");
  const { thread } = await me.ask("My parcel is lost");
  const { message } = await refused(me.send("Hilfe", { conversation_id: thread }), 429, "daily_limit");
  const answer = await me.ask("I want a person", { conversation_id: thread });
  assert.deepEqual([answer.status, answer.calls[0].ticket.body], ["DONE", "My parcel is lost"]);
  assert.equal((await me.ticket({ conversation_id: thread, body: "Lost" })).status, 200);
  assert.match(await server.inbox("tickets.csv"), /"Lost"/);

  const other = createVisitor("192.0.2.2");
  assert.equal((await other.ask(message.match(/“(.*)”/)[1])).calls[0].tool_name, "ago_ticketing");
  const input = createRunInput("I want a person", [{ name: "ago_ticketing", description: "" }]);
  const events = await Array.fromAsync(frames(await other.post("/ag-ui", input)));
  assert(events.some(({ toolCallName }) => toolCallName === "ago_ticketing"));
  assert.equal(model.requests.length, 1);
});

test("an agent without tickets offers no form past the quota", async (t) => {
  const { createVisitor } = await serveWithQuota(t, 0, "tickets = false");
  const { message } = await refused(createVisitor("192.0.2.1").send("I want a person"), 429, "daily_limit");
  assert.match(message, /come back tomorrow/);
});
