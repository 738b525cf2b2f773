// Threads across reloads, tabs and visitors.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { hold, stream } from "../client/support/backend.mjs";
import { deferred, memoryStorage, tool, useGlobals } from "../client/support/harness.mjs";
import { jwt } from "../support/jwt.mjs";
import {
  call,
  close,
  completed,
  connect,
  delta,
  echo,
  finished,
  interrupted,
  open,
  outline,
  run,
  STARTED,
  say,
} from "./support/agent.mjs";
import { smallStorage } from "./support/storage.mjs";

const contents = async (client, id) => (await client.getMessages(id)).map(({ content }) => content);
const threadKeys = (storage) => Object.keys(storage.items).filter((key) => /v1:/.test(key) && storage.items[key]);

test("a thread, its state and its open interrupt come back after a reload", async (t) => {
  const pauses = run(
    say("a", "Sure?"),
    { type: "STATE_SNAPSHOT", snapshot: { n: 1 } },
    interrupted({ id: "i", reason: "confirmation" }),
  );
  const { client, reopen, inputs } = await connect(t, [pauses, run(say("b", "Done."))], {
    threadStorage: memoryStorage(),
  });
  const { conversationId } = await client.sendMessage("Go");
  client.destroy();

  const reloaded = reopen();
  assert.deepEqual(
    (await reloaded.getConversations()).map(({ id, title }) => [id, title]),
    [[conversationId, "Go"]],
  );
  assert.equal(await reloaded.resumePendingClientFunctions(await reloaded.getConversation(conversationId)), null);
  assert.deepEqual(reloaded.getState(), { n: 1 });
  assert.equal((await completed(reloaded, () => reloaded.confirmToolCall("i"))).content, "Sure?\n\nDone.");
  const { state, resume, messages } = inputs()[1];
  assert.deepEqual([state, resume[0].payload, outline(messages)], [{ n: 1 }, true, ["user: Go", "assistant: Sure?"]]);
});

test("a function that the last page never finished runs on the next", async (t) => {
  const { client, reopen } = await connect(t, [run(call("c", "find")), echo], { threadStorage: memoryStorage() });
  client.register(tool("find", deferred().wait));
  await client.sendMessage("Go", { conversationId: "c" });
  client.destroy();
  const next = reopen();
  next.register(tool("find", () => "found"));
  assert.equal((await next.resumePendingClientFunctions(await next.getConversation("c"))).content, "re: found");
});

test("a page that goes in mid-answer keeps the text so far, as a failed answer", async (t) => {
  const window = new EventTarget();
  useGlobals(t, { window });
  const { client, reopen } = await connect(t, [stream(STARTED, open("a"), delta("a", "So far"), hold)], {
    threadStorage: memoryStorage(),
  });
  client.sendMessage("Go", { conversationId: "c" });
  await client.waitFor("message:chunk");
  window.dispatchEvent(new Event("pagehide"));
  const [, { content, status }] = await reopen().getMessages("c");
  assert.deepEqual([content, status], ["So far", "ERROR"]);
});

test("two tabs lose none of each other's messages, even while both stream", async (t) => {
  const gate = deferred();
  const slow = stream(STARTED, open("s"), delta("s", "slow"), gate.wait, close("s"), finished());
  const { client, reopen, inputs } = await connect(t, [echo, echo, slow, echo], { threadStorage: memoryStorage() });
  const other = reopen();
  const send = (tab, text) => tab.sendMessage(text, { conversationId: "c" });
  await send(client, "1");
  await send(other, "2");
  const third = send(client, "3");
  await client.waitFor("message:chunk");
  await send(other, "4");
  gate.resolve();
  await third;
  await send(other, "5");
  const expected = ["1", "re: 1", "2", "re: 2", "4", "re: 4", "3", "slow", "5", "re: 5"];
  assert.deepEqual([await contents(client, "c"), await contents(reopen(), "c")], [expected, expected]);
  assert.deepEqual(
    inputs()[4].messages.map(({ content }) => content),
    expected.slice(0, -1),
  );
});

for (const [how, signedIn, signedOut] of [
  ["userJwt", { userJwt: jwt({ sub: "a" }) }, { userJwt: null }],
  ["a header", { headers: { Authorization: `Bearer ${jwt({ sub: "a" })}` } }, { headers: {} }],
  ["removing an opaque token", { headers: { Authorization: "Bearer opaque" } }, { headers: {} }],
  ["removing an API key", { headers: { "X-Api-Key": "a", "X-Page": "1" } }, { headers: { "X-Page": "1" } }],
  ["replacing a session header", { headers: { "X-Session": "a" } }, { headers: { "X-Session": "b" } }],
  ["userEmail", { userEmail: "a@shop.test" }, { userEmail: "b@shop.test" }],
]) {
  test(`signing out by ${how} leaves nothing in storage, memory or the next request`, async (t) => {
    const threadStorage = memoryStorage();
    const { client, server } = await connect(t, [stream(STARTED, open("a"), delta("a", "private"), hold), echo], {
      threadStorage,
      ...signedIn,
    });
    client.setState({ name: "private" });
    client.sendMessage("private", { conversationId: "c" });
    await client.waitFor("message:chunk");
    assert.match(JSON.stringify(threadStorage.items), /private/);
    client.updateConfig(signedOut);
    assert.deepEqual(Object.values(threadStorage.items).filter(Boolean), []);
    await client.sendMessage("Hello", { conversationId: "c" });
    assert.doesNotMatch(JSON.stringify(server.requests[1]), /private|Bearer/);
  });
}

test("a later page without a user's credential header sees none of their threads", async (t) => {
  useGlobals(t, { localStorage: memoryStorage() });
  const { reopen } = await connect(t, [echo], { threadStorage: memoryStorage() });
  const openClient = (key) => reopen({ widgetId: undefined, headers: { "X-Api-Key": key } });
  const getThreadCount = async (key) => (await openClient(key).getConversations()).total;
  await openClient("ann").sendMessage("Mine");
  assert.deepEqual([await getThreadCount(null), await getThreadCount("bob"), await getThreadCount("ann")], [0, 0, 1]);
});

test("another visitor or agent sees none of the threads, and a renewed token sees them all", async (t) => {
  const { client, reopen } = await connect(t, [echo], {
    threadStorage: memoryStorage(),
    userJwt: jwt({ sub: "a", exp: 1 }),
  });
  await client.sendMessage("Mine");
  const count = async (config) => (await reopen(config).getConversations()).total;
  assert.deepEqual(
    [
      await count({ userJwt: jwt({ sub: "b" }) }),
      await count({ userJwt: "" }),
      await count({ agUiUrl: "/other" }),
      await count({ userJwt: jwt({ sub: "a", exp: 2 }) }),
    ],
    [0, 0, 0, 1],
  );
});

test("threads are listed newest first, a page at a time", async (t) => {
  const { client } = await connect(t, [echo]);
  let now = 0;
  t.mock.method(Date, "now", () => ++now);
  for (const conversationId of ["a", "b", "c", "a"]) await client.sendMessage("Hi", { conversationId });
  const pages = [
    await client.getConversations({ pageSize: 2 }),
    await client.getConversations({ page: 2, pageSize: 2 }),
  ];
  assert.deepEqual(
    pages.map((page) => [page.map(({ id }) => id), page.hasMore, page.total]),
    [
      [["a", "c"], true, 3],
      [["b"], false, 3],
    ],
  );
});

test("blocked or garbled storage still chats, and a later release's thread is left alone", async (t) => {
  const refuse = () => assert.fail("blocked");
  const threadStorage = memoryStorage();
  const { client, reopen } = await connect(t, [echo], { threadStorage });
  await client.sendMessage("Hi", { conversationId: "c" });
  const [key] = threadKeys(threadStorage);
  for (const stored of ["{", "null", '{"version":1,"messages":[7]}', '{"version":3}']) {
    threadStorage.items[key] = stored;
    const tab = reopen();
    await assert.rejects(tab.getConversation("c"), { statusCode: 404 });
    await tab.sendMessage("Again", { conversationId: "c" });
    assert.deepEqual(await contents(tab, "c"), ["Again", "re: Again"]);
  }
  assert.equal(threadStorage.items[key], '{"version":3}');

  const blocked = reopen({ threadStorage: { getItem: refuse, setItem: refuse } });
  for (const text of ["1", "2"]) await blocked.sendMessage(text, { conversationId: "c" });
  assert.deepEqual(await contents(blocked, "c"), ["1", "re: 1", "2", "re: 2"]);
});

test("full storage gives up its oldest thread, and large files are kept only in memory", async (t) => {
  const threadStorage = smallStorage(3000);
  const { client, reopen, inputs } = await connect(t, [(response, { body }) => run(say(body.runId, "ok"))(response)], {
    threadStorage,
  });
  for (const conversationId of "abcdef") await client.sendMessage("Hi", { conversationId });
  const kept = threadKeys(threadStorage)
    .map((key) => key.at(-1))
    .join("");
  assert.ok(kept.length > 1 && kept.length < 6 && "abcdef".endsWith(kept), kept);

  await client.sendMessage("See", { conversationId: "g", files: [new File([new Uint8Array(2 << 20)], "scan.pdf")] });
  await client.sendMessage("Same page", { conversationId: "g" });
  await reopen().sendMessage("Next page", { conversationId: "g" });
  const [before, after] = inputs()
    .slice(-2)
    .map(({ messages }) => messages[0].content[1]);
  assert.deepEqual([before.type, after.type], ["document", "text"]);
  assert.match(after.text, /scan\.pdf/);
});

test("a thread that could never fit costs no other thread", async (t) => {
  const { client, reopen } = await connect(t, [echo], { threadStorage: smallStorage(3000) });
  await client.sendMessage("Short", { conversationId: "a" });
  await client.sendMessage("Long".repeat(1000), { conversationId: "b" });
  assert.deepEqual(await contents(reopen(), "a"), ["Short", "re: Short"]);
  assert.equal((await contents(client, "b")).length, 2);
});

test("a thread stored in format 1 opens", async (t) => {
  const threadStorage = memoryStorage(JSON.parse(fs.readFileSync(new URL("support/stored-v1.json", import.meta.url))));
  const inputs = [];
  const { reopen } = await connect(t, []);
  useGlobals(t, { fetch: async (request) => inputs.push(await request.json()) && new Response("", { status: 500 }) });
  const client = reopen({ agUiUrl: "http://127.0.0.1/", threadStorage });
  const [{ id }] = await client.getConversations();
  const [question, answer] = await client.getMessages(id);
  assert.deepEqual(
    [question.content, answer.content, answer.status, client.getState()],
    ["Go", "Sure?", "WAITING_CLIENT", { n: 1 }],
  );
  await client.confirmToolCall("i");
  await assert.rejects(client.continueMessage(answer.id), { statusCode: 500 });
  assert.deepEqual(
    [outline(inputs[0].messages), inputs[0].resume],
    [["user: Go", "assistant: Sure?"], [{ interruptId: "i", status: "resolved", payload: true }]],
  );
});
