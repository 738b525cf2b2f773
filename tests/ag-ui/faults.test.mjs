// Streams that are cut, stopped, corrupted or refused.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cut, frame, hold, reply, stream } from "../client/support/backend.mjs";
import { sago, tool, useGlobals } from "../client/support/harness.mjs";
import {
  call,
  close,
  completed,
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

const EVENTS = [
  STARTED,
  { type: "STEP_STARTED", stepName: "s" },
  { type: "REASONING_MESSAGE_CHUNK", messageId: "r", delta: "hm" },
  ...say("a", "café ", "😀"),
  ...call("b", "backend", '{"n":1}'),
  result("b", "ok"),
  { type: "STATE_SNAPSHOT", snapshot: { n: 1 } },
  ...call("c", "page", '{"n":2}'),
  { type: "STEP_FINISHED", stepName: "s" },
  finished(),
];
const BODY = Buffer.from(EVENTS.map(frame).join(""));

const callsOf = (messages) => messages.flatMap(({ toolCalls = [] }) => toolCalls);

function assertAnswered(messages) {
  const answered = messages.filter(({ role }) => role === "tool").map(({ toolCallId }) => toolCallId);
  for (const { id } of callsOf(messages)) assert.equal(answered.filter((other) => other === id).length, 1);
}

/** What a model server demands of a history. */
function assertAcceptable(messages) {
  assertAnswered(messages);
  for (const call of callsOf(messages)) JSON.parse(call.function.arguments);
  assert.ok(messages.every(({ role, content, toolCalls }) => role !== "assistant" || content || toolCalls?.length));
}

/** A client whose `fetch` gives each of `bodies` in turn, and then plain answers. */
function offline(t, ...bodies) {
  const inputs = [];
  const plain = [STARTED, ...say("z", "Fine."), finished()].map(frame).join("");
  globalThis.fetch = async (request) => {
    inputs.push(await request.json());
    return new Response(bodies.shift() ?? plain);
  };
  const client = new sago.AgoClient({ agUiUrl: "http://127.0.0.1/", widgetId: "v", warnOnEmptyReply: false });
  const page = t.mock.fn();
  client.register(tool("page", page));
  return { client, inputs, page };
}

test("a body that ends at any byte is a failure that keeps its text and a usable history", async (t) => {
  useGlobals(t, { fetch });
  for (let length = 0; length < BODY.length - "\n\n".length; length++) {
    const { client, inputs, page } = offline(t, BODY.subarray(0, length));
    let shown = "";
    client.on("message:chunk", ({ content }) => {
      shown += content;
    });
    await assert.rejects(client.sendMessage("Go", { conversationId: "c" }), {
      code: "stream_error",
      message: /connection was lost/,
    });
    const partial = shown;
    assert.ok("café 😀".startsWith(partial));
    assert.equal((await client.sendMessage("Next", { conversationId: "c" })).content, "Fine.");
    assertAcceptable(inputs[1].messages);
    const stored = (await client.getMessages("c")).slice(0, -2).map(({ content, status }) => [content, status]);
    assert.deepEqual(
      stored,
      length < frame(STARTED).trim().length
        ? []
        : [
            ["Go", "DONE"],
            [partial, "ERROR"],
          ],
    );
    assert.equal(page.mock.callCount(), 0);
  }
});

test("a stop after any event is no error, and the next run is accepted", async (t) => {
  useGlobals(t, { fetch });
  for (let count = 1; count <= EVENTS.length; count++) {
    const stalled = new ReadableStream({
      start: (body) =>
        body.enqueue(
          Buffer.from([...EVENTS.slice(0, count), { type: "MARK" }, ...EVENTS.slice(count)].map(frame).join("")),
        ),
    });
    const { client, inputs, page } = offline(t, stalled);
    client.on("stream:message", ({ type }) => type === "MARK" && client.stop());
    assert.equal((await client.sendMessage("Go", { conversationId: "c" })).status, "CANCELED");
    assert.equal((await client.sendMessage("Next", { conversationId: "c" })).content, "Fine.");
    assertAcceptable(inputs[1].messages);
    assert.deepEqual([page.mock.callCount(), inputs.length], [0, 2]);
  }
});

test("a wrong byte anywhere ends the turn one way or another, and the client goes on", async (t) => {
  useGlobals(t, { fetch });
  for (let at = 0; at < BODY.length; at++) {
    const corrupt = Buffer.from(BODY);
    corrupt[at] = Buffer.from('"\\\n{x\xff', "latin1")[at % 6];
    const { client, inputs } = offline(t, corrupt);
    client.on("stream:message", () => {});
    await completed(client, () => client.sendMessage("Go", { conversationId: "c" })).catch((error) =>
      assert.match(error.message, /could not be read \(frame \d+|connection was lost/),
    );
    assert.equal(client.isGenerating(), false);
    await client.sendMessage("Next", { conversationId: "c" });
    assertAnswered(inputs.at(-1).messages);
  }
});

test("any line ends, one byte at a time, and half an emoji give the same answer", async (t) => {
  useGlobals(t, { fetch });
  const events = [STARTED, ...say("a", "é\u2028 \ud83d", "\ude00 \ud83d", "!", "\ud83d"), finished()];
  for (const end of ["\n", "\r\n", "\r"]) {
    const text = `\ufeff${events.map((event) => `data:${JSON.stringify(event)}${end}${end}: ping${end}`).join("")}data: [DONE]`;
    const { client } = offline(t, ReadableStream.from([...Buffer.from(text)].map((byte) => Uint8Array.of(byte))));
    assert.equal((await client.sendMessage("Go")).content, "é\u2028 😀 \ufffd!\ufffd");
  }
});

for (const [title, steps, expected] of [
  [
    "RUN_ERROR and then a broken connection",
    [{ type: "RUN_ERROR", message: "Overloaded", code: "busy" }, hold],
    { code: "busy", message: "Overloaded" },
  ],
  [
    "an event out of order",
    [close("never-opened"), hold],
    { message: /frame 4: TEXT_MESSAGE_END: "never-opened" is not open/ },
  ],
  ["bad JSON", ['data: {"type":\n\n', hold], { message: /frame 4: bad JSON.*line 1 column 8/ }],
  ["an endless frame", [`data: "${"x".repeat(11 << 20)}`, hold], { message: /larger than 10 MiB/ }],
  ["deep nesting", [`data: {"type":"RAW","event":${"[".repeat(100_000)}\n\n`, hold], { message: /deeper than 128/ }],
]) {
  test(`${title} fails the answer, names the cause and keeps the text`, async (t) => {
    const { client, names } = await connect(t, [stream(STARTED, open("a"), delta("a", "So far"), ...steps)]);
    await assert.rejects(client.sendMessage("Go", { conversationId: "c" }), { name: "AgoStreamError", ...expected });
    assert.deepEqual(names().slice(-2), ["message:chunk", "message:error"]);
    const [, { content, status }] = await client.getMessages("c");
    assert.deepEqual([content, status], ["So far", "ERROR"]);
  });
}

test("an activity keeps its last patch when the next frame is corrupt", async (t) => {
  const activity = { messageId: "p", activityType: "search" };
  const events = [
    STARTED,
    { type: "ACTIVITY_SNAPSHOT", ...activity, content: { found: 1 } },
    { type: "ACTIVITY_DELTA", ...activity, patch: [{ op: "add", path: "/found", value: 2 }] },
  ];
  const { client } = await connect(t, [stream(`${events.map(frame).join("")}data: {oops\n\n`)]);
  await assert.rejects(client.sendMessage("Go", { conversationId: "c" }), { code: "stream_error" });
  assert.deepEqual((await client.getMessages("c"))[1].toolCalls[0].data, { found: 2 });
});

test("a refused request shows no proxy page, and sending again does not repeat the question", async (t) => {
  const page = "<h1>Bad gateway</h1>";
  const { client, inputs } = await connect(t, [reply(502, page, "text/html"), reply(200, page, "text/html"), echo]);
  await assert.rejects(client.sendMessage("Hi", { conversationId: "c" }), { statusCode: 502, message: /^[^<]*502/ });
  await assert.rejects(client.sendMessage("Hi", { conversationId: "c" }), { code: "stream_error" });
  assert.equal((await client.getConversations()).total, 0);
  await client.sendMessage("Hi", { conversationId: "c" });
  assert.deepEqual(outline(inputs()[2].messages), ["user: Hi"]);
});

test("an agent that cannot be reached may be a CORS failure", async (t) => {
  const { client } = await connect(t, [cut]);
  await assert.rejects(client.sendMessage("Hi"), { name: "AgoNetworkError", message: /CORS.*https:\/\// });
});

test("a retry replaces the failed answer, and does not run its function again", async (t) => {
  const failing = stream(STARTED, open("a"), delta("a", "Half"), { type: "RUN_ERROR", message: "Oops" });
  const { client, inputs } = await connect(t, [run(call("c", "pay")), failing, echo]);
  client.register(tool("pay", () => "paid"));
  const send = () => client.sendMessage("Pay", { conversationId: "c", idempotencyKey: "k" });
  await Promise.all([client.waitFor("message:error"), send()]);
  await send();
  assert.deepEqual(outline(inputs()[2].messages), ["user: Pay", "assistant: pay({})", "tool: paid"]);
  assert.deepEqual(
    (await client.getMessages("c")).map(({ content }) => content),
    ["Pay", "re: paid"],
  );
});

test("the cancelled outcome ends the answer as stopped, and a busy thread refuses a second question", async (t) => {
  const { client } = await connect(t, [run(say("a", "Part"), finished({ type: "cancelled" }))]);
  const first = client.sendMessage("One", { conversationId: "c" });
  await assert.rejects(client.sendMessage("Two", { conversationId: "c" }), { code: "conversation_busy" });
  assert.deepEqual([(await first).status, (await first).content], ["CANCELED", "Part"]);
});

test("stopMessage closes the stream of an answer that is still running", async (t) => {
  const { client } = await connect(t, [stream(STARTED, open("a"), delta("a", "Part"), hold)]);
  const answer = client.sendMessage("Go");
  const { messageId } = await client.waitFor("message:chunk");
  assert.deepEqual(await client.stopMessage(messageId), { status: "stopping" });
  assert.deepEqual([(await answer).status, await client.stopMessage("other")], ["CANCELED", { status: "not_running" }]);
});
