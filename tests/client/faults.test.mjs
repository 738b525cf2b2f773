// Streams that are cut, stalled or corrupted at each kind of boundary, on both wires.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import * as agUi from "../ag-ui/support/agent.mjs";
import { call, DONE, frame, inTurn, START, stream } from "./support/backend.mjs";
import { setUp, tool, useClock, watchReads } from "./support/harness.mjs";

const FIVE_MINUTES = 300_000;
const TEXT = "café au lait";
const SOURCES = [{ id: "d1", title: "Doc" }];

/** Each answer has text in two pieces, something shown, a call of the page and a final frame. */
const WIRES = {
  AGO: {
    frames: [
      START,
      { content: "café " },
      { tool_call_data: true, type: "status_message", id: "t1", status: "done" },
      { content: "au lait" },
      { knowledge_sources: SOURCES.map((knowledge_document) => ({ knowledge_document })) },
      call("k1", "note", { sugar: "none" }),
      DONE,
    ],
    textKey: '"content"',
    next: stream(START, { content: "Fine." }, DONE),
    connect: (t, ...answers) =>
      setUp(t, { "POST /messages": inTurn(...answers), "POST /tool-calls/k1/submit": { status: "completed" } }),
  },
  "AG-UI": {
    frames: [
      agUi.STARTED,
      { type: "STEP_STARTED", stepName: "s" },
      { type: "REASONING_MESSAGE_CHUNK", messageId: "r", delta: "hm" },
      ...agUi.say("a", "café ", "au lait"),
      { type: "STATE_SNAPSHOT", snapshot: {} },
      { type: "CUSTOM", name: "sources", value: SOURCES },
      ...agUi.call("k1", "backend", '{"sugar":"none"}'),
      agUi.result("k1", "ok"),
      { type: "STEP_FINISHED", stepName: "s" },
      agUi.finished(),
    ],
    textKey: '"TEXT_MESSAGE_CONTENT"',
    next: agUi.run(agUi.say("z", "Fine.")),
    connect: (t, ...answers) => agUi.connect(t, answers),
  },
};

/** The body, and the offset of each boundary in it. */
function layOut({ frames, textKey }) {
  const texts = frames.map((value) => frame(value).replaceAll("\n", "\r\n"));
  const body = Buffer.from(texts.join(""));
  const endOf = (count) => Buffer.byteLength(texts.slice(0, count).join(""));
  const inside = {
    "inside a UTF-8 character": body.indexOf("é") + 1,
    "inside a JSON key or type": body.indexOf(textKey) + 3,
    "inside a JSON value": body.indexOf("lait"),
    "inside tool arguments": body.indexOf("none"),
    "inside the final frame": body.length - 8,
  };
  const around = {
    "after the headers": 0,
    "inside an SSE field name": endOf(1) + 2,
    "between CR and LF": body.indexOf("\n", body.indexOf("é")),
    ...Object.fromEntries(frames.map((_, index) => [`after frame ${index + 1}`, endOf(index + 1)])),
  };
  return { body, inside, boundaries: { ...inside, ...around } };
}

/** The text of the frames whose JSON is whole in `bytes`. */
const textIn = (bytes) =>
  [...String(bytes).matchAll(/"(?:content|delta)":"(café |au lait)"\}/g)].map(([, piece]) => piece).join("");

const write = (bytes) => (response) => new Promise((sent) => response.write(bytes, sent));

/** Sends one question, and gives how it ended, once a second one has shown that the client goes on. */
async function ask(t, wire, answer, meanwhile = () => {}) {
  const parts = await wire.connect(t, answer, wire.next);
  const { client, events, server } = parts;
  const note = t.mock.fn();
  client.register(tool("note", note));
  const sending = client.sendMessage("Go", { conversationId: "c1" }).catch((error) => error);
  await meanwhile(parts);
  const outcome = await sending;
  const heard = (name) => events.filter(([other]) => other === name).map(([, payload]) => payload);
  const text = heard("message:chunk").reduce((text, { content }) => text + content, "");
  const endings = [heard("message:complete").length, heard("message:error").length];
  assert.deepEqual(endings, outcome instanceof Error ? [0, 1] : [1, 0]);
  assert.equal(client.isGenerating(), false);

  assert.equal((await client.sendMessage("Next", { conversationId: "c1" })).content, "Fine.");
  const questions = server.requests.filter(({ line }) => /^POST \/(messages)?$/.test(line));
  assert.equal(questions.length, 2, "nothing is sent again unasked");
  const history = questions[1].body.messages ?? [];
  assert.ok(history.filter(({ content }) => content === "Go").length <= 1);
  assert.ok(note.mock.callCount() <= 1);
  return { outcome, text };
}

for (const [name, wire] of Object.entries(WIRES)) {
  const { body, inside, boundaries } = layOut(wire);

  test(`${name}: cut before the headers`, async (t) => {
    const { outcome } = await ask(t, wire, (response) => response.destroy());
    assert.deepEqual([outcome.name, outcome.code], ["AgoNetworkError", "network_error"]);
  });

  test(`${name}: stalled before the headers`, async (t) => {
    const pass = useClock(t);
    const arrived = new EventTarget();
    const silent = () => arrived.dispatchEvent(new Event("request"));
    const { outcome } = await ask(t, wire, silent, () => once(arrived, "request").then(() => pass(FIVE_MINUTES)));
    assert.match(outcome.message, /five minutes/);
  });

  for (const [place, offset] of Object.entries(boundaries)) {
    const head = body.subarray(0, offset);
    const check = ({ outcome, text }, message) => {
      assert.equal(text, textIn(head));
      if (offset === body.length) assert.deepEqual([outcome.status, outcome.content], ["DONE", TEXT]);
      else assert.match(outcome.message, message);
    };

    test(`${name}: split, cut, ended or stalled ${place}`, async (t) => {
      await t.test("split", async (t) => {
        const read = watchReads(t, offset);
        const { outcome, text } = await ask(
          t,
          wire,
          stream(write(head), () => read, write(body.subarray(offset))),
        );
        assert.deepEqual([outcome.status, outcome.content, text, outcome.sources], ["DONE", TEXT, TEXT, SOURCES]);
      });
      await t.test("cut", async (t) => {
        const read = watchReads(t, offset);
        const cut = (response) => read.then(() => response.destroy());
        check(await ask(t, wire, stream(write(head), cut)), /connection was lost/);
      });
      await t.test("ended", async (t) => {
        const result = await ask(t, wire, stream(write(head)));
        if (name === "AGO" && offset === 0) assert.equal(result.outcome.content, "", "an empty answer");
        else check(result, /connection was lost/);
      });
      await t.test("stalled", async (t) => {
        const [pass, read] = [useClock(t), watchReads(t, offset)];
        const stalls = stream(write(head), (response) => once(response, "close"));
        check(await ask(t, wire, stalls, () => read.then(() => pass(FIVE_MINUTES))), /five minutes/);
      });
    });
  }

  for (const [place, offset] of Object.entries(inside)) {
    for (const [what, garbage] of Object.entries({ "a quote": '"', "a zero byte": "\0", "a blank line": "\n\n" })) {
      test(`${name}: ${what} ${place} is an error`, async (t) => {
        const corrupt = Buffer.concat([body.subarray(0, offset), Buffer.from(garbage), body.subarray(offset)]);
        const { outcome, text } = await ask(t, wire, stream(write(corrupt)));
        assert.equal(outcome.name, "AgoStreamError");
        assert.match(outcome.message, /could not be read|connection was lost/);
        assert.ok(text.startsWith(textIn(body.subarray(0, offset))));
      });
    }
  }

  test(`${name}: a byte that is not UTF-8 costs one character`, async (t) => {
    const corrupt = Buffer.from(body).fill(0xff, body.indexOf("lait"), body.indexOf("lait") + 1);
    assert.equal((await ask(t, wire, stream(write(corrupt)))).outcome.content, "café au \ufffdait");
  });
}

test("AGO: the whole text in the final frame makes up for a corrupt one", async (t) => {
  const answer = stream(START, 'data: {"content":"caf\n\n', { content: "au lait" }, { ...DONE, full_content: TEXT });
  assert.equal((await ask(t, WIRES.AGO, answer)).outcome.content, TEXT);
});

test("AGO: a corrupt frame after the final one costs only itself", async (t) => {
  const answer = stream(START, { content: TEXT }, DONE, 'data: {"title":\n\n', DONE);
  const { outcome } = await ask(t, WIRES.AGO, answer);
  assert.deepEqual([outcome.status, outcome.content], ["DONE", TEXT]);
});

test("AGO: a call that is over when its frame comes, as in a replay, does not run", async (t) => {
  const over = ["done", "rejected", "canceled", "error"].map((status) => ({ ...call(status, "note"), status }));
  const { client, names } = await WIRES.AGO.connect(t, stream(START, { content: TEXT }, ...over, DONE));
  client.register(tool("note", () => {}));
  await client.sendMessage("Go");
  assert.deepEqual(names(), ["message:start", "message:chunk", "message:answer-complete", "message:complete"]);
});
