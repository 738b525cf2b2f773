import assert from "node:assert/strict";
import { test } from "node:test";
import { collect, gate, NEVER, PNG, refused, scratch, serve, serveModel, until, visitor } from "./helpers.mjs";

const hasText = (answer) => answer.text;
const PAUSING = { client_functions: [{ name: "find" }], client_functions_mode: "pause" };

test("an answer goes on without its visitor, who can rejoin it", async (t) => {
  const rest = gate();
  const { me } = await serveModel(t, () => ["One ", rest.opened, "two."]);
  const { id, thread } = await collect(await me.send("Count"), hasText);
  const [, running] = await me.messages(thread);
  assert.deepEqual([running.status, running.content], ["IN_PROGRESS", "One "]);

  const rejoined = await me.get(`messages/${id}/stream`);
  rest.open();
  const { frames } = await collect(rejoined);
  assert.deepEqual([frames[0].message_id, frames[0].thread.id, frames[0].full_content], [id, thread, "One "]);
  assert.deepEqual(frames[1], { content: "two." });
  assert.equal(frames[2].status, "DONE");
  const replayed = await collect(await me.get(`messages/${id}/stream`));
  assert.deepEqual([replayed.text, replayed.status], ["One two.", "DONE"]);
});

test("streams that join at any moment all read the same text", async (t) => {
  const words = Array.from({ length: 300 }, (_, i) => `${i} `);
  const { me } = await serveModel(t, function* () {
    for (const word of words) yield* [word, new Promise((done) => setImmediate(done))];
  });
  const { id } = await collect(await me.send("Count"), (answer) => answer.id);
  const streams = [];
  for (let i = 0; i < 20; i++) streams.push(collect(await me.get(`messages/${id}/stream`)));
  for (const { frames } of await Promise.all(streams)) {
    const pieces = frames.slice(0, -1).map((frame) => frame.full_content ?? frame.content ?? "");
    assert.equal(pieces.join(""), words.join(""));
  }
});

test("a repeated message counts once", async (t) => {
  const { me, model, server } = await serveModel(t);
  const repeat = (who) => who.ask("Hi", { idempotency_key: "k" }, [new File([PNG], "a.png")]);
  const answers = [...(await Promise.all([repeat(me), repeat(me), repeat(me)])), await repeat(me)];
  assert.equal(new Set(answers.map(({ id, text, status }) => id + text + status)).size, 1);
  assert.equal(answers[3].frames[0].user_attachments[0].name, "a.png");
  assert.equal(model.requests.length, 1);
  assert.equal((await me.messages(answers[0].thread)).length, 2);
  assert.notEqual((await repeat(visitor(server))).id, answers[0].id);
});

test("a repeat after a failure is answered afresh, under the one question", async (t) => {
  const { me, model } = await serveModel(t, () => ["Half", { raw: "" }]);
  const failed = await me.ask("Hi", { idempotency_key: "k" });
  assert.deepEqual([failed.status, failed.text], ["ERROR", "Half"]);
  model.script = () => ["Whole."];
  await me.ask("Hi", { idempotency_key: "k" });
  assert.deepEqual(
    (await me.messages(failed.thread)).map((message) => message.content),
    ["Hi", "Whole."],
  );
});

test("a new message stops the thread's running answer", async (t) => {
  const { me, model } = await serveModel(t, () => ["First", NEVER]);
  const { thread } = await collect(await me.send("One"), hasText);
  model.script = () => ["Second"];
  await me.ask("Two", { conversation_id: thread });
  assert.deepEqual(
    (await me.messages(thread)).map(({ status }) => status),
    ["DONE", "CANCELED", "DONE", "DONE"],
  );
  assert.deepEqual(
    model.requests[1].body.messages.slice(1).map(({ content }) => content),
    ["One", "First", "Two"],
  );
});

test("a pause goes on once, and only with every result", async (t) => {
  const { me, model } = await serveModel(t, () => [{ call: "find" }, { call: "find" }]);
  const paused = await me.ask("Go", PAUSING);
  const ids = paused.frames.at(-1).waiting_tool_call_ids;
  assert.deepEqual(
    ids,
    paused.calls.map(({ id }) => id),
  );
  const proceed = () => me.post(`messages/${paused.id}/continue`, {});
  await refused(proceed(), 409, "not_waiting");

  const replies = await Promise.all(ids.map(async (id) => (await me.submit(id, { result: 1 })).json()));
  assert.deepEqual(replies.map(({ resume }) => resume.ready).sort(), [false, true]);
  await me.submit(ids[0], { result: "changed" });
  model.script = () => ["Done."];
  const both = await Promise.all([proceed(), proceed()]);
  assert.deepEqual(both.map(({ status }) => status).sort(), [200, 409]);
  await Promise.all(both.map((response) => response.text()));
  assert.deepEqual(
    model.requests[1].body.messages.slice(-2).map(({ content }) => content),
    ["1", "1"],
  );
});

for (const [how, abandon] of Object.entries({
  stopped: (me, paused) => me.post(`messages/${paused.id}/stop`),
  "followed by a new message": (me, paused) => me.ask("Never mind", { conversation_id: paused.thread }),
})) {
  test(`a pause that is ${how} is over`, async (t) => {
    const { me, model } = await serveModel(t, () => [{ call: "find" }]);
    const paused = await me.ask("Go", PAUSING);
    model.script = () => ["Fine."];
    await abandon(me, paused);
    await me.ask("More", { conversation_id: paused.thread });
    assert.match(model.requests.at(-1).body.messages.find(({ role }) => role === "tool").content, /moved on/);
    assert.equal((await (await me.submit(paused.calls[0].id, { result: 1 })).json()).resume.ready, false);
    await refused(me.post(`messages/${paused.id}/continue`), 409, "not_waiting");
  });
}

test("an agent that never stops calling functions fails after ten rounds", async (t) => {
  const { me, model } = await serveModel(t, () => [{ call: "find" }]);
  const answer = await me.ask("Go", { client_functions: [{ name: "find" }] });
  assert.deepEqual([answer.status, answer.error.code, model.requests.length], ["ERROR", "too_many_rounds", 10]);
});

test("a pause outlives a crash, and a running answer ends as failed", async (t) => {
  const data = scratch(t);
  const { me, model, server } = await serveModel(t, () => [{ call: "find" }], { data });
  const paused = await me.ask("Go", PAUSING);
  model.script = () => ["Half", NEVER];
  const running = await collect(await me.send("Count"), hasText);
  await server.stop("SIGKILL");

  model.script = () => ["Done."];
  const again = visitor(await serve(t, { data, config: model.config }), me.identity);
  assert.equal((await again.messages(running.thread))[1].status, "ERROR");
  await again.submit(paused.calls[0].id, { result: 1 });
  assert.equal((await collect(await again.post(`messages/${paused.id}/continue`))).text, "Done.");
});

test("SIGTERM lets an answer finish, and ends a stuck one with its text", async (t) => {
  const [data, rest] = [scratch(t), gate()];
  const script = ({ body }) => ["Half", body.messages[1].content === "stuck" ? NEVER : rest.opened, " and all"];
  const { me, server } = await serveModel(t, script, { data });
  const started = [await collect(await me.send("quick"), hasText), await collect(await me.send("stuck"), hasText)];
  const streams = await Promise.all(started.map(({ id }) => me.get(`messages/${id}/stream`)));
  const exited = server.stop("SIGTERM");
  await until(() => server.log().includes("shutting down"));
  rest.open();

  const [quick, stuck] = await Promise.all(streams.map((stream) => collect(stream)));
  assert.deepEqual([quick.status, quick.text], ["DONE", "Half and all"]);
  assert.deepEqual([stuck.status, stuck.error.code], ["ERROR", "shutting_down"]);
  assert.equal(await exited, 0);
  const again = visitor(await serve(t, { data }), me.identity);
  assert.equal((await again.messages(stuck.thread))[1].content, "Half");
});
