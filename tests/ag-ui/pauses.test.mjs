// Client functions and interrupts: the two reasons for which one answer takes several runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cut } from "../client/support/backend.mjs";
import { deferred, tool } from "../client/support/harness.mjs";
import { call, completed, connect, echo, finished, interrupted, outline, result, run, say } from "./support/agent.mjs";

const APPROVAL = { id: "i", reason: "tool_call", message: "Refund?", toolCallId: "c" };
const asksApproval = run(call("c", "refund", '{"order":1}'), interrupted(APPROVAL));

test("a function runs once, though a snapshot repeats its call and a later one drops its result", async (t) => {
  const holder = {
    id: "h",
    role: "assistant",
    content: "Looking.",
    toolCalls: [{ id: "c", type: "function", function: { name: "find", arguments: '{"id":4}' } }],
  };
  const snapshot = (body) => ({ type: "MESSAGES_SNAPSHOT", messages: [body.messages[0], holder] });
  const { client, inputs, names } = await connect(t, [
    (response, { body }) =>
      run(say("a", "Looking."), call("c", "find", '{"id":4}'), snapshot(body), finished({ type: "success" }))(response),
    (response, { body }) => run(snapshot(body), say("b", "Found."))(response),
  ]);
  const find = t.mock.fn(({ id }) => ({ parcel: id }));
  client.register(tool("find", find));
  const answer = await completed(client, () => client.sendMessage("Where?"));
  assert.deepEqual(
    [answer.content, answer.toolCalls, find.mock.callCount(), inputs().length],
    ["Looking.\n\nFound.", undefined, 1, 2],
  );
  assert.deepEqual(outline(inputs()[1].messages), [
    "user: Where?",
    'assistant: Looking. find({"id":4})',
    'tool: {"parcel":4}',
  ]);
  assert.deepEqual(
    names().filter((name) => !/chunk|title/.test(name)),
    [
      "message:start",
      "function:invoke",
      "message:waiting-client",
      "function:result",
      "message:start",
      "message:answer-complete",
      "message:complete",
    ],
  );
});

test("a throw, broken arguments and a pending unknown name each go back as an error", async (t) => {
  const calls = [call("1", "fails", ""), call("2", "find", '{"id":'), call("3", "unknown")].flat();
  const { client, inputs } = await connect(t, [
    run(calls, finished({ type: "success", pendingToolCallIds: ["1", "2", "3"] })),
    echo,
  ]);
  const find = t.mock.fn();
  client.register([tool("fails", () => Promise.reject(new Error("No stock"))), tool("find", find)]);
  await completed(client, () => client.sendMessage("Go"));
  const results = inputs()[1].messages.filter(({ role }) => role === "tool");
  assert.deepEqual(
    results.map(({ toolCallId, error }) => [toolCallId, /No stock|not a JSON object|unknown/.exec(error)[0]]),
    [
      ["1", "No stock"],
      ["2", "not a JSON object"],
      ["3", "unknown"],
    ],
  );
  assert.ok(results.every(({ content, error }) => content === error));
  assert.equal(find.mock.callCount(), 0);
});

test("broken arguments alone still lead to a next run", async (t) => {
  const { client, inputs } = await connect(t, [run(call("c", "find", "[")), echo]);
  client.register(tool("find", () => 1));
  await completed(client, () => client.sendMessage("Go"));
  assert.equal(outline(inputs()[1].messages)[1], "assistant: find({})");
});

test("an agent that never stops calling is halted", async (t) => {
  const { client, inputs } = await connect(t, [(response, { body }) => run(call(body.runId, "again"))(response)]);
  const again = t.mock.fn();
  client.register(tool("again", again));
  const [failure] = await Promise.all([client.waitFor("message:error"), client.sendMessage("Go")]);
  assert.deepEqual(
    [failure.code, again.mock.callCount(), inputs().length, client.isGenerating()],
    ["too_many_rounds", 10, 11, false],
  );
});

test("a call id that comes again in a later turn is a new call", async (t) => {
  const { client, inputs } = await connect(t, [
    run(call("c", "f", '{"n":1}')),
    echo,
    run(call("c", "f", '{"n":2}')),
    echo,
  ]);
  client.register(tool("f", ({ n }) => n));
  const { conversationId } = await completed(client, () => client.sendMessage("One"));
  assert.equal((await completed(client, () => client.sendMessage("Two", { conversationId }))).content, "re: 2");
  assert.deepEqual(outline(inputs()[3].messages), [
    "user: One",
    'assistant: f({"n":1})',
    "tool: 1",
    "assistant: re: 1",
    "user: Two",
    'assistant: f({"n":2})',
    "tool: 2",
  ]);
});

test("an agent that uses one message id throughout, and echoes a result, keeps a clean history", async (t) => {
  const { client, inputs } = await connect(t, [
    run(say("m", "Look"), call("c", "f")),
    run(result("c", "1"), say("m", "Found")),
    run(say("m", "Bye")),
  ]);
  client.register(tool("f", () => 1));
  const { conversationId, content } = await completed(client, () => client.sendMessage("One"));
  assert.deepEqual([content, (await client.sendMessage("Two", { conversationId })).content], ["Look\n\nFound", "Bye"]);
  assert.deepEqual(outline(inputs()[2].messages), [
    "user: One",
    "assistant: Look",
    "assistant: f({})",
    "tool: 1",
    "assistant: Found",
    "user: Two",
  ]);
});

test("a stop during a function ends the turn, and the next run finds the call answered", async (t) => {
  const { client, inputs } = await connect(t, [run(call("c", "slow")), echo]);
  client.register(tool("slow", deferred().wait));
  const { conversationId } = await client.sendMessage("Go");
  assert.equal((await client.stop()).status, "stopping");
  await client.sendMessage("Never mind", { conversationId });
  assert.deepEqual(outline(inputs()[1].messages), [
    "user: Go",
    "assistant: slow({})",
    "tool: The call was cancelled.",
    "user: Never mind",
  ]);
});

const BOOLEAN = { type: "boolean" };
const FIELDS = { type: "object", properties: { size: { type: "string" }, gift: BOOLEAN } };
for (const [title, interrupt, type, reply, payload] of [
  ["an approval", APPROVAL, "confirmation_input", true, { approved: true }],
  ["a refusal", APPROVAL, "confirmation_input", false, { approved: false }],
  ["a bare confirmation", { reason: "confirmation" }, "confirmation_input", false, false],
  [
    "a confirmation with a key of its own",
    { reason: "confirmation", responseSchema: { properties: { ok: BOOLEAN } } },
    "confirmation_input",
    true,
    { ok: true },
  ],
  ["an unknown reason", { reason: "acme:hold" }, "confirmation_input", true, { approved: true }],
  ["a form", { reason: "input_required", responseSchema: FIELDS }, "form", { size: "M" }, { size: "M" }],
  [
    "an unknown reason with fields",
    { reason: "acme:ask", responseSchema: FIELDS },
    "form",
    { size: "M" },
    { size: "M" },
  ],
  [
    "a choice",
    { reason: "input_required", responseSchema: { type: "string", enum: ["S"] } },
    "form",
    { answer: "S" },
    "S",
  ],
  ["a question with no schema", { reason: "input_required" }, "form", { answer: "Ada" }, "Ada"],
  ["a dismissed form", { reason: "input_required", responseSchema: FIELDS }, "form", false, undefined],
  ["an expired approval", { ...APPROVAL, expiresAt: "2001-01-01T00:00:00Z" }, "confirmation_input", true, undefined],
]) {
  test(`${title} is answered in the shape that the agent asked for`, async (t) => {
    const { client, inputs } = await connect(t, [run(interrupted({ ...interrupt, id: "i" })), run(say("a", "Done."))]);
    const paused = await client.sendMessage("Go");
    assert.deepEqual(
      [paused.status, paused.toolCalls[0].type, paused.toolCalls[0].status],
      ["WAITING_CLIENT", type, "waiting_input"],
    );
    const decide = () => (reply ? client.confirmToolCall("i") : client.rejectToolCall("i"));
    const answer = await completed(client, () =>
      typeof reply === "object" ? client.submitToolCallForm("i", reply) : decide(),
    );
    assert.deepEqual(
      [answer.id, answer.content, answer.toolCalls[0].status],
      [paused.id, "Done.", interrupt.expiresAt ? "expired" : reply ? "completed" : "rejected"],
    );
    assert.deepEqual(inputs()[1].resume, [
      payload === undefined
        ? { interruptId: "i", status: "cancelled" }
        : { interruptId: "i", status: "resolved", payload },
    ]);
  });
}

test("the next run waits for every interrupt and function, and a second click changes nothing", async (t) => {
  const second = { id: "j", reason: "confirmation" };
  const { client, inputs } = await connect(t, [
    run(call("c", "refund"), call("d", "find"), interrupted(APPROVAL, second)),
    echo,
  ]);
  const [refund, find] = [t.mock.fn(), t.mock.fn(() => "here")];
  client.register([tool("refund", refund), tool("find", find)]);
  await Promise.all([client.waitFor("function:result"), client.sendMessage("Go")]);
  await client.rejectToolCall("i");
  await client.confirmToolCall("i");
  await completed(client, () => client.confirmToolCall("j"));
  assert.deepEqual(
    inputs().map(({ resume }) => resume?.map(({ payload }) => payload)),
    [undefined, [{ approved: false }, true]],
  );
  assert.deepEqual([refund.mock.callCount(), find.mock.callCount()], [0, 1]);
});

test("typing instead cancels the open interrupts, once", async (t) => {
  const { client, inputs } = await connect(t, [asksApproval, echo]);
  const { conversationId } = await client.sendMessage("Refund");
  await client.sendMessage("No, wait", { conversationId });
  await client.sendMessage("Thanks", { conversationId });
  assert.deepEqual(
    inputs().map(({ resume }) => resume),
    [undefined, [{ interruptId: "i", status: "cancelled" }], undefined],
  );
  const [, abandoned] = await client.getMessages(conversationId);
  assert.deepEqual([abandoned.status, abandoned.toolCalls.at(-1).status], ["CANCELED", "canceled"]);
});

test("an approval that never reached the agent is sent again by a retry", async (t) => {
  const { client, inputs } = await connect(t, [asksApproval, cut, run(say("a", "Refunded."))]);
  const { conversationId } = await client.sendMessage("Refund", { idempotencyKey: "k" });
  await Promise.all([client.waitFor("message:error"), client.confirmToolCall("i")]);
  await client.sendMessage("Refund", { conversationId, idempotencyKey: "k" });
  const [, lost, retried] = inputs();
  assert.deepEqual([retried.messages, retried.resume], [lost.messages, lost.resume]);
});

test("LangGraph's older interrupt is answered through forwardedProps, and shows once beside the newer", async (t) => {
  const legacy = { type: "CUSTOM", name: "on_interrupt", value: '{"message":"Refund?"}' };
  const { client, inputs } = await connect(t, [run(legacy), run(legacy, interrupted(APPROVAL)), echo], {
    forwardedProps: { tier: 2 },
  });
  const [{ id, message }] = (await client.sendMessage("Go")).toolCalls;
  assert.equal(message, "Refund?");
  await Promise.all([client.waitFor("message:waiting-client"), client.confirmToolCall(id)]);
  assert.equal((await completed(client, () => client.confirmToolCall("i"))).toolCalls.length, 2);
  assert.deepEqual(
    inputs().map(({ forwardedProps, resume }) => [forwardedProps, resume?.length]),
    [
      [{ tier: 2 }, undefined],
      [{ tier: 2, command: { resume: { approved: true } } }, undefined],
      [{ tier: 2 }, 1],
    ],
  );
});

for (const [action, value, respond] of [
  ["a rejection", { message: "Refund?" }, (client, { toolCalls }) => client.rejectToolCall(toolCalls[0].id)],
  [
    "a rejection under the schema's own key",
    { responseSchema: { properties: { proceed: { type: "boolean" } } } },
    (client, { toolCalls }) => client.submitToolCallForm(toolCalls[0].id, { proceed: false }),
  ],
  [
    "a dismissed form",
    { responseSchema: { properties: { reason: { type: "string" } } } },
    (client, { toolCalls }) => client.rejectToolCall(toolCalls[0].id),
  ],
  [
    "a new message",
    { message: "Refund?" },
    (client, { conversationId }) => client.sendMessage("No", { conversationId }),
  ],
]) {
  test(`${action} resumes a legacy LangGraph interrupt with false`, async (t) => {
    const legacy = { type: "CUSTOM", name: "on_interrupt", value: JSON.stringify(value) };
    const { client, inputs } = await connect(t, [run(legacy), echo]);
    const answer = await client.sendMessage("Go");
    await completed(client, () => respond(client, answer));
    assert.deepEqual(inputs()[1].forwardedProps, { command: { resume: false } });
  });
}
