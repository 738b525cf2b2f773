// Each request that the client can make fails once, in each way.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as agUi from "../ag-ui/support/agent.mjs";
import {
  call,
  cut,
  DONE,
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
import { sago, setUp, tool, useClock } from "./support/harness.mjs";

const halfBody = (response) => response.writeHead(200).write('{"id":', () => response.destroy());

/** The answer, and the codes that it may lead to. */
const FAILURES = {
  "a network error": [cut, /^network_error$/],
  "a proxy's 502": [reply(502, "<h1>Bad gateway</h1>", "text/html"), /^http_error$/],
  "a 429": [refuse(429, "rate_limited"), /^rate_limited$/],
  "a page of HTML": [reply(200, "<h1>Sign in</h1>", "text/html"), /^(invalid_response|stream_error)$/],
  "half a body": [halfBody, /^(network_error|stream_error)$/],
};

const ANSWER = stream(START, { content: "after" }, DONE);
const PAUSES = stream(START, { content: "before " }, call("k1", "f"), pause("k1"));
const THREAD = { id: "c1", messages: [{ id: "m1", role: "assistant", content: "Hi" }] };
const FILE = new File(["x"], "x.txt");

/** The route, its good answer, and the call that leads to it. */
const REQUESTS = {
  sendMessage: ["POST /messages", ANSWER, "Go"],
  "sendMessage with a file": ["POST /messages", ANSWER, "Go", { files: [FILE] }],
  continueMessage: ["POST /messages/m1/continue", ANSWER, "m1"],
  stopMessage: ["POST /messages/m1/stop", STOPPING, "m1"],
  getConversations: ["GET /conversations", { data: [] }],
  getConversation: ["GET /conversations/c1", THREAD, "c1"],
  getConfig: ["GET /config", { permissions: [] }],
  createTicket: ["POST /tickets", { id: 7 }, { subject: "S", body: "B" }],
  submitFeedback: ["POST /messages/m1/feedback", {}, "m1", "positive"],
  submitConversationFeedback: ["GET /conversations/c1", THREAD, "c1", "positive"],
  submitToolCallForm: ["POST /tool-calls/t1/submit", {}, "t1", {}],
  confirmToolCall: ["POST /api/tool-calls/t1/confirm/", {}, "t1"],
  rejectToolCall: ["POST /api/tool-calls/t1/reject/", {}, "t1"],
  getFormCollector: ["GET /forms/lead", { name: "lead" }, "lead"],
  submitFormCollector: ["POST /forms/submit", {}, "lead", {}],
};

function assertClear({ code, message, error = message }, codes) {
  assert.match(code, codes);
  assert.match(error, /^[^<>]{10,}$/);
}

const ending = (client) => Promise.race([client.waitFor("message:complete"), client.waitFor("message:error")]);
const count = (server, line) => server.lines().filter((other) => other === line).length;

for (const [failure, [fails, codes]] of Object.entries(FAILURES)) {
  for (const [name, [route, answer, ...args]] of Object.entries(REQUESTS)) {
    test(`${name} rejects after ${failure}, and then works`, async (t) => {
      const { client, server } = await setUp(t, { "POST /messages/m1/feedback": {}, [route]: inTurn(fails, answer) });
      const request = () => client[name.split(" ")[0]](...args);
      const error = await request().catch((error) => error);
      assert.ok(error instanceof sago.AgoError);
      assertClear(error, codes);
      await request();
      assert.deepEqual([count(server, route), client.isGenerating()], [2, false]);
    });
  }

  test(`a function's result is sent again after ${failure}, and the function runs once`, async (t) => {
    const routes = { "POST /tool-calls/k1/submit": inTurn(fails, READY), "POST /messages/m1/continue": ANSWER };
    const { client } = await setUp(t, { "POST /messages": PAUSES, ...routes });
    const handler = t.mock.fn();
    client.register(tool("f", handler));
    const [answer] = await Promise.all([ending(client), client.sendMessage("Go")]);
    assert.deepEqual([answer.content, handler.mock.callCount()], ["before after", 1]);
  });

  test(`a resume that meets ${failure} is an error, and can be made by hand`, async (t) => {
    const routes = { "POST /tool-calls/k1/submit": READY, "POST /messages/m1/continue": inTurn(fails, ANSWER) };
    const { client } = await setUp(t, { "POST /messages": PAUSES, ...routes });
    client.register(tool("f", () => 1));
    const [error, paused] = await Promise.all([ending(client), client.sendMessage("Go")]);
    assertClear(error, codes);
    assert.deepEqual([paused.content, client.isGenerating()], ["before ", false]);
    assert.equal((await client.continueMessage(error.messageId)).status, "DONE");
  });

  test(`a stop that meets ${failure} still stops, and keeps the text`, async (t) => {
    const routes = { "POST /messages": stream(START, { content: "a" }, hold), "POST /messages/m1/stop": fails };
    const { client, printed } = await setUp(t, routes);
    const sending = client.sendMessage("Go");
    await client.waitFor("message:chunk");
    assert.equal(await client.stop(), null);
    assert.deepEqual([(await sending).status, (await sending).content], ["CANCELED", "a"]);
    assert.match(printed.join(), /not told of a stop/);
  });

  test(`a relayed form goes again under one key after ${failure}`, async (t) => {
    const { client, server } = await setUp(t, { "POST /forms/submit": inTurn(fails, {}, fails, {}) });
    const schema = { properties: { email: { type: "string" } } };
    const form = sago.createFormCollector({ name: "lead", schema, submit: { via: "backend" }, autoSubmit: false });
    form.install(client);
    const submit = async (email) => {
      form.setValues({ email });
      return (await form.submit()).ok;
    };
    const outcomes = [await submit("a"), await submit("a"), await submit("a"), await submit("b")];
    assert.deepEqual(outcomes, [false, true, false, true]);
    const keys = server.requests.map(({ body }) => body.idempotency_key);
    assert.deepEqual(
      keys.map((key) => keys.indexOf(key)),
      [0, 0, 2, 3],
    );
  });

  for (const [which, before] of [
    ["first", []],
    ["resumed", [agUi.run(agUi.call("k1", "f"))]],
  ]) {
    test(`AG-UI: a retry after ${failure} of the ${which} run repeats neither question nor function`, async (t) => {
      const { client, inputs } = await agUi.connect(t, [...before, fails, agUi.run(agUi.say("a", "Done."))]);
      const handler = t.mock.fn(() => "paid");
      client.register(tool("f", handler));
      const send = () => client.sendMessage("Pay", { conversationId: "c", idempotencyKey: "k" });
      const [error] = await Promise.all([ending(client), send().catch(() => {})]);
      assertClear(error, codes);
      assert.equal((await send()).content, "Done.");
      const history = ["user: Pay", ...(before.length ? ["assistant: f({})", "tool: paid"] : [])];
      assert.deepEqual([agUi.outline(inputs().at(-1).messages), handler.mock.callCount()], [history, before.length]);
      assert.deepEqual(
        (await client.getMessages("c")).map(({ content }) => content),
        ["Pay", "Done."],
      );
    });
  }
}

for (const [title, first, receipt] of [
  ["a receipt that says nothing of the pause", PAUSES, {}],
  ["a receipt whose status is an error", PAUSES, { status: "error", error: "No such call" }],
  ["an empty receipt", PAUSES, reply(204)],
  ["a pause for a call that never came", stream(START, pause("k1")), READY],
  [
    "a pause for two calls, of which one came",
    stream(START, call("k1", "f"), pause("k1", "k2")),
    { resume: { ready: false } },
  ],
]) {
  test(`${title} ends the turn with an error`, async (t) => {
    const { client } = await setUp(t, { "POST /messages": first, "POST /tool-calls/k1/submit": receipt });
    client.register(tool("f", () => 1));
    const [error] = await Promise.all([ending(client), client.sendMessage("Go")]);
    assert.match(error.error, /call or its receipt was lost/);
    assert.equal(client.isGenerating(), false);
  });
}

test("a form whose own endpoint never answers can be submitted again", async (t) => {
  const pass = useClock(t);
  const { server } = await setUp(t, { "POST /lead": inTurn(hold, { id: 1 }) });
  const form = sago.createFormCollector({ name: "lead", schema: { properties: {} }, submit: `${server.url}/lead` });
  const submitting = form.submit();
  await server.seen("POST /lead");
  pass(300_000);
  assert.match((await submitting).error, /five minutes/);
  assert.deepEqual(await form.submit(), { ok: true, result: { id: 1 } });
});

test("a message of any size follows a redirect with its body", async (t) => {
  const moved = (response) => response.writeHead(307, { location: "/agent/" }).end();
  const { client, server } = await setUp(t, { "POST /agent": moved, "POST /agent/": agUi.echo });
  client.updateConfig({ agUiUrl: `${server.url}/agent` });
  for (const text of ["Hi", "é".repeat(100_000)]) assert.equal((await client.sendMessage(text)).content, `re: ${text}`);
});
