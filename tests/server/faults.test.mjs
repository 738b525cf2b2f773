// Agents that break off, stall or talk nonsense, at each kind of place in their stream.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startRecorder } from "../support/model.mjs";
import { collect, say, serve, serveModel, serveUpstream, visitor } from "./helpers.mjs";

const sse = (events) => Buffer.from(events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join(""));
const chunk = (delta, finish_reason) => ({ choices: [{ delta, finish_reason }] });
const call = (fields) => chunk({ tool_calls: [{ index: 0, function: fields }] });

/** Each says "One 語", then offers the ticket form. */
const STREAMS = {
  openai: sse([
    chunk({ content: "One " }),
    chunk({ content: "語" }),
    call({ name: "ago_ticketing", arguments: "{" }),
    call({ arguments: "}" }),
    chunk({}, "tool_calls"),
  ]),
  "ag-ui": sse([
    { type: "RUN_STARTED" },
    say("One "),
    say("語"),
    { type: "TOOL_CALL_CHUNK", toolCallId: "c", toolCallName: "ago_ticketing", parentMessageId: "m", delta: "{" },
    { type: "TOOL_CALL_CHUNK", delta: "}" },
    { type: "RUN_FINISHED" },
  ]),
};

/** Offsets in a stream, each with the text that was whole before it. */
function places(stream) {
  const character = stream.indexOf("語");
  const frame = stream.lastIndexOf("data:", character);
  return [
    ["before the body", 0, ""],
    ["between the CR and LF of a blank line", frame - 1, "One "],
    ["between events", frame, "One "],
    ["in a field's name", frame + 2, "One "],
    ["in JSON", frame + 10, "One "],
    ["in a character", character + 1, "One "],
    ["in a call's arguments", stream.lastIndexOf("data:", stream.indexOf('"}"')), "One 語"],
    ["before the last event", stream.lastIndexOf("data:"), "One 語"],
    ["in the last event", stream.length - 6, "One 語"],
  ];
}

/** What becomes of a response once part of it has left. */
const FAULTS = {
  ends: (response) => response.end(),
  "is cut": (response) => response.socket.end(),
  "is corrupt": (response) => response.end(Buffer.from("\0\xff\n\ndata: <html>\n\n", "latin1")),
  stalls: () => {},
};

const WIRES = {
  async ago(me, content, agent_id) {
    const answer = await me.ask(content, { agent_id, idempotency_key: content });
    const stored = await me.messages(answer.thread);
    assert.deepEqual(
      stored.map((message) => [message.content ?? "", message.status]),
      [
        [content, "DONE"],
        [answer.text, answer.status],
      ],
    );
    assert.equal(answer.calls.length, answer.error ? 0 : 1);
    return answer;
  },
  async "ag-ui"(me, content, agent) {
    const input = {
      threadId: "t",
      runId: "r",
      messages: [{ id: "u", role: "user", content }],
      tools: [{ name: "ago_ticketing" }],
    };
    const { frames } = await collect(await me.post(`/ag-ui?agent=${agent}`, input));
    const last = frames.at(-1);
    assert.deepEqual(
      frames.filter(({ type }) => type.startsWith("RUN_")),
      [frames[0], last],
    );
    const pieces = frames.filter(({ type }) => type === "TEXT_MESSAGE_CONTENT");
    return { text: pieces.map(({ delta }) => delta).join(""), error: last.type === "RUN_ERROR" ? last : undefined };
  },
};

for (const [kind, stream] of Object.entries(STREAMS)) {
  test(`an ${kind} agent that fails anywhere leaves its text and an error, and a retry recovers`, async (t) => {
    const planned = new Map();
    const agent = await startRecorder(({ body }, response) => {
      const plan = planned.get(body.messages.at(-1).content);
      if (!plan) return response.end(stream);
      response.flushHeaders();
      response.write(stream.subarray(0, plan.offset), () => plan.fail(response));
    });
    t.after(agent.stop);
    const table = (id) =>
      `[[agents]]\nid = "${id}"\nkind = "${kind}"\nurl = "${agent.url}"\n${kind === "openai" ? 'model = "m"\n' : ""}`;
    const me = visitor(await serve(t, { config: `${table("patient")}${table("hasty")}timeout_seconds = 1` }));

    const check = async (wire, fault, [place, offset, text]) => {
      const name = `${wire}: it ${fault} ${place}`;
      planned.set(name, { offset, fail: FAULTS[fault] });
      const failed = await WIRES[wire](me, name, fault === "stalls" ? "hasty" : "patient");
      assert.equal(failed.error?.code, fault === "stalls" ? "agent_timeout" : "agent_failed", name);
      // On a slow machine, time may run out before all of it was sent.
      assert.equal(failed.text, fault === "stalls" ? text.slice(0, failed.text.length) : text, name);
      planned.delete(name);
      const retried = await WIRES[wire](me, name, "patient");
      assert.deepEqual([retried.text, retried.error], ["One 語", undefined], name);
    };
    const cases = Object.keys(WIRES).flatMap((wire) => Object.keys(FAULTS).map((fault) => [wire, fault]));
    await Promise.all(cases.flatMap(([wire, fault]) => places(stream).map((place) => check(wire, fault, place))));
  });
}

test("an agent that hangs up before it answers is asked again", async (t) => {
  const agent = await startRecorder((_, response) =>
    agent.requests.length < 3 ? response.destroy() : response.end(STREAMS["ag-ui"]),
  );
  t.after(agent.stop);
  const server = await serve(t, { config: `[[agents]]\nid = "a"\nkind = "ag-ui"\nurl = "${agent.url}"` });
  assert.equal((await visitor(server).ask("Hi")).text, "One 語");
});

test("events out of order fail the answer, and the log says which", async (t) => {
  const { me, server } = await serveUpstream(t, () => [say("Half"), { type: "TOOL_CALL_END", toolCallId: "c" }]);
  const { status, text } = await me.ask("Hi");
  assert.deepEqual([status, text], ["ERROR", "Half"]);
  await server.stop("SIGTERM");
  assert.match(server.log(), /TOOL_CALL_END: "c" is not open/);
});

test("JSON as deep as an agent may send leaves a thread that opens", async (t) => {
  const nested = (levels) => JSON.parse(`${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`);
  const upstream = await serveUpstream(t, () => [
    { type: "STATE_SNAPSHOT", snapshot: nested(127) },
    { type: "ACTIVITY_SNAPSHOT", messageId: "a", activityType: "plan", content: nested(127) },
  ]);
  const model = await serveModel(t, () => [{ call: "ago_ticketing", args: nested(128) }]);
  for (const { me, server } of [upstream, model]) {
    const { thread, status } = await me.ask("Deep");
    assert.equal(status, "DONE");
    assert.equal((await me.messages(thread)).length, 2);
    assert.match(await server.inbox("conversations.csv"), /Deep/);
  }
});
