// The data folder of each release opens whole, and what was under way in it goes on.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { collect, PNG, scratch, until } from "./helpers.mjs";
import { readAll, startSite } from "./releases/site.mjs";

const releases = path.join(import.meta.dirname, "releases");

for (const version of fs.readdirSync(releases).filter((name) => /^\d/.test(name))) {
  test(`a data folder of ${version}`, async (t) => {
    const [kept, data] = [path.join(releases, version), scratch(t)];
    for (const name of fs.readdirSync(kept).filter((name) => name.endsWith(".gz"))) {
      fs.writeFileSync(path.join(data, path.basename(name, ".gz")), gunzipSync(fs.readFileSync(path.join(kept, name))));
    }
    const expected = JSON.parse(fs.readFileSync(path.join(kept, "expected.json"), "utf8"));
    const site = await startSite({ data, acceptsEvents: true });
    t.after(site.stop);
    const { me, model, server, upstream, webhook } = site;

    // Ratings were always stored, but the releases did not include them in a conversation.
    const rated = expected.contents.threads.flatMap(({ messages }) => messages).find(({ id }) => id === expected.found);
    rated.feedback = { rating: "negative", reasons: ["incomplete"], comment: "=Too short" };
    assert.deepEqual(await readAll(site), expected.contents);
    assert.equal(server.inboxToken, expected.token);
    assert.deepEqual(await site.download(expected.link), PNG);
    assert.equal(await site.upstreamThread(), expected.upstreamThread);

    assert.equal((await me.ask("Again", { idempotency_key: "message" })).id, expected.found);
    assert.equal((await (await me.ticket({ idempotency_key: "ticket" })).json()).id, "1");

    // Three events were queued in the stored data, and the repeated ticket adds a fourth.
    await until(() => webhook.requests.length >= 4);
    assert.deepEqual(
      webhook.requests.map(({ body }) => body.type),
      ["ticket.created", "form.submitted", "form.submitted", "ticket.updated"],
    );
    const { files } = webhook.requests.find(({ body }) => body.ticket).body.ticket;
    assert.deepEqual(await Promise.all(files.map((file) => site.download(file.file_url))), [
      PNG,
      Buffer.from("line 9"),
    ]);

    assert.equal((await collect(await me.post(`messages/${expected.paused}/continue`, {}))).text, "Looking.\n\nHello.");
    const [said, result] = model.requests[0].body.messages.slice(-2);
    assert.deepEqual([said.tool_calls[0].function.arguments, result.content], ['{"id":7}', '"shelf 3"']);

    await me.post(`/api/tool-calls/${expected.interrupted.call}/confirm/`);
    assert.equal((await collect(await me.post(`messages/${expected.interrupted.id}/continue`, {}))).status, "DONE");
    const { state, resume } = upstream.requests.at(-1).body;
    assert.deepEqual([state, resume[0].interruptId], [{ order: 7 }, "i"]);

    assert((await me.post("forms/submit", { name: "demo", values: { seats: 5 }, idempotency_key: "new" })).ok);
  });
}
