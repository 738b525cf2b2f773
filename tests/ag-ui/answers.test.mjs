// What a run's events become: text, progress, state and the request itself.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { frame, hold, stream } from "../client/support/backend.mjs";
import { memoryStorage, sago, tool } from "../client/support/harness.mjs";
import {
  call,
  close,
  connect,
  delta,
  echo,
  finished,
  open,
  outline,
  result,
  run,
  STARTED,
  say,
} from "./support/agent.mjs";

const RECORDINGS = new URL("../../crates/ag-ui/tests/recordings/", import.meta.url);
const brief = ({ type, toolName, status }) => `${type} ${toolName} ${status}`;

test("a plain answer has the events and shape that the AGO wire gives", async (t) => {
  const { client, names, inputs, events } = await connect(t, [run(say("a", "Hel", "", "lo")), echo]);
  const answer = await client.sendMessage("Hi\nthere");
  assert.deepEqual(names(), [
    "message:start",
    "conversation:title",
    "message:chunk",
    "message:chunk",
    "message:answer-complete",
    "message:complete",
  ]);
  const { id, conversationId } = answer;
  assert.deepEqual([answer.content, answer.status, answer.role], ["Hello", "DONE", "assistant"]);
  assert.deepEqual(events[2][1], { content: "Hel", conversationId, messageId: id });

  await client.sendMessage("More", { conversationId });
  const [first, second] = inputs();
  assert.deepEqual([first.threadId, second.threadId], [conversationId, conversationId]);
  assert.notEqual(first.runId, second.runId);
  assert.deepEqual([first.state, first.tools, first.context, first.forwardedProps], [{}, [], [], {}]);
  assert.deepEqual(outline(second.messages), ["user: Hi\nthere", "assistant: Hello", "user: More"]);
  const thread = await client.getConversation(conversationId);
  assert.deepEqual(
    [thread.title, ...thread.messages.map(({ content }) => content)],
    ["Hi", "Hi\nthere", "Hello", "More", "re: More"],
  );
  await assert.rejects(client.getConversation("unknown"), { statusCode: 404 });
});

test("headers, forwarded properties, the agent, functions and context reach the request", async (t) => {
  const config = { headers: new Headers({ "X-Key": "k" }), forwardedProps: { tier: 2 }, agent: "sales", userJwt: "j" };
  const { client, server } = await connect(t, [echo], config);
  client.register([tool("find", () => 1), { name: "bare", description: "No schema", handler() {} }]);
  client.setContext("cart", { name: "Cart", description: "What is in it", data: { items: 2 } });
  client.setContext("note", { data: "vip" });
  await client.sendMessage("Hi");
  const { headers, body } = server.requests[0];
  assert.deepEqual(headers, { "x-key": "k", "x-user-anon-id": "visitor-1", authorization: "Bearer j" });
  assert.deepEqual(body.forwardedProps, { tier: 2, agent: "sales" });
  assert.deepEqual(
    body.tools.map(({ name, parameters }) => [name, parameters.type]),
    [
      ["find", "object"],
      ["bare", "object"],
    ],
  );
  assert.deepEqual(body.context, [
    { description: "Cart: What is in it", value: '{"items":2}' },
    { description: "note", value: '"vip"' },
  ]);
});

test("a bad option is refused by name", () => {
  for (const [config, name] of [
    [{ agUiUrl: 7 }, /baseUrl/],
    [{ agUiUrl: " " }, /agUiUrl/],
    [{ agUiUrl: "/a", headers: "x" }, /headers/],
    [{ agUiUrl: "/a", headers: { "X A": "1" } }, /headers\.X A/],
    [{ agUiUrl: "/a", headers: { "X-A": "1\r\nX-B: 2" } }, /headers\.X-A/],
    [{ agUiUrl: "/a", forwardedProps: [] }, /forwardedProps/],
    [{ agUiUrl: "/a", onTicket: "x" }, /onTicket/],
  ]) {
    assert.throws(() => new sago.AgoClient(config), { name: "AgoError", message: name });
  }
});

for (const file of fs.readdirSync(RECORDINGS).filter((name) => /(?<!resume|followup|midstream)\.sse$/.test(name))) {
  test(`the answer to ${file} is what its assistant messages say`, async (t) => {
    const read = (suffix) => fs.readFileSync(new URL(file.replace(".sse", suffix), RECORDINGS), "utf8");
    const [question] = JSON.parse(read(".input.json")).messages;
    const expected = JSON.parse(read(".expected.json"));
    const { client } = await connect(t, [
      (response, { body }) => stream(read(".sse").replaceAll(question.id, body.messages[0].id))(response),
    ]);
    client.registerResumeGate(() => new Promise(() => {}));
    const answer = await client.sendMessage(question.content[0].text ?? question.content);
    const texts = expected.messages.filter(({ role, content }) => role === "assistant" && content);
    assert.equal(answer.content, texts.map(({ content }) => content).join("\n\n"));
    assert.equal(answer.status, /interrupt|pydantic-frontend/.test(file) ? "WAITING_CLIENT" : "DONE");
    assert.deepEqual(Object.keys(client.getState()).sort(), Object.keys(expected.state).sort());
  });
}

test("messages that stream side by side end up whole and in order", async (t) => {
  const system = [{ ...open("s"), role: "system" }, delta("s", "secret"), close("s")];
  const { client } = await connect(t, [
    run(
      open("a"),
      open("b"),
      delta("a", "A1"),
      delta("b", "B1"),
      delta("a", "A2"),
      delta("b", "B2"),
      close("a"),
      close("b"),
      system,
    ),
  ]);
  assert.equal((await client.sendMessage("Go")).content, "A1A2\n\nB1B2");
});

test("a snapshot that renames earlier answers keeps the thread in order", async (t) => {
  const renaming = (response, { body }) => {
    const messages = [...body.messages, { role: "assistant", content: "two, rewritten" }];
    const renamed = messages.map((message, index) =>
      message.role === "user" ? message : { ...message, id: `n${index}` },
    );
    return run(say("b", "two"), { type: "MESSAGES_SNAPSHOT", messages: renamed })(response);
  };
  const { client, inputs } = await connect(t, [run(say("a", "one")), renaming, echo]);
  const { conversationId } = await client.sendMessage("1");
  assert.equal((await client.sendMessage("2", { conversationId })).content, "two, rewritten");
  await client.sendMessage("3", { conversationId });
  assert.deepEqual(outline(inputs()[2].messages), [
    "user: 1",
    "assistant: one",
    "user: 2",
    "assistant: two, rewritten",
    "user: 3",
  ]);
});

test("steps, calls, reasoning and activity become tool calls, and only reasoning goes back", async (t) => {
  const activity = { messageId: "p", activityType: "search" };
  const { client, inputs, events } = await connect(t, [
    run(
      { type: "STEP_STARTED", stepName: "plan" },
      { type: "REASONING_MESSAGE_CHUNK", messageId: "r", delta: "Think" },
      { type: "REASONING_MESSAGE_CHUNK", delta: "ing" },
      { type: "REASONING_ENCRYPTED_VALUE", subtype: "message", entityId: "r", encryptedValue: "sealed" },
      { type: "STEP_FINISHED", stepName: "plan" },
      call("c", "weather", '{"city":"Oslo"}'),
      result("c", "cold"),
      { type: "ACTIVITY_SNAPSHOT", ...activity, content: { label: "Searching", found: 0 } },
      { type: "ACTIVITY_DELTA", ...activity, patch: [{ op: "replace", path: "/found", value: 3 }] },
      { type: "CUSTOM", name: "sources", value: [{ id: "d", title: "Climate", url: "https://a.test/" }, 7] },
      { type: "CUSTOM", name: "follow_up_replies", value: ["And Rome?"] },
      { type: "SOMETHING_NEW" },
    ),
    echo,
  ]);
  const { toolCalls, sources, followUpReplies, conversationId } = await client.sendMessage("Go");
  assert.deepEqual(toolCalls.map(brief), [
    "status_message plan completed",
    "reasoning reasoning completed",
    "status_message weather completed",
    "progress_indicator search completed",
  ]);
  assert.equal(toolCalls[1].message, "Thinking");
  assert.deepEqual([toolCalls[2].arguments, toolCalls[2].data], [{ city: "Oslo" }, { result: "cold" }]);
  assert.deepEqual([toolCalls[3].message, toolCalls[3].data.found], ["Searching", 3]);
  assert.deepEqual(
    [sources, followUpReplies],
    [[{ id: "d", title: "Climate", url: "https://a.test/" }], ["And Rome?"]],
  );
  assert.equal(brief(events.find(([name]) => name === "toolCall:received")[1]), "status_message plan running");
  assert.doesNotMatch(JSON.stringify(events), /sealed/);

  await client.sendMessage("More", { conversationId });
  const { messages } = inputs()[1];
  assert.deepEqual(
    messages.map(({ role }) => role),
    ["user", "reasoning", "assistant", "tool", "user"],
  );
  assert.equal(messages[1].encryptedValue, "sealed");
});

test("after a failed patch the state is stale, across a reload too, until a snapshot", async (t) => {
  const patch = (op, path, value) => ({ type: "STATE_DELTA", delta: [{ op, path, value }] });
  const snapshot = (state) => ({ type: "STATE_SNAPSHOT", snapshot: state });
  const first = { cart: ["a"], total: 1 };
  const { client, reopen } = await connect(
    t,
    [
      run(snapshot(first), patch("add", "/basket/-", "b"), patch("replace", "/total", 2), say("a", "Added.")),
      run(snapshot({ total: 0 }), patch("replace", "/total", 3), say("b", "Reset.")),
    ],
    { threadStorage: memoryStorage() },
  );
  const changes = [];
  client.on("state:changed", ({ state, stale }) => changes.push([state, stale]));
  const { conversationId } = await client.sendMessage("Add b");
  assert.deepEqual(changes.at(-1), [first, true]);
  assert.deepEqual([client.isStateStale(), reopen().isStateStale(conversationId)], [true, true]);

  await client.sendMessage("Reset", { conversationId });
  assert.deepEqual([changes.at(-1), client.isStateStale()], [[{ total: 3 }, undefined], false]);
});

test("state is read, set, announced and sent back", async (t) => {
  const patch = (...delta) => ({ type: "STATE_DELTA", delta });
  const add = { op: "add", path: "/cart/-", value: "tea" };
  const { client, inputs, printed } = await connect(t, [
    run(patch(add), patch(add, { op: "remove", path: "/no" }), say("a", "ok")),
    echo,
  ]);
  const changes = [];
  client.on("state:changed", (change) => changes.push(change));
  client.setState({ cart: [] });
  const { conversationId } = await client.sendMessage("Add tea");
  assert.deepEqual(changes, [
    { conversationId: "", state: { cart: [] } },
    { conversationId, state: { cart: ["tea"] } },
    { conversationId, state: { cart: ["tea"] }, stale: true },
  ]);
  assert.match(printed.join(), /patch at "\/no" does not apply/);
  assert.deepEqual(client.getState(), { cart: ["tea"] });

  client.setState({ cart: ["milk"] }, conversationId);
  await client.sendMessage("And?", { conversationId });
  await client.sendMessage("A new thread");
  assert.deepEqual(
    inputs().map(({ state }) => state.cart),
    [[], ["milk"], []],
  );
  assert.throws(() => client.getState("unknown"), { code: "not_found" });
});

test("files travel as parts, up to a limit for the thread", async (t) => {
  const { client, inputs } = await connect(t, [run(say("a", "ok")), run(say("b", "ok"))]);
  const bytes = Uint8Array.from({ length: 4 << 20 }, (_, index) => index * 7);
  const files = [new File([bytes], "a.png", { type: "image/png" }), new File(["hé"], "b.bin")];
  const { conversationId } = await client.sendMessage("See", { files });
  const [text, image, document] = inputs()[0].messages[0].content;
  assert.deepEqual(text, { type: "text", text: "See" });
  assert.deepEqual([image.type, image.metadata, image.source.mimeType], ["image", { filename: "a.png" }, "image/png"]);
  assert.ok(Buffer.from(image.source.value, "base64").equals(bytes));
  assert.deepEqual(
    [document.type, document.source],
    ["document", { type: "data", value: "aMOp", mimeType: "application/octet-stream" }],
  );

  await assert.rejects(client.sendMessage("Again", { conversationId, files }), {
    code: "file_too_large",
    message: /a\.png.*2\.0 MB/,
  });
  const messages = await client.getMessages(conversationId);
  assert.deepEqual(
    messages.map(({ attachments }) => attachments?.map(({ name }) => name)),
    [["a.png", "b.bin"], undefined],
  );
});

test("a finished run completes though its connection stays open, and one body may hold two runs", async (t) => {
  const events = [STARTED, ...say("a", "1"), finished(), STARTED, ...say("b", "2"), finished()];
  const { client } = await connect(t, [stream(events.map(frame).join(""), hold)]);
  const { content, status } = await client.sendMessage("Go");
  assert.deepEqual([content, status], ["1\n\n2", "DONE"]);
});

test("tickets and feedback go to the page's callbacks, and need them", async (t) => {
  const opensForm = run(call("c", "ago_ticketing", '{"subject":"Late"}'));
  const { client, inputs } = await connect(t, [echo, opensForm]);
  const { id, conversationId } = await client.sendMessage("Hi");
  await assert.rejects(client.submitFeedback(id, "positive"), { code: "not_supported", message: /onFeedback/ });
  await assert.rejects(client.createTicket({ subject: "s", body: "b" }), {
    code: "not_supported",
    message: /onTicket/,
  });
  assert.equal((await client.getConfig()).permissions[0].ticketForm, undefined);

  const [onFeedback, onTicket] = [t.mock.fn(), t.mock.fn(async () => ({ id: 7, url: "https://desk.test/7" }))];
  client.updateConfig({ onFeedback, onTicket, ticketForm: { showPriority: false } });
  await client.submitFeedback(id, "negative", { comment: " Wrong " });
  assert.deepEqual(onFeedback.mock.calls[0].arguments, [
    { conversationId, messageId: id, content: "re: Hi", rating: "negative", reasons: [], comment: "Wrong" },
  ]);

  const answer = await client.sendMessage("A person, please", { conversationId });
  assert.deepEqual(
    inputs().map(({ tools }) => tools.length),
    [0, 1],
  );
  assert.deepEqual(
    [answer.status, brief(answer.toolCalls[0]), answer.toolCalls[0].ticket],
    ["DONE", "form ago_ticketing waiting_input", { subject: "Late" }],
  );
  const { showPriority, showSubject } = (await client.getConfig()).permissions[0].ticketForm;
  assert.deepEqual([showPriority, showSubject], [false, true]);
  const ticket = { subject: "Late", body: "Very", customFields: [], files: [new File(["x"], "x.txt")] };
  assert.deepEqual(await client.createTicket(ticket), { id: "7", url: "https://desk.test/7" });
  assert.deepEqual(onTicket.mock.calls[0].arguments, [ticket]);

  client.updateConfig({ onTicket: () => Promise.reject(new Error("The desk is closed.")) });
  await assert.rejects(client.createTicket(ticket), { code: "callback_failed", message: "The desk is closed." });
});
