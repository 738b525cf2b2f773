// Functions whose turn is cut off, or stopped somewhere else, while they run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, DONE, inTurn, pause, READY, refuse, START, STOPPING, stream } from "./support/backend.mjs";
import { deferred, setUp, tool } from "./support/harness.mjs";

const SUBMIT = "POST /tool-calls/k1/submit";
const PAY = call("k1", "pay", { amount: 5 });
const CUT_OFF = {
  "POST /messages": stream(START, PAY),
  "GET /conversations/c1": {
    id: "c1",
    messages: [{ id: "m1", role: "assistant", status: "WAITING_CLIENT", tool_call_data: [PAY] }],
  },
  "POST /messages/m1/continue": stream(START, { content: "Paid." }, DONE),
};

test("a function that is still running when its pause is picked up runs once", async (t) => {
  const { client, server } = await setUp(t, { ...CUT_OFF, [SUBMIT]: READY });
  const paid = deferred();
  const pay = t.mock.fn(paid.wait);
  client.register(tool("pay", pay));
  await assert.rejects(client.sendMessage("Pay"), { code: "stream_error" });
  const resumed = client.resumePendingClientFunctions(await client.getConversation("c1"));
  paid.resolve("receipt");
  assert.deepEqual([(await resumed).content, pay.mock.callCount()], ["Paid.", 1]);
  assert.equal(server.lines().filter((line) => line === SUBMIT).length, 1);
});

test("a result that could not be delivered is sent again when its pause is picked up", async (t) => {
  const down = refuse(503, "down");
  const { client, server } = await setUp(t, { ...CUT_OFF, [SUBMIT]: inTurn(down, down, down, READY) });
  const pay = t.mock.fn(() => "receipt");
  client.register(tool("pay", pay));
  await Promise.all([client.waitFor("function:result"), assert.rejects(client.sendMessage("Pay"))]);
  const answer = await client.resumePendingClientFunctions(await client.getConversation("c1"));
  const { formData } = server.requests.findLast(({ line }) => line === SUBMIT).body;
  assert.deepEqual([answer.content, pay.mock.callCount(), formData.result], ["Paid.", 1, "receipt"]);
});

test("a question that is sent again joins its answer, whose function does not run again", async (t) => {
  const down = refuse(503, "down");
  const { client } = await setUp(t, {
    ...CUT_OFF,
    "POST /messages": inTurn(stream(START, PAY), stream(START, PAY, pause("k1"))),
    [SUBMIT]: inTurn(down, down, down, READY),
  });
  const pay = t.mock.fn(() => "receipt");
  client.register(tool("pay", pay));
  const send = () => client.sendMessage("Pay", { conversationId: "c1", idempotencyKey: "same" });
  await Promise.all([client.waitFor("function:result"), assert.rejects(send())]);
  const [answer] = await Promise.all([client.waitFor("message:complete"), send()]);
  assert.deepEqual([answer.content, pay.mock.callCount()], ["Paid.", 1]);
});

test("a pause that was stopped elsewhere ends once its results are in", async (t) => {
  const { client, names } = await setUp(t, {
    "POST /messages": stream(START, PAY, pause("k1")),
    "POST /messages/m1/stop": STOPPING,
    [SUBMIT]: { status: "completed", resume: { message_id: "m1", ready: false } },
  });
  const paid = deferred();
  client.register(tool("pay", paid.wait));
  await client.sendMessage("Pay");
  await client.stopMessage("m1");
  paid.resolve("receipt");
  await client.waitFor("message:stopped");
  assert.deepEqual([client.isGenerating(), names().slice(-2)], [false, ["function:result", "message:stopped"]]);
});
