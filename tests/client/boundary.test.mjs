// What callers and their code can do to the wasm: wrong arguments, throws, and calls back in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, DONE, frame, hold, pause, READY, START, STOPPING, stream } from "./support/backend.mjs";
import { quiet, sago, setUp, tool, useGlobals } from "./support/harness.mjs";

const ANSWER = stream(START, { content: "a" }, DONE);

test("a wrong argument is named", async (t) => {
  const { client, server } = await setUp(t);
  const cyclic = {};
  cyclic.self = cyclic;
  const form = { name: "f", description: "", schema: { properties: {} } };
  const mistakes = [
    ["content", () => client.sendMessage()],
    ["content", () => sago.createMessageStream(client, 3).next()],
    ["options", () => client.sendMessage("a", "c1")],
    ["conversationId", () => client.sendMessage("a", { conversationId: {} })],
    ["files", () => client.sendMessage("a", { files: ["a.txt"] })],
    ["files", () => client.sendMessage("a", { files: new File([], "a") })],
    ["clientFunctionsMode", () => client.sendMessage("a", { clientFunctionsMode: "wait" })],
    ["messageId", () => client.stopMessage()],
    ["messageId", () => client.continueMessage("")],
    ["conversationId", () => client.getMessages(null)],
    ["page", () => client.getConversations({ page: "2" })],
    ["formData", () => client.submitToolCallForm("t1", cyclic)],
    ["rating", () => client.submitFeedback("m1", "good")],
    ["reasons", () => client.submitFeedback("m1", "negative", { reasons: "inaccurate" })],
    ["subject", () => client.createTicket({ body: "b" })],
    ["listener", () => client.on("message:start")],
    ["entry", () => client.setContext("k")],
    ["provider", () => client.addDynamicContext("k", {})],
    ["gate", () => client.registerResumeGate()],
    ["routes", () => client.registerNavigationFunction(() => {}, [{ name: "a", path: "/:page" }])],
    ["controls[].set", () => client.registerPageStateFunction([{ name: "a" }])],
    ["summary", () => client.recordActivity({ name: "n" })],
    ["config", () => client.updateConfig(null)],
    ["userJwt", () => client.updateConfig({ userJwt: {} })],
    ["approvalPolicy", () => client.updateConfig({ approvalPolicy: true })],
    ["schema", () => sago.createFormCollector({ ...form, schema: {} })],
    ["submit", () => sago.createFormCollector({ ...form, submit: { via: "client" } })],
    ["values", () => sago.deriveFormStatus(form.schema, { big: 1n })],
  ];
  for (const [name, mistake] of mistakes) {
    const namesIt = (error) => error instanceof sago.AgoError && error.message.startsWith(`\`${name}\` must be`);
    await assert.rejects(async () => mistake(), namesIt, String(mistake));
  }
  assert.deepEqual([server.requests, client.isGenerating()], [[], false]);
});

const ACTIONS = {
  throws: () => assert.fail("a listener's own fault"),
  stops: (client) => client.stop(),
  destroys: (client) => client.destroy(),
  sends: (client) => client.sendMessage("Second"),
  "signs out": (client) => client.updateConfig({ userEmail: "" }),
};
const EVENTS = `stream:message message:start message:chunk toolCall:received function:invoke activity:recorded
  message:waiting-client function:result message:answer-complete message:complete`.split(/\s+/);
const HOOKS = {
  ...Object.fromEntries(EVENTS.map((name) => [name, (client, act) => client.on(name, act)])),
  handler: (client, act) => client.register(tool("f", act)),
  provider: (client, act) => client.addDynamicContext("k", () => client.isGenerating() && act()),
  policy: (client, act) => client.updateConfig({ approvalPolicy: () => void act() }),
  gate: (client, act) => client.registerResumeGate(act),
};

for (const [title, action] of Object.entries(ACTIONS)) {
  test(`every turn ends, and the client works on, when the page's code ${title}`, async (t) => {
    const steps = [
      START,
      { content: "a" },
      { tool_call_data: true, type: "reasoning", id: "t1" },
      call("k1", "f"),
      pause("k1"),
    ];
    const routes = {
      "POST /messages": (response, { body }) =>
        (body.content === "Go" ? stream(steps.map(frame).join("")) : ANSWER)(response),
      "POST /tool-calls/k1/submit": READY,
      "POST /messages/m1/continue": ANSWER,
      "POST /messages/m1/stop": STOPPING,
    };
    for (const [place, hook] of Object.entries(HOOKS)) {
      const { client } = await setUp(t, routes, { userEmail: "a@shop.test" });
      const began = [];
      client.register(tool("f", () => 1));
      client.on("function:awaiting-approval", () => client.approveFunction("k1"));
      hook(client, () => {
        if (began.push(undefined) === 1) began[0] = action(client);
      });
      for await (const event of sago.createMessageStream(client, "Go")) assert.notEqual(event.type, "error", place);
      assert.notEqual(began.length, 0, place);
      await began[0];
      assert.equal(client.isGenerating(), false, place);
      assert.equal((await client.sendMessage("Last")).content, "a", place);
    }
  });
}

test("a stop from a listener holds back the chunks that had already arrived", async (t) => {
  const frames = [START, { content: "a" }, { content: "b" }, DONE].map(frame).join("");
  const { client, names } = await setUp(t, {
    "POST /messages": stream(frames, hold),
    "POST /messages/m1/stop": STOPPING,
  });
  client.on("message:chunk", () => client.stop());
  assert.equal((await client.sendMessage("Go")).content, "a");
  assert.deepEqual(names(), ["message:start", "message:chunk", "message:complete", "message:stopped"]);
});

test("two message streams on one client keep their chunks apart", async (t) => {
  const echo = (response, { body }) => stream({ ...START, message_id: body.content }, body, DONE)(response);
  const { client } = await setUp(t, { "POST /messages": echo });
  const read = async (content) => {
    const chunks = [];
    for await (const { type, data } of sago.createMessageStream(client, content))
      if (type === "chunk") chunks.push(data);
    return chunks;
  };
  const expected = (content) => [{ content, conversationId: "c1", messageId: content }];
  assert.deepEqual(await Promise.all([read("one"), read("two")]), [expected("one"), expected("two")]);
});

test("a context entry that JSON cannot hold costs only itself", async (t) => {
  const { client, server, printed } = await setUp(t, { "POST /messages": ANSWER });
  client.setContext("big", { data: { n: 1n } });
  client.setContext("deep", { data: JSON.parse(`${'{"a":'.repeat(200)}1${"}".repeat(200)}`) });
  client.setContext("half", { name: "\ud83d" });
  await client.sendMessage("Go");
  assert.deepEqual(server.requests[0].body.client_context, { entries: { half: { name: "\ufffd" } } });
  assert.equal(printed.length, 2);
});

test("a stand-in fetch that gives no Response is a network error", async (t) => {
  const { client } = await setUp(t);
  const textBody = () => new Response(new ReadableStream({ start: (controller) => controller.enqueue("text") }));
  useGlobals(t, { fetch: undefined });
  for (const standIn of [undefined, () => ({ ok: true }), async () => null, () => assert.fail("thrown"), textBody]) {
    globalThis.fetch = standIn;
    await assert.rejects(
      client.getConfig(),
      (error) => error instanceof sago.AgoNetworkError && error.originalError instanceof Error,
    );
  }
});

test("a stop closes the body of a stand-in fetch that ignores the signal", async (t) => {
  const { client } = await setUp(t);
  const cancel = t.mock.fn();
  const start = (controller) => controller.enqueue(new TextEncoder().encode(frame(START)));
  const answer = ({ url }) =>
    url.endsWith("/stop") ? Response.json(STOPPING) : new Response(new ReadableStream({ start, cancel }));
  useGlobals(t, { fetch: answer });
  client.sendMessage("Go");
  await client.waitFor("message:start");
  assert.deepEqual(await client.stop(), { status: "stopping", messageStatus: "IN_PROGRESS" });
  assert.equal(cancel.mock.callCount(), 1);
});

test("getConfig and createTicket", async (t) => {
  const option = { id: 1, name: "Billing", message_type: "warning", value: null };
  const ticket_form = {
    id: "tf1",
    mode: "other",
    show_priority: false,
    show_body: null,
    fields: [{ id: "f1", options: [option] }],
  };
  const { client, server } = await setUp(t, {
    "GET /config": { permissions: [{ display_name: "Public", agents: null, ticket_form }] },
    "POST /tickets": { id: 81, url: "" },
  });
  const options = [{ id: "1", name: "Billing", default: false, messageType: "warning" }];
  const fields = [{ id: "f1", required: false, hidden: false, position: 0, options }];
  const ticketForm = {
    id: "tf1",
    mode: "form",
    showSubject: true,
    showBody: true,
    showPriority: false,
    showTypology: true,
    fields,
  };
  assert.deepEqual(await client.getConfig(), {
    permissions: [
      { displayName: "Public", agents: [], fileAttachmentsEnabled: false, voiceEnabled: false, ticketForm },
    ],
    proactive: { enabled: false },
  });
  const customFields = [{ id: "area", value: "billing" }];
  const files = [new File(["x"], "a.txt", { type: "text/plain" })];
  const ticket = {
    subject: "S",
    body: "",
    priority: "",
    conversationId: "c1",
    ticketFormId: "tf1",
    customFields,
    files,
  };
  assert.deepEqual(await client.createTicket(ticket), { id: "81" });
  assert.deepEqual(server.requests[1].body, {
    subject: "S",
    body: "",
    conversation_id: "c1",
    ticket_form_id: "tf1",
    custom_fields: customFields,
    files: [["a.txt", "text/plain", "x"]],
  });
});

test("the list of threads is an array and a page at once", async (t) => {
  const { client } = await setUp(t, { "GET /conversations": { data: [{ id: "c1" }] } });
  const list = await client.getConversations();
  const threads = [{ id: "c1", title: "", lastMessageDate: new Date(0) }];
  assert.deepEqual([[...list], list.data, list.hasMore, list.total], [threads, threads, false, 1]);
});

test("page data keeps whole items within its cap, or says that it is unavailable", async (t) => {
  const { client } = await setUp(t);
  const rows = Array.from({ length: 100 }, (_, id) => ({ id, name: "é".repeat(id) }));
  const read = (source, options) => {
    client.registerPageStateFunction([], { data: { description: "", maxResultBytes: 1000, ...source }, ...options });
    return client.executeClientFunction("setPageState", {});
  };
  for (const [get, key] of [
    [() => rows, "items"],
    [() => ({ tags: ["a"], rows }), "rows"],
  ]) {
    const result = await read({ get });
    const { returnedItems, totalItems } = result.data.truncation;
    assert.deepEqual([result.data[key], totalItems], [rows.slice(0, returnedItems), 100]);
    const bytes = (value) => Buffer.byteLength(JSON.stringify(value));
    assert.ok(bytes(result) <= 1000 && bytes(result) + bytes(rows[returnedItems]) > 990);
  }
  const { success, data } = await read({ get: () => '"'.repeat(5000) });
  assert.deepEqual([success, data.truncated], [true, true]);
  for (const slow of [{ get: () => new Promise(() => {}) }, { get: () => 1, isLoading: () => true }]) {
    assert.equal((await read(slow, { settleTimeoutMs: 20 })).data.error, "page_data_unavailable");
  }
});

test("a base URL with no scheme is warned of, once", async (t) => {
  const { client, printed } = await setUp(t);
  for (const baseUrl of ["/chat", "chat.shop.test", "chat.shop.test"]) client.updateConfig({ baseUrl });
  assert.equal(printed.length, 1);
  assert.match(printed[0], /config_suspect_base_url/);
});

test("a new message abandons its thread's pause", async (t) => {
  const { client, server } = await setUp(t, {
    "POST /messages": (response, { body }) =>
      (body.conversation_id ? ANSWER : stream(START, call("k1", "f"), pause("k1")))(response),
  });
  client.register(tool("f", () => 1, { requiresApproval: true }));
  await client.sendMessage("Go");
  await client.sendMessage("Never mind", { conversationId: "c1" });
  await client.approveFunction("k1");
  await quiet(client);
  assert.deepEqual([client.isGenerating(), server.requests.length], [false, 3]);
});
