// Each limit of docs/security.md, at its value and just past it.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as agUi from "../ag-ui/support/agent.mjs";
import { call, DONE, frame, pause, reply, START, stream } from "./support/backend.mjs";
import { memoryStorage, sago, setUp, tool, useClock, watchReads } from "./support/harness.mjs";

const MIB = 1 << 20;
const SEND = "POST /messages";
const ANSWER = stream(START, { content: "a" }, DONE);

/** An object that is `depth` levels deep. */
const nested = (depth) => (depth > 1 ? { a: nested(depth - 1) } : {});
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();
/** The line of a frame, `bytes` long, whose one `…` is padded out. */
const lineOf = (bytes, value) => {
  const line = frame(value).trimEnd();
  return `${line.replace("…", "x".repeat(bytes - line.length + 1))}\n\n`;
};

/** `attempt(t, amount)` must pass at `value`, and past it reject with a message that names the limit. */
function refuses(what, value, message, attempt) {
  test(`${what}: ${value} passes`, (t) => attempt(t, value));
  test(`${what}: ${value + 1} is refused`, (t) => assert.rejects(attempt(t, value + 1), { message }));
}

async function answerTo(t, ...steps) {
  const { client } = await setUp(t, { [SEND]: stream(START, ...steps, DONE) });
  return client.sendMessage("Go");
}

refuses("bytes in an AGO frame", 10 * MIB, /10 MiB/, (t, bytes) => answerTo(t, lineOf(bytes, { content: "…" })));

refuses("bytes in an AG-UI frame", 10 * MIB, /10 MiB/, async (t, bytes) => {
  const { client } = await agUi.connect(t, [
    agUi.run(agUi.open("a"), lineOf(bytes, agUi.delta("a", "…")), agUi.close("a")),
  ]);
  await client.sendMessage("Go");
});

refuses("bytes of an answer's text", 64 * MIB, /64 MiB/, async (t, bytes) => {
  const piece = frame({ content: "x".repeat(MIB) });
  const answer = await answerTo(t, ...times(64, () => piece), { content: "x".repeat(bytes - 64 * MIB) });
  assert.equal(answer.content.length, bytes);
});

const toolFrame = (id, bytes) =>
  lineOf(bytes + "data: ".length, { tool_call_data: true, type: "reasoning", id, message: "…" });

refuses("bytes of an answer's tool frames", 64 * MIB, /reasoning are larger than 64 MiB/, async (t, bytes) => {
  const whole = times(8, (index) => toolFrame(`t${index}`, 7 * MIB));
  const { toolCalls } = await answerTo(t, ...whole, ...whole.slice(-2), toolFrame("last", bytes - 56 * MIB));
  assert.equal(toolCalls.length, 9);
});

const PIECE = "x".repeat(8 * MIB);
for (const [what, opening, event] of [
  ["reasoning", [], () => ({ type: "REASONING_MESSAGE_CHUNK", messageId: "r", delta: PIECE })],
  ["arguments", agUi.call("k", "look").slice(0, 1), () => ({ type: "TOOL_CALL_ARGS", toolCallId: "k", delta: PIECE })],
  ["results", [], (index) => agUi.result(`k${index}`, PIECE)],
  ["state", [], (index) => ({ type: "STATE_DELTA", delta: [{ op: "add", path: `/${index}`, value: PIECE }] })],
]) {
  test(`AG-UI ${what} past 64 MiB end the answer, which keeps its text`, async (t) => {
    const { client } = await agUi.connect(t, [agUi.run(agUi.say("a", "So far"), opening, times(9, event))]);
    await assert.rejects(client.sendMessage("Go"), {
      code: "stream_error",
      message: /reasoning are larger than 64 MiB/,
    });
    const [{ id }] = await client.getConversations();
    assert.equal((await client.getMessages(id)).at(-1).content, "So far");
  });
}

test("AG-UI frames that add nothing, or little, count as that", async (t) => {
  const round = () => [
    { type: "STATE_SNAPSHOT", snapshot: { PIECE } },
    { type: "RAW", event: PIECE },
    { type: "REASONING_MESSAGE_CONTENT", messageId: "r", delta: "Hm.", rawEvent: PIECE },
  ];
  const [start, end] = ["START", "END"].map((it) => ({
    type: `REASONING_MESSAGE_${it}`,
    messageId: "r",
    role: "reasoning",
  }));
  const { client } = await agUi.connect(t, [agUi.run(start, times(9, round), end, agUi.say("a", "Done"))]);
  assert.equal((await client.sendMessage("Go")).content, "Done");
});

refuses("bytes in a body that is not a stream", 64 * MIB, /64 MiB/, async (t, bytes) => {
  const { client } = await setUp(t, { "GET /conversations": reply(200, "{}".padEnd(bytes)) });
  await client.getConversations();
});

refuses("levels in an AGO frame", 127, /could not be read/, async (t, depth) => {
  const data = nested(depth - 1);
  const { toolCalls } = await answerTo(t, { tool_call_data: true, type: "status_message", id: "t", data });
  assert.deepEqual(toolCalls[0].data, data);
});

refuses("levels in an AG-UI frame", 128, /deeper than 128/, async (t, depth) => {
  const snapshot = nested(depth - 1);
  const { client } = await agUi.connect(t, [agUi.run({ type: "STATE_SNAPSHOT", snapshot }, agUi.say("a", "ok"))]);
  await client.sendMessage("Go");
  assert.deepEqual(client.getState(), snapshot);
});

refuses("levels in an answer that is not a stream", 127, /128 levels/, async (t, depth) => {
  const { client } = await setUp(t, { "POST /forms/submit": nested(depth) });
  assert.deepEqual(await client.submitFormCollector("lead", {}), nested(depth));
});

refuses("levels in AG-UI state, which is then stored", 127, /128 levels/, async (t, depth) => {
  const { client, reopen } = await agUi.connect(t, [agUi.echo], { threadStorage: memoryStorage() });
  client.setState(nested(depth));
  await client.sendMessage("Go", { conversationId: "c" });
  assert.deepEqual(reopen().getState("c"), nested(depth));
});

test("arguments of 127 levels are kept with their AG-UI thread", async (t) => {
  const run = agUi.run(agUi.call("k", "backend", JSON.stringify(nested(127))));
  const { client, reopen } = await agUi.connect(t, [run], { threadStorage: memoryStorage() });
  await client.sendMessage("Go", { conversationId: "c" });
  for (const reader of [client, reopen()]) {
    assert.deepEqual((await reader.getMessages("c"))[1].toolCalls[0].arguments, nested(127));
  }
});

test("a context entry of 127 levels goes along with a file, and a deeper one is left out", async (t) => {
  const { client, server, printed } = await setUp(t, { [SEND]: ANSWER });
  client.setContext("at", nested(127));
  client.setContext("past", nested(128));
  await client.sendMessage("Go", { files: [new File(["x"], "x.txt")] });
  const { content, client_context } = server.requests[0].body;
  assert.deepEqual([content, client_context.entries], ["Go", { at: nested(127) }]);
  assert.match(printed.join(), /128 levels/);
});

refuses("function calls in an AGO answer", 1000, /1,000 function calls/, async (t, count) => {
  const ids = times(count, (index) => `k${index}`);
  const { client } = await setUp(t, {
    [SEND]: stream(START, ids.map((id) => frame(call(id, "f"))).join(""), pause(...ids)),
  });
  client.register(tool("f", () => 1, { requiresApproval: true }));
  await client.sendMessage("Go");
});

refuses("function calls in an AG-UI answer", 1000, /1,000 function calls/, async (t, count) => {
  const calls = times(count, (index) => agUi.call(`k${index}`, "f").map(frame)).join("");
  const { client } = await agUi.connect(t, [agUi.run(calls)]);
  client.register(tool("f", () => 1, { requiresApproval: true }));
  await client.sendMessage("Go");
});

refuses("rounds of AG-UI calls", 10, /kept calling/, async (t, rounds) => {
  const { client } = await agUi.connect(t, [
    ...times(rounds, (index) => agUi.run(agUi.call(`k${index}`, "f"))),
    agUi.echo,
  ]);
  client.register(tool("f", () => 1));
  await agUi.completed(client, () => client.sendMessage("Go"));
});

refuses("bytes of files in an AG-UI thread", 6 * MIB, /"b.bin" is too large/, async (t, bytes) => {
  const { client } = await agUi.connect(t, [agUi.run()], { warnOnEmptyReply: false });
  const send = (name, size) =>
    client.sendMessage("", { conversationId: "c", files: [new File([new Uint8Array(size)], name)] });
  // Base64 pads this size, which must not count.
  await send("a.bin", 1);
  await send("b.bin", bytes - 1);
});

refuses("seconds of silence", 299, /five minutes/, async (t, seconds) => {
  const [pass, read] = [useClock(t), watchReads(t, frame(START).length)];
  await answerTo(t, () => read.then(() => pass(seconds * 1000)));
});

refuses("characters in a form's name", 40, /1 to 40/, async (_, length) => {
  sago.createFormCollector({ name: "x".repeat(length), schema: { properties: {} } });
});

test("a result of 50,000 bytes passes, and a larger one becomes a preview of 2,000 characters", async (t) => {
  const { client } = await setUp(t);
  client.register(tool("f", ({ bytes }) => "x".repeat(bytes - '""'.length)));
  assert.equal((await client.executeClientFunction("f", { bytes: 50_000 })).length, 49_998);
  const { originalBytes, preview } = await client.executeClientFunction("f", { bytes: 50_001 });
  assert.deepEqual([originalBytes, preview.length], [50_001, 2000]);
});

test("activity keeps 10 entries, 1,000 characters of a string and 50 items of a list", async (t) => {
  const { client } = await setUp(t);
  const record = (characters, items) => {
    client.recordActivity({ name: "n", summary: "é".repeat(characters), data: { list: Array(items).fill(0) } });
    const { summary, data } = client.getRecentActivity().at(-1);
    return [summary.slice(1000), data.list.slice(50)];
  };
  assert.deepEqual(record(1000, 50), ["", []]);
  assert.deepEqual(record(1001, 51), ["…[truncated 1 chars]", ["…[+1 more]"]]);
  const lengths = times(9, () => record(1, 1) && client.getRecentActivity().length);
  assert.deepEqual(lengths.slice(-3), [9, 10, 10]);
});

test("a comment keeps 5,000 characters, and the title of an AG-UI thread 60", async (t) => {
  const comments = [];
  const { client } = await agUi.connect(t, [agUi.echo], { onFeedback: ({ comment }) => comments.push(comment) });
  for (const over of [0, 1]) {
    const { id, conversationId } = await client.sendMessage("😀".repeat(60 + over));
    await client.submitFeedback(id, "positive", { comment: "😀".repeat(5000 + over) });
    assert.equal((await client.getConversation(conversationId)).title, "😀".repeat(60));
  }
  assert.deepEqual(comments, Array(2).fill("😀".repeat(5000)));
});

test("an AG-UI thread of 1 MiB is stored with its files, and a larger one without", async (t) => {
  useClock(t);
  const store = async (padding) => {
    const threadStorage = memoryStorage();
    const { client } = await agUi.connect(t, [agUi.run(agUi.say("a", "ok"))], { threadStorage });
    client.setState("x".repeat(padding));
    await client.sendMessage("Go", { conversationId: "c", files: [new File(["label"], "label.txt")] });
    return Object.values(threadStorage.items).at(-1);
  };
  const room = MIB - (await store(0)).length;
  const [at, past] = [await store(room), await store(room + 1)];
  assert.deepEqual([at.length, at.includes(btoa("label")), past.includes(btoa("label"))], [MIB, true, false]);
});

test("a session resumes a thread for two hours", (t) => {
  t.mock.method(Date, "now", () => 1e12);
  const session = sago.createConversationSession({ storage: memoryStorage() });
  const resumed = [7_200_000, 7_200_001].map(
    (age) => session.setActiveThread("c", 1e12 - age) ?? session.getLastActiveThread(),
  );
  assert.deepEqual(resumed, ["c", null]);
});

test("an agent that uses hundreds of ids again keeps a history in which each is unique", async (t) => {
  const steps = (index) => [
    ...agUi.say(`m${index}`, "x"),
    ...agUi.call(`k${index}`, "backend"),
    agUi.result(`k${index}`, "ok"),
  ];
  const { client, inputs } = await agUi.connect(t, [agUi.run(times(200, steps).map(frame).join(""))]);
  for (const _ of "abc") {
    const { content, toolCalls } = await client.sendMessage("Go", { conversationId: "c" });
    assert.deepEqual([content.split("\n\n").length, toolCalls.length], [200, 200]);
  }
  const { messages } = inputs()[2];
  const calls = messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id));
  assert.deepEqual(
    messages.flatMap(({ toolCallId = [] }) => toolCallId),
    calls,
  );
  assert.deepEqual([new Set(calls).size, messages.filter(({ content }) => content === "x").length], [400, 400]);
});
