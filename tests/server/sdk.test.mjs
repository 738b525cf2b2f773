// The server, driven by the client that it was made to stand in for.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { AgoClient } from "@useago/sdk";
import { startRecorder } from "../support/model.mjs";
import { DOCS, NEVER, PNG, serve, serveModel, until } from "./helpers.mjs";

const connect = (server, config) => new AgoClient({ baseUrl: server.url, widgetId: randomUUID(), ...config });
const parameters = { type: "object", properties: { id: { type: "string" } } };
const toolResults = (request) => request.body.messages.filter(({ role }) => role === "tool").map((m) => m.content);

test("streams an answer with sources, and lists its thread", async (t) => {
  const client = connect(await serve(t, { docs: DOCS }));
  let streamed = "";
  client.on("message:chunk", ({ content }) => {
    streamed += content;
  });
  const answer = await client.sendMessage("When do parcels arrive?");
  assert.equal(answer.status, "DONE");
  assert.match(answer.content, /within three days/);
  assert.equal(streamed, answer.content);
  assert.deepEqual(answer.followUpReplies, ["Talk to a person"]);
  assert.equal(answer.sources[0].title, "Shipping");

  await client.sendMessage("secret note", { conversationId: answer.conversationId, hidden: true });
  const newer = await client.sendMessage("delivery");
  const thread = await client.getConversation(answer.conversationId);
  assert.equal(thread.title, "When do parcels arrive?");
  assert.deepEqual(
    thread.messages.map(({ role, hidden }) => role + (hidden ? " (hidden)" : "")),
    ["user", "assistant", "user (hidden)", "assistant"],
  );
  const first = await client.getConversations({ page: 1, pageSize: 1 });
  const second = await client.getConversations({ page: 2, pageSize: 1 });
  assert.deepEqual([first.data[0].id, first.hasMore, first.total], [newer.conversationId, true, 2]);
  assert.deepEqual([second.data[0].id, second.hasMore], [answer.conversationId, false]);
});

test("uploads files", async (t) => {
  const client = connect(await serve(t));
  const { conversationId } = await client.sendMessage("one\ntwo", { files: [new File([PNG], "café.png")] });
  const [{ content, attachments }] = await client.getMessages(conversationId);
  assert.equal(content, "one\ntwo");
  assert.deepEqual([attachments[0].name, attachments[0].isSafeImage], ["café.png", true]);
  assert.deepEqual(Buffer.from(await (await fetch(attachments[0].url)).arrayBuffer()), PNG);
});

test("pauses on client functions, round after round", async (t) => {
  const { server, model } = await serveModel(t, (request) => {
    const find = (id) => ({ call: "find", args: { id } });
    return { 0: ["Looking.", find("1"), find("lost")], 2: [find("3")], 3: ["Found."] }[toolResults(request).length];
  });
  const client = connect(server);
  client.setContext("cart", { name: "Cart", data: { items: 2 } });
  const handler = ({ id }) => (id === "lost" ? Promise.reject(new Error("no parcel")) : { id });
  client.registerFunction({ name: "find", description: "Finds a parcel", parameters, handler });
  const completed = client.waitFor("message:complete");
  const paused = await client.sendMessage("Where?");
  assert.equal(paused.status, "WAITING_CLIENT");

  const answer = await completed;
  assert.deepEqual([answer.id, answer.status, answer.content], [paused.id, "DONE", "Looking.\n\nFound."]);
  const [first, failed, third] = toolResults(model.requests[2]);
  assert.deepEqual([first, third], ['{"id":"1"}', '{"id":"3"}']);
  assert.match(failed, /^Error: .*no parcel/);
  assert.match(model.requests[2].body.messages[1].content, /Cart: \{"items":2\}/);
  const stored = (await client.getMessages(answer.conversationId))[1].toolCalls;
  assert.deepEqual(
    stored.map((call) => `${call.functionName} ${call.status}`),
    Array(3).fill("find completed"),
  );
});

test("in placeholder mode the model goes on, and sees the real result later", async (t) => {
  const { server, model } = await serveModel(t, (request) =>
    toolResults(request).length ? ["Done."] : [{ call: "find" }],
  );
  const client = connect(server, { clientFunctionsMode: "placeholder" });
  client.registerFunction({ name: "find", description: "", parameters, handler: () => ({ state: "sent" }) });
  const submitted = client.waitFor("function:result");
  const answer = await client.sendMessage("Where?");
  assert.deepEqual([answer.status, answer.content], ["DONE", "Done."]);
  await submitted;
  await client.sendMessage("And?", { conversationId: answer.conversationId });
  assert.deepEqual(toolResults(model.requests.at(-1)), ['{"state":"sent"}']);
});

test("stop cancels the model's request and keeps the text", async (t) => {
  const { server, model } = await serveModel(t, () => ["So far", NEVER]);
  const client = connect(server);
  const started = client.waitFor("message:chunk");
  const sent = client.sendMessage("Go");
  const { messageId, conversationId } = await started;
  assert.deepEqual(await client.stop(), { status: "stopping", messageStatus: "IN_PROGRESS" });
  assert.equal((await sent).status, "CANCELED");
  await model.requests[0].closed;
  const [, stored] = await client.getMessages(conversationId);
  assert.deepEqual([stored.status, stored.content], ["CANCELED", "So far"]);
  assert.deepEqual(await client.stopMessage(messageId), { status: "not_running", messageStatus: "CANCELED" });
});

test("feedback keeps its details over a bare repeat", async (t) => {
  const server = await serve(t, { docs: DOCS });
  const client = connect(server);
  const { id } = await client.sendMessage("parcels");
  await client.submitFeedback(id, "negative", { reasons: ["inaccurate"], comment: " Old price. " });
  await client.submitFeedback(id, "negative");
  assert.match(await server.inbox("feedback.csv"), /"negative","inaccurate","Old price\."/);
  await client.submitFeedback(id, "positive");
  assert.deepEqual((await server.inbox("feedback.csv")).match(/"(positive|negative)".{16}/g), [
    '"positive","","Old price."',
  ]);
  await assert.rejects(client.submitFeedback(id, "negative", { reasons: ["rude"] }), { statusCode: 422 });
});

test("relays a form without showing where to", async (t) => {
  let status = 200;
  const crm = await startRecorder((_, response) => response.writeHead(status).end('{"lead":7}'));
  t.after(crm.stop);
  const schema = 'schema = { type = "object", required = ["seats"] }';
  const server = await serve(t, {
    config: `[forms."book a demo"]\ndescription = "Demo"\nurl = "${crm.url}"\nsecret_env = "CRM"\n${schema}`,
    env: { CRM: "crm-secret" },
  });
  const client = connect(server);
  assert.deepEqual(await client.getFormCollector("book a demo"), {
    name: "book a demo",
    description: "Demo",
    schema: { type: "object", required: ["seats"] },
    submit: { via: "backend" },
  });
  const submit = (values) => client.submitFormCollector("book a demo", values);
  assert.deepEqual(await submit({ seats: 3 }), { status: "completed", result: { lead: 7 } });
  assert.deepEqual(crm.requests[0].body, { seats: 3 });
  assert.match(crm.requests[0].headers["sago-signature"], /^sha256=/);
  await assert.rejects(submit({}), { statusCode: 422 });
  status = 500;
  await assert.rejects(submit({ seats: 4 }), { statusCode: 502, code: "forward_failed" });
  await until(() => server.log().includes("was not forwarded"));
  assert.deepEqual((await server.inbox("forms.csv")).match(/seats"":\d/g), ['seats"":3']);
});

test("refusals reach the client with their codes", async (t) => {
  const client = connect(await serve(t));
  await assert.rejects(client.sendMessage("hi", { agentId: "nobody" }), { code: "agent_not_found", statusCode: 404 });
  await assert.rejects(client.getConversation("nothing"), { code: "not_found" });
  await assert.rejects(client.getFormCollector("nothing"), { code: "not_found" });
  for (let i = 0; i <= 30; i++) client.registerFunction({ name: `f${i}`, description: "", parameters, handler() {} });
  await assert.rejects(client.sendMessage("hi"), { code: "too_many_functions", statusCode: 400 });
});
