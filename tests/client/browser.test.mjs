// `sago.mjs` in Chromium, from another origin and under a strict policy, against sago-server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "../support/browser.mjs";
import { startModel } from "../support/model.mjs";
import { startServer } from "../support/server.mjs";

const HTML = `<!doctype html><title>Shop</title><meta name="ago-base-url" content="{{sago}}">`;

test("a page's function answers the agent, and the thread is still the visitor's after a reload", async (t) => {
  const model = await startModel(async function* ({ body }) {
    const last = body.messages.at(-1);
    yield last.role === "tool"
      ? `It is ${JSON.parse(last.content).state}.`
      : { call: "findParcel", args: { id: "42" } };
  });
  const server = await startServer({ config: model.config });
  t.after(() => Promise.all([server.stop(), model.stop()]));
  const { page } = await openPage(t, { server, html: HTML });

  const answer = await page.evaluate(async () => {
    const sago = await import(`${SAGO_URL}/sago.mjs`);
    const client = sago.createAgo();
    client.registerFunction("findParcel", ({ id }) => ({ state: `parcel ${id}` }), { description: "Finds a parcel" });
    const files = new DataTransfer();
    files.items.add(new File(["label"], "label.txt", { type: "text/plain" }));
    const [done] = await Promise.all([
      client.waitFor("message:complete"),
      client.sendMessage("Where?", { files: files.files }),
    ]);
    sago.createConversationSession().setActiveThread(done.conversationId, done.createdAt);
    return done.content;
  });
  assert.equal(answer, "It is parcel 42.");

  await page.reload();
  const stored = await page.evaluate(async () => {
    const sago = await import(`${SAGO_URL}/sago.mjs`);
    const messages = await sago.createAgo().getMessages(sago.createConversationSession().getLastActiveThread());
    return messages.map(({ content, attachments, createdAt }) => [
      content,
      attachments?.[0].name,
      createdAt instanceof Date,
    ]);
  });
  assert.deepEqual(stored, [
    ["Where?", "label.txt", true],
    ["It is parcel 42.", undefined, true],
  ]);
});
