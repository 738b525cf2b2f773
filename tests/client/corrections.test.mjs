// Where Sago differs from `@useago/sdk` on purpose. docs/migrating.md lists the same points, in this order.
// Its last two are tested in faults.test.mjs and failed-requests.test.mjs.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  call,
  cut,
  DONE,
  frame,
  hold,
  inTurn,
  pause,
  READY,
  refuse,
  reply,
  START,
  STOPPING,
  stream,
} from "./support/backend.mjs";
import { deferred, memoryStorage, pageAt, quiet, sago, setUp, tool, useGlobals } from "./support/harness.mjs";

const SEND = "POST /messages";
const STOP = "POST /messages/m1/stop";
const CONTINUE = "POST /messages/m1/continue";
const SUBMIT = "POST /tool-calls/k1/submit";
const PAUSES = stream(START, call("k1", "f"), pause("k1"));
const ANSWER = stream(START, { content: "after" }, DONE);
const STATUS_LINE = { tool_call_data: true, type: "status_message", id: "t1", status: "done" };

const thread = (...messages) => ({
  id: "c1",
  title: "T",
  messages: messages.map((message) => ({
    id: "m1",
    content: "before ",
    role: "assistant",
    status: "DONE",
    ...message,
  })),
});
const EMAIL_FORM = {
  name: "lead",
  description: "D",
  schema: { properties: { email: { type: "string" } }, required: ["email"] },
};

test("a resumed answer keeps what came before the pause", async (t) => {
  const sources = { knowledge_sources: [{ knowledge_document: { id: "d1", title: "Doc" } }] };
  const stored = {
    status: "WAITING_CLIENT",
    sources: [{ id: "d1", title: "Doc" }],
    tool_call_data: [STATUS_LINE, call("k1", "f")],
  };
  const { client } = await setUp(t, {
    [SEND]: stream(START, { content: "before " }, sources, STATUS_LINE, call("k1", "f"), pause("k1")),
    [SUBMIT]: READY,
    [CONTINUE]: inTurn(ANSWER, ANSWER, stream(START, { full_content: "anew", status: "DONE" })),
    "GET /conversations/c1": thread(stored),
  });
  client.register(tool("f", () => 1));
  const live = async () => (await Promise.all([client.waitFor("message:complete"), client.sendMessage("Go")]))[0];
  const reloaded = async () => client.resumePendingClientFunctions(await client.getConversation("c1"));
  for (const answer of [await live(), await reloaded()]) {
    assert.equal(answer.content, "before after");
    assert.deepEqual(answer.sources, [{ id: "d1", title: "Doc" }]);
    assert.deepEqual(
      answer.toolCalls.map(({ id }) => id),
      ["t1"],
    );
  }
  assert.equal((await live()).content, "anew");
});

test("streams are read by the SSE standard", async (t) => {
  const json = JSON.stringify;
  const body = `\ufeffdata:${json(START)}\r\n\r\ndata: {"content":\rdata: "a\u2028"}\r\r: ping\n\ndata: ${json({ content: "b", ...DONE })}`;
  const { client } = await setUp(t, { [SEND]: stream(body) });
  const { content, status } = await client.sendMessage("Go");
  assert.deepEqual([content, status], ["a\u2028b", "DONE"]);
});

test("a stream with no final status is an error, and so is an HTML page", async (t) => {
  const early = [
    stream(START, { content: "a" }),
    stream(START, 'data: {"status":"DO'),
    reply(200, "<html>", "text/html"),
  ];
  const { client, names } = await setUp(t, { [SEND]: inTurn(...early, reply(204)) });
  for (const _ of early)
    await assert.rejects(client.sendMessage("Go"), { name: "AgoStreamError", code: "stream_error" });
  await assert.rejects(client.sendMessage("Go"), { name: "AgoStreamError", code: "stream_no_body" });
  assert.ok(!names().includes("message:complete"));
});

test("null content is absent, and a tool call's status is its own", async (t) => {
  const steps = [START, { content: "a" }, { content: null }, DONE, { ...STATUS_LINE, status: "ERROR" }];
  const { client } = await setUp(t, { [SEND]: stream(...steps) });
  const { content, status, toolCalls } = await client.sendMessage("Go");
  assert.deepEqual([content, status, toolCalls[0].status], ["a", "DONE", "ERROR"]);
});

test("a result is submitted three times at most, then the turn fails", async (t) => {
  const { client, server } = await setUp(t, {
    [SEND]: PAUSES,
    [SUBMIT]: inTurn(reply(500), cut, reply(500), reply(500), READY),
    [CONTINUE]: ANSWER,
  });
  client.register(tool("f", () => 1n));
  const [failure] = await Promise.all([client.waitFor("message:error"), client.sendMessage("Go")]);
  assert.deepEqual([failure.code, failure.messageId, client.isGenerating()], ["http_error", "m1", false]);
  assert.deepEqual(server.lines(), [SEND, SUBMIT, SUBMIT, SUBMIT]);
  assert.match(server.requests[1].body.formData.error, /BigInt/);

  const [answer] = await Promise.all([client.waitFor("message:complete"), client.sendMessage("Again")]);
  assert.equal(answer.content, "after");
});

test("a failed resume is an error, or a stop after a 409", async (t) => {
  const routes = {
    [SEND]: PAUSES,
    [SUBMIT]: READY,
    [CONTINUE]: inTurn(refuse(500, "boom"), refuse(409, "not_waiting")),
  };
  const { client, names } = await setUp(t, routes);
  client.register(tool("f", () => 1));
  const [failure] = await Promise.all([client.waitFor("message:error"), client.sendMessage("Go")]);
  assert.equal(failure.code, "boom");
  const [ids] = await Promise.all([client.waitFor("message:stopped"), client.sendMessage("Go")]);
  assert.deepEqual(ids, { conversationId: "c1", messageId: "m1" });
  assert.equal(names().filter((name) => name === "message:error").length, 1);
  assert.equal(client.isGenerating(), false);
});

test("a call that comes bare, then with its id, runs once and is submitted", async (t) => {
  const ran = deferred();
  const bare = { type: "client_function", function_name: "f", arguments: {} };
  const routes = {
    [SEND]: stream(START, bare, ran.wait, call("k1", "f"), pause("k1")),
    [SUBMIT]: READY,
    [CONTINUE]: ANSWER,
  };
  const { client, server } = await setUp(t, routes);
  let runs = 0;
  client.register(tool("f", () => ran.resolve() ?? ++runs));
  await Promise.all([client.waitFor("message:complete"), client.sendMessage("Go")]);
  assert.equal(runs, 1);
  assert.equal((await server.seen(SUBMIT)).body.formData.result, 1);
});

test("a stop between the pause frame and the stream's end is final", async (t) => {
  const answered = deferred();
  const routes = {
    [SEND]: stream(START, call("k1", "f"), answered.wait, pause("k1"), hold),
    [SUBMIT]: READY,
    [STOP]: STOPPING,
  };
  const { client, server } = await setUp(t, routes);
  client.register(tool("f", () => 1));
  client.on("function:result", answered.resolve);
  const sending = client.sendMessage("Go");
  await client.waitFor("message:waiting-client");
  await client.stop();
  await quiet(client);
  assert.equal((await sending).status, "CANCELED");
  assert.ok(!server.lines().includes(CONTINUE));
});

test("a policy that throws holds the call, and a stop discards it", async (t) => {
  const approvalPolicy = () => assert.fail("the policy is broken");
  const { client, server, names } = await setUp(t, { [SEND]: PAUSES, [STOP]: STOPPING }, { approvalPolicy });
  const handler = t.mock.fn();
  client.register(tool("f", handler));
  await client.sendMessage("Go");
  assert.ok(names().includes("function:awaiting-approval"));
  await client.stop();
  await client.approveFunction("k1");
  assert.equal(handler.mock.callCount(), 0);
  assert.deepEqual(server.lines(), [SEND, STOP]);
});

test("a stop while waiting for follow-ups keeps the answer DONE", async (t) => {
  const closed = deferred();
  const { client, server, events } = await setUp(t, {
    [SEND]: stream(START, { content: "a" }, DONE, hold, closed.resolve),
  });
  const sending = client.sendMessage("Go");
  await client.waitFor("message:answer-complete");
  assert.equal(await client.stop(), null);
  assert.equal((await sending).status, "DONE");
  assert.deepEqual([events.at(-1)[0], events.at(-1)[1].status], ["message:complete", "DONE"]);
  await closed.promise;
  assert.deepEqual(server.lines(), [SEND]);
});

test("stop reaches every open turn", async (t) => {
  const { client, server } = await setUp(t, {
    [SEND]: inTurn(stream(START, hold), stream({ ...START, message_id: "m2" }, hold)),
    [STOP]: STOPPING,
    "POST /messages/m2/stop": STOPPING,
  });
  const sends = [];
  for (const text of ["one", "two"]) {
    sends.push(client.sendMessage(text));
    await client.waitFor("message:start");
  }
  await client.stop();
  assert.deepEqual(
    (await Promise.all(sends)).map(({ id, status }) => [id, status]),
    [
      ["m1", "CANCELED"],
      ["m2", "CANCELED"],
    ],
  );
  await Promise.all([server.seen(STOP), server.seen("POST /messages/m2/stop")]);
});

test("a stop that does not reach the server is logged", async (t) => {
  const { client, server, printed } = await setUp(t, {
    [SEND]: inTurn(stream(hold), stream(START, hold)),
    [STOP]: reply(500),
  });
  client.sendMessage("unnamed");
  await server.seen(SEND);
  assert.equal(await client.stop(), null);
  client.sendMessage("named");
  await client.waitFor("message:start");
  assert.equal(await client.stop(), null);
  assert.equal(printed.length, 2);
  assert.match(printed[0], /before the server named it/);
  assert.match(printed[1], /HTTP 500/);
});

test("an empty or null identity removes its header", async (t) => {
  const { client, server } = await setUp(t, {}, { userEmail: "a@shop.test", userJwt: "jwt" });
  assert.deepEqual(client.getUserIdentity(), { email: "a@shop.test", hasJwt: true });
  client.updateConfig({ userEmail: null, userJwt: "" });
  await quiet(client);
  assert.deepEqual(server.requests[0].headers, { "x-user-anon-id": "visitor-1" });
  assert.deepEqual(client.getUserIdentity(), { email: undefined, hasJwt: false });
});

test("an HTTP failure is also a message:error, with the known ids", async (t) => {
  const { client } = await setUp(t, { [SEND]: refuse(429, "rate_limited") });
  const expected = { error: "rate_limited", code: "rate_limited", conversationId: "c1" };
  const failure = client.waitFor("message:error");
  await assert.rejects(client.sendMessage("Go", { conversationId: "c1" }), { name: "AgoApiError", statusCode: 429 });
  assert.deepEqual(await failure, expected);
  const yielded = [];
  for await (const event of sago.createMessageStream(client, "Go", { conversationId: "c1" })) yielded.push(event);
  assert.deepEqual(yielded, [{ type: "error", data: expected }]);
});

test("a cut stream and an unreadable answer have their own errors", async (t) => {
  const chunk = deferred();
  const { client, events } = await setUp(t, {
    [SEND]: stream(START, { content: "a" }, chunk.wait, cut),
    "GET /config": reply(200, "<html>", "text/html"),
    "GET /conversations/c1": reply(200),
    "POST /messages/m1/feedback": reply(200),
  });
  client.on("message:chunk", chunk.resolve);
  await assert.rejects(client.sendMessage("Go"), sago.AgoStreamError);
  assert.equal(events.at(-1)[1].messageId, "m1");
  await assert.rejects(client.getConfig(), { name: "AgoApiError", code: "invalid_response", statusCode: 200 });
  await assert.rejects(client.getConversation("c1"), { code: "invalid_response" });
  assert.equal(await client.submitFeedback("m1", "positive"), undefined);
});

test("createAgo passes every override on", async (t) => {
  const { server } = await setUp(t, { [SEND]: stream(START, call("k1", "f"), DONE) });
  const overrides = { approvalPolicy: () => true, clientFunctionsMode: "placeholder", maxFunctionResultBytes: 1 };
  const client = sago.createAgo({ baseUrl: server.url, ...overrides });
  client.register(tool("f", () => "long"));
  await Promise.all([client.waitFor("function:awaiting-approval"), client.sendMessage("Go")]);
  assert.equal(server.requests[0].body.client_functions_mode, undefined);
  assert.equal((await client.executeClientFunction("f")).truncated, true);
});

test("a form that submitted itself is not submitted again after a reload", async (t) => {
  const update = (data) => ({ ...call("k1", "update_lead", { email: "a@shop.test" }), status: "done", data });
  const history = (data) => thread({ tool_call_data: [update(data)] });
  const failed = { result: { ok: true, submitted: false, submitError: "down" } };
  const { client } = await setUp(t, { "GET /conversations/c1": inTurn(history(), history(failed), history()) });
  const handler = t.mock.fn(() => assert.fail("down"));
  const form = sago.createFormCollector({ ...EMAIL_FORM, submit: { via: "client", handler } });
  form.install(client);
  const reload = () => client.getConversation("c1").then(() => form.store.get().submitted);

  assert.equal(await reload(), true);
  await client.executeClientFunction("update_lead", { email: "b@shop.test" });
  assert.equal(handler.mock.callCount(), 0);
  assert.equal(await reload(), false, "the thread tells of the failure");
  await client.executeClientFunction("update_lead", {});
  assert.equal(handler.mock.callCount(), 1);
  assert.equal(await reload(), false, "this page saw the failure");
});

test("rating a conversation leaves a form being filled alone", async (t) => {
  const { client, names } = await setUp(t, { "GET /conversations/c1": thread({}), "POST /messages/m1/feedback": {} });
  const form = sago.createFormCollector(EMAIL_FORM);
  form.install(client);
  form.setValues({ email: "a@shop.test" });
  assert.equal(await client.submitConversationFeedback("c1", "positive"), "m1");
  assert.deepEqual([form.getValues(), names()], [{ email: "a@shop.test" }, []]);
});

test("a form keeps blanks blank and rejects what it cannot convert", async () => {
  const properties = {
    seats: { type: "number" },
    urgent: { type: "boolean" },
    plan: { type: "string", enum: ["solo"] },
  };
  const form = sago.createFormCollector({ ...EMAIL_FORM, schema: { properties, required: ["seats"] } });
  const { values, missing, rejected } = await form.functions[0].handler({ seats: "", urgent: "no", plan: "gold" });
  assert.deepEqual([values, missing, Object.keys(rejected)], [{ seats: "" }, ["seats"], ["urgent", "plan"]]);
  assert.match(rejected.plan, /solo/);
});

test("history has sources and the agent, and ids are escaped", async (t) => {
  const stored = { sources: [{ id: "d1", title: "Doc", url: null }], agent: { id: "a", name: "n", display_name: "N" } };
  const { client, server } = await setUp(t, { "GET /conversations/..%2Fa%3Fb%23": thread(stored) });
  const [{ sources, agent }] = await client.getMessages("../a?b#");
  assert.deepEqual([sources, agent], [[{ id: "d1", title: "Doc" }], { id: "a", name: "n", displayName: "N" }]);
  await assert.rejects(client.stopMessage(".."), { code: "invalid_argument" });
  assert.equal(server.requests.length, 1);
});

test("blocked or garbled storage falls back to memory", async (t) => {
  const blocked = {
    get localStorage() {
      throw new Error("denied");
    },
  };
  useGlobals(t, { window: blocked });
  const { client, server } = await setUp(t, {}, { widgetId: undefined });
  await quiet(client);
  assert.match(server.requests[0].headers["x-user-anon-id"], /^[\da-f-]{36}$/);
  const garbled = ["null", "[", '{"value":3,"lastMessageAt":"x"}'].map((text) =>
    memoryStorage({ ago_last_thread: text }),
  );
  for (const storage of [undefined, ...garbled]) {
    const session = sago.createConversationSession({ storage });
    assert.equal(session.getLastActiveThread(), null);
    session.setActiveThread("c1", new Date());
    assert.equal(session.getLastActiveThread(), "c1");
  }
});

test("an integer control takes whole numbers, and a route claims whole segments", async (t) => {
  const { client } = await setUp(t);
  client.registerPageStateFunction([{ name: "n", description: "N", schema: { type: "integer" }, set() {} }]);
  assert.deepEqual((await client.executeClientFunction("setPageState", { n: 2 })).applied, ["n"]);
  assert.equal((await client.executeClientFunction("setPageState", { n: 2.5 })).success, false);
  useGlobals(t, pageAt("/docsearch"));
  client.registerNavigationFunction(() => {}, [{ name: "docs", path: "/docs", description: "Docs" }]);
  assert.deepEqual(client.getContextSnapshot().entries["current-page"].data, {
    url: "https://shop.test/docsearch",
    title: "Shop",
  });
});

test("off removes a once listener", async (t) => {
  const { client } = await setUp(t);
  const listener = t.mock.fn();
  client.once("context:changed", listener);
  client.off("context:changed", listener);
  client.notifyContextChanged();
  assert.equal(listener.mock.callCount(), 0);
});

test("a comment is cut at 5,000 characters", async (t) => {
  const { client, server } = await setUp(t, { "POST /messages/m1/feedback": {} });
  await client.submitFeedback("m1", "negative", { comment: ` ${"😀".repeat(5001)}` });
  assert.equal(server.requests[0].body.comment, "😀".repeat(5000));
});

test("connection:status tells of a network failure and of the next success", async (t) => {
  const { client } = await setUp(t, { "GET /conversations": inTurn({}, cut, cut, {}) });
  const heard = [];
  client.on("connection:status", ({ connected }) => heard.push(connected));
  for (let request = 0; request < 5; request++) await quiet(client);
  assert.deepEqual(heard, [false, true]);
});

test("embedHtml is only carried", async (t) => {
  const embed_html = "<script>globalThis.embedRan = true</script>";
  const embed = { tool_call_data: true, type: "form", id: "t1", mode: "embed", embed_html };
  const { client } = await setUp(t, { [SEND]: stream(START, frame(embed), DONE) });
  const [{ embedHtml, mode }] = await Promise.all([client.waitFor("toolCall:form"), client.sendMessage("Go")]);
  assert.deepEqual([embedHtml, mode, globalThis.embedRan], [embed_html, "embed", undefined]);
});
