// An upstream agent's stream beyond its text: several runs in a body, state patches and legacy interrupts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { startRecorder } from "../support/model.mjs";
import { collect, say, serve, serveUpstream, until, visitor } from "./helpers.mjs";

const toRun = (runId, ...events) => [
  { type: "RUN_STARTED", threadId: "t", runId },
  ...events,
  { type: "RUN_FINISHED", threadId: "t", runId },
];
const encodeEvents = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

/** `respond(runId, response)` writes the whole body. */
async function serveBody(t, respond) {
  const upstream = await startRecorder(({ body }, response) => respond(body.runId, response));
  t.after(upstream.stop);
  const server = await serve(t, { config: `[[agents]]\nid = "up"\nkind = "ag-ui"\nurl = "${upstream.url}"` });
  return { server, me: visitor(server) };
}

test("a replayed run before the requested one is not the answer", async (t) => {
  const oldCall = { type: "TOOL_CALL_CHUNK", toolCallId: "c", toolCallName: "pay", delta: "{}" };
  const { me } = await serveBody(t, (runId, response) =>
    response.end(encodeEvents([...toRun("old", say("Old"), oldCall), ...toRun(runId, say("New"))])),
  );
  const answer = await me.ask("Hi", { client_functions: [{ name: "pay" }], client_functions_mode: "pause" });
  assert.deepEqual([answer.status, answer.text, answer.calls], ["DONE", "New", []]);
});

test("several runs in one body make one answer, on both routes", async (t) => {
  const { me, server } = await serveBody(t, (runId, response) =>
    response.end(encodeEvents([...toRun(runId, say("One", "a")), ...toRun(runId, say("Two", "b"))])),
  );
  assert.equal((await me.ask("Hi")).text, "One\n\nTwo");
  const { newMessages } = await new HttpAgent({ url: `${server.url}/ag-ui` }).runAgent();
  assert.deepEqual(
    newMessages.map(({ content }) => content),
    ["One", "Two"],
  );
});

test("a RUN_ERROR after RUN_FINISHED fails the answer", async (t) => {
  const { me, server } = await serveBody(t, (runId, response) =>
    response.end(encodeEvents([...toRun(runId, say("Saved")), { type: "RUN_ERROR", message: "commit failed" }])),
  );
  const answer = await me.ask("Hi");
  assert.deepEqual([answer.status, answer.text], ["ERROR", "Saved"]);
  await until(() => server.log().includes("commit failed"));
});

for (const [ending, endBody] of Object.entries({
  "stays open": () => {},
  "is disconnected": (response) => response.socket.end(),
  "continues with malformed data": (response) => response.end("data: <html>\n\n"),
})) {
  test(`a finished run stands if its body ${ending}`, async (t) => {
    const { me } = await serveBody(t, (runId, response) =>
      response.write(encodeEvents(toRun(runId, say("Hi"))), () => endBody(response)),
    );
    const answer = await me.ask("Hi");
    assert.deepEqual([answer.status, answer.text], ["DONE", "Hi"]);
  });
}

test("after a patch that does not apply, the upstream gets a null state until its next snapshot", async (t) => {
  const toSnapshot = (snapshot) => ({ type: "STATE_SNAPSHOT", snapshot });
  const toPatch = (op, path, value) => ({ type: "STATE_DELTA", delta: [{ op, path, value }] });
  const runs = [
    [toSnapshot({ cart: ["a"], total: 1 }), toPatch("add", "/items/-", "b"), toPatch("replace", "/total", 2)],
    [toPatch("add", "/total", 3)],
    [toPatch("add", "/total", 4), toSnapshot({ total: 5 }), toPatch("replace", "/total", 6)],
    [],
  ];
  const { me, upstream, server } = await serveUpstream(t, () => [...runs.shift(), say("Hi")]);
  const { thread } = await me.ask("Hi");
  while (runs.length) await me.ask("Again", { conversation_id: thread });
  assert.deepEqual(
    upstream.requests.map(({ body }) => body.state),
    [{}, null, null, { total: 6 }],
  );
  await until(() => /agent up sent a patch that does not apply/.test(server.log()));
});

/** An upstream that raises a legacy interrupt for each of `values` when it is asked to refund. */
const serveLegacyInterrupts = (t, ...values) =>
  serveUpstream(t, ({ forwardedProps, messages }) =>
    forwardedProps.command || messages.at(-1).content !== "Refund"
      ? [say("Done.")]
      : values.map((value) => ({ type: "CUSTOM", name: "on_interrupt", value })),
  );

test("a rejected or abandoned legacy interrupt resumes with false", async (t) => {
  const { me, upstream } = await serveLegacyInterrupts(t, { message: "Refund?" });
  const decide = (decision) => async (paused) => {
    await me.post(`/api/tool-calls/${paused.calls[0].id}/${decision}/`);
    await collect(await me.post(`messages/${paused.id}/continue`, {}));
  };
  const abandon = (paused) => me.ask("Never mind", { conversation_id: paused.thread });
  for (const respond of [decide("confirm"), decide("reject"), abandon]) await respond(await me.ask("Refund"));
  assert.deepEqual(
    upstream.requests.flatMap(({ body }) => body.forwardedProps.command ?? []),
    [{ resume: { approved: true } }, { resume: false }, { resume: false }],
  );
});

test("legacy interrupts are shown one at a time, so that no decision reaches the wrong one", async (t) => {
  const { me } = await serveLegacyInterrupts(t, { message: "Delete?" }, { message: "Notify?" });
  assert.deepEqual(
    (await me.ask("Refund")).calls.map(({ message }) => message),
    ["Delete?"],
  );
});
