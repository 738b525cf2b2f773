// An interrupt stays open until the upstream has taken what became of it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openChat } from "../support/browser.mjs";
import { startRecorder } from "../support/model.mjs";
import { collect, refused, say, serve, visitor } from "./helpers.mjs";

/** Its first run asks for approval. It fails with the status that `upstream.status(body)` gives, and any `errorText`. */
async function servePausing(t) {
  const taken = [];
  const upstream = await startRecorder(({ body }, response) => {
    const status = upstream.status?.(body);
    if (status) return response.writeHead(status, { "retry-after": "0" }).end(upstream.errorText);
    const ids = { threadId: body.threadId, runId: body.runId };
    const isFirst = taken.push(body.resume?.[0].status ?? body.messages.at(-1).content) === 1;
    const interrupts = [{ id: "i", reason: "confirmation", message: "Sure?" }];
    const events = [
      { type: "RUN_STARTED", ...ids },
      say(isFirst ? "Wait." : "Done.", body.runId),
      { type: "RUN_FINISHED", ...ids, outcome: isFirst ? { type: "interrupt", interrupts } : undefined },
    ];
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  t.after(upstream.stop);
  const server = await serve(t, { config: `[[agents]]\nid = "up"\nkind = "ag-ui"\nurl = "${upstream.url}"` });
  return { upstream, taken, server, me: visitor(server) };
}

for (const [way, again] of [
  ["continue", (me, id) => me.post(`messages/${id}/continue`, {})],
  ["a repeat of the question", (me) => me.send("Delete", { idempotency_key: "k" })],
]) {
  test(`an approval that met an outage is delivered by ${way}`, async (t) => {
    const { upstream, taken, me } = await servePausing(t);
    const { id, calls } = await me.ask("Delete", { idempotency_key: "k" });
    await me.post(`/api/tool-calls/${calls[0].id}/confirm/`);
    for (const [status, errorText] of [[503], [500], [500, "Could not load image."]]) {
      Object.assign(upstream, { status: () => status, errorText });
      assert.equal((await collect(await me.post(`messages/${id}/continue`, {}))).status, "ERROR");
    }
    upstream.status = undefined;
    const answer = await collect(await again(me, id));
    assert.deepEqual([answer.id, answer.status, answer.text], [id, "DONE", "Wait.\n\nDone."]);
    assert.deepEqual(taken, ["Delete", "resolved"]);
    await refused(me.post(`messages/${id}/continue`, {}), 409, "not_waiting");
  });
}

test("the widget's Retry delivers an approval that met an outage", async (t) => {
  const { upstream, taken, server } = await servePausing(t);
  const { say, button, answers } = await openChat(t, {}, { server });
  await say("Delete");
  await button("Confirm").waitFor();
  upstream.status = () => 503;
  await button("Confirm").click();
  await button("Retry").waitFor();
  upstream.status = undefined;
  await button("Retry").click();
  await eventually(async () => (await answers.last().textContent()).includes("Done."));
  assert.deepEqual([taken, await answers.count()], [["Delete", "resolved"], 1]);
});

test("a cancel that met an outage goes ahead of the next question", async (t) => {
  const { upstream, taken, me } = await servePausing(t);
  const { thread } = await me.ask("Delete");
  const ask = () => me.ask("No", { conversation_id: thread, idempotency_key: "k" });
  upstream.status = (body) => body.resume && 503;
  assert.equal((await ask()).status, "ERROR");
  upstream.status = undefined;
  assert.equal((await ask()).status, "DONE");
  assert.deepEqual(taken, ["Delete", "cancelled", "No"]);
});

for (const [status, errorText] of [[422], [500], [500, "Could not load image."]]) {
  test(`an upstream that answers a cancel with ${errorText ?? status} does not block the thread`, async (t) => {
    const { upstream, taken, me } = await servePausing(t);
    const { thread } = await me.ask("Delete");
    Object.assign(upstream, { status: (body) => body.resume && status, errorText });
    assert.equal((await me.ask("No", { conversation_id: thread })).status, "DONE");
    assert.deepEqual(taken, ["Delete", "No"]);
  });
}
