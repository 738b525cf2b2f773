// What a thread holds after a failure, a refusal or a new token.
import assert from "node:assert/strict";
import { test } from "node:test";
import { refuse, stream } from "../client/support/backend.mjs";
import { sago, tool } from "../client/support/harness.mjs";
import { jwt } from "../support/jwt.mjs";
import { call, completed, connect, echo, interrupted, outline, run, STARTED, say } from "./support/agent.mjs";

const JWT = jwt({ sub: "a" });
const IN_THREAD = { conversationId: "c" };
const DOWN = refuse(503, "down");

for (const [title, handler, decide, state] of [
  ["went through", () => {}, "approveFunction", { values: { phone: "1" }, submitted: true }],
  ["failed", () => Promise.reject(new Error("Down")), "approveFunction", { values: { phone: "1" }, submitted: false }],
  ["was refused", () => {}, "rejectFunction", { values: {}, submitted: false }],
  ["was stopped", () => {}, "stop", { values: {}, submitted: false }],
]) {
  test(`a form whose submit ${title} is replayed as that`, async (t) => {
    const runs = [run(call("k", "update_f", '{"phone":"1"}')), echo];
    const { client } = await connect(t, runs, { approvalPolicy: () => true });
    const schema = { properties: { phone: { type: "string" } }, required: ["phone"] };
    const collector = () => sago.createFormCollector({ name: "f", schema, submit: { via: "client", handler } });
    collector().install(client);
    await client.sendMessage("Go", IN_THREAD);
    await client[decide]("k");
    const afterReload = collector();
    afterReload.hydrate((await client.getMessages("c"))[1].toolCalls);
    assert.deepEqual(afterReload.store.get(), state);
  });
}

for (const [title, userJwt, fresh] of [
  ["a first token", undefined, JWT],
  ["an opaque token's successor", "old", "new"],
]) {
  test(`${title} from getUserJwt keeps the threads, until another visitor comes`, async (t) => {
    const runs = [echo, refuse(401, "unauthorized"), run(call("k", "f")), echo];
    const { client, inputs } = await connect(t, runs, { userJwt, getUserJwt: () => fresh });
    client.register(tool("f", () => "done"));
    await client.sendMessage("One", IN_THREAD);
    assert.equal((await completed(client, () => client.sendMessage("Two", IN_THREAD))).content, "re: done");
    await client.sendMessage("Three", IN_THREAD);
    assert.deepEqual([inputs().at(-1).messages.length, (await client.getConversations()).total], [7, 1]);
    client.updateConfig({ userJwt: "another" });
    assert.equal((await client.getConversations()).total, 0);
  });
}

test("a function that signs the visitor in finishes its own turn", async (t) => {
  const { client } = await connect(t, [run(call("k", "signIn")), echo]);
  client.register(tool("signIn", () => client.updateConfig({ userJwt: JWT }) ?? "in"));
  assert.equal((await completed(client, () => client.sendMessage("Go"))).content, "re: in");
});

test("confirming a form submits it empty, unless it has required fields", async (t) => {
  const responseSchema = { type: "object", properties: { note: { type: "string" } } };
  const asks = interrupted(
    { id: "a", reason: "input_required" },
    { id: "b", reason: "input_required", responseSchema },
  );
  const { client, inputs } = await connect(t, [run(asks), echo]);
  await client.sendMessage("Go");
  await assert.rejects(client.confirmToolCall("a"), { code: "invalid_argument", message: /submitToolCallForm/ });
  await client.confirmToolCall("b");
  await completed(client, () => client.submitToolCallForm("a", { answer: "x" }));
  assert.deepEqual(inputs()[1].resume, [
    { interruptId: "a", status: "resolved", payload: "x" },
    { interruptId: "b", status: "resolved", payload: {} },
  ]);
});

test("a question that never left does not spoil the retry of the one before", async (t) => {
  const { client, inputs } = await connect(t, [stream(STARTED, ...say("a", "Half")), DOWN, echo]);
  const send = (text) => client.sendMessage(text, { ...IN_THREAD, idempotencyKey: text });
  for (const text of ["One", "Two"]) await assert.rejects(send(text));
  await send("One");
  assert.deepEqual(outline(inputs()[2].messages), ["user: One"]);
});

for (const [title, fails] of [
  ["was refused", DOWN],
  ["broke off", stream(STARTED, ...say("b", "Half"))],
]) {
  test(`continueMessage repeats a resume that ${title}`, async (t) => {
    const { client, inputs } = await connect(t, [run(say("a", "Paying."), call("k", "pay")), fails, echo]);
    const pay = t.mock.fn(() => "paid");
    client.register(tool("pay", pay));
    const [{ id }] = await Promise.all([client.sendMessage("Go", IN_THREAD), client.waitFor("message:error")]);
    const { content } = await client.continueMessage(id);
    assert.deepEqual([content, pay.mock.callCount()], ["Paying.\n\nre: paid", 1]);
    assert.equal((await client.getMessages("c"))[1].content, content);
    assert.deepEqual(inputs()[2].messages, inputs()[1].messages);
    await assert.rejects(client.continueMessage(id), { code: "not_resumable" });
  });
}
