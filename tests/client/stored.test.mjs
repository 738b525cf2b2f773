// What release 0.1.0 wrote to browser storage, beside the threads as it read them back.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { finished, outline, STARTED, say } from "../ag-ui/support/agent.mjs";
import { frame } from "./support/backend.mjs";
import { memoryStorage, sago, useGlobals } from "./support/harness.mjs";

const RELEASED = JSON.parse(fs.readFileSync(new URL("support/stored-0.1.0.json", import.meta.url)));

function reopen(t, storage = memoryStorage(RELEASED.storage)) {
  const inputs = [];
  const answer = [STARTED, ...say("new", "Fine."), finished()].map(frame).join("");
  useGlobals(t, { fetch: async (request) => inputs.push(await request.json()) && new Response(answer) });
  const session = sago.createConversationSession({ storage, ttlMs: Infinity });
  const client = new sago.AgoClient({ agUiUrl: "http://127.0.0.1/", session, threadStorage: storage });
  return { storage, session, client, inputs };
}

test("the id, the last thread, a store and every AG-UI thread open whole, and reading changes nothing", async (t) => {
  const { storage, session, client } = reopen(t);
  assert.deepEqual([session.widgetId, session.getLastActiveThread()], [RELEASED.storage.ago_widget_id, "parcel"]);
  assert.deepEqual(sago.createStore({}, { key: "cart", storage }).get(), { items: 2 });
  const threads = await Promise.all((await client.getConversations()).map(({ id }) => client.getConversation(id)));
  assert.deepEqual(JSON.parse(JSON.stringify(threads)), RELEASED.threads);
  assert.deepEqual(client.getState("parcel"), { cart: ["hat"] });
  assert.deepEqual(storage.items, RELEASED.storage);
});

test("a thread is written back as it was, and goes on with its whole history", async (t) => {
  const { storage, client, inputs } = reopen(t);
  client.setState(client.getState("parcel"), "parcel");
  const key = Object.keys(RELEASED.storage).find((key) => key.endsWith(":parcel"));
  assert.equal(storage.items[key], RELEASED.storage[key]);
  await client.sendMessage("Thanks", { conversationId: "parcel" });
  assert.deepEqual(inputs[0].messages.slice(0, -1), JSON.parse(RELEASED.storage[key]).messages);
});

test("a failed answer can be retried, and a paused one answered", async (t) => {
  const { client, inputs } = reopen(t);
  await client.sendMessage("Pay", { conversationId: "failed", idempotencyKey: "key" });
  assert.deepEqual(outline(inputs[0].messages), ["user: Pay"]);

  const [, paused] = await client.getMessages("paused");
  await client.confirmToolCall(paused.toolCalls[0].id);
  await client.continueMessage(paused.id);
  assert.deepEqual(inputs[1].forwardedProps, { agent: "shop", command: { resume: { approved: true } } });
});
