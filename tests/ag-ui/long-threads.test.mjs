// Threads long enough to be stored in pages.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { frame } from "../client/support/backend.mjs";
import { deferred, sago, tool, useGlobals } from "../client/support/harness.mjs";
import { call, completed, connect, echo, finished, run, STARTED, say } from "./support/agent.mjs";
import { generator } from "./support/random-runs.mjs";
import { smallStorage } from "./support/storage.mjs";

const INDEX = "sago:ag-ui.v1";
const count = (length) => Array.from({ length }, (_, index) => index);
const turns = (length) => count(length).flatMap((turn) => [`${turn}`, `re: ${turn}`]);
const contents = async (client, id = "c") => (await client.getMessages(id)).map(({ content }) => content);
const pageKeys = (storage) => Object.keys(storage.items).filter((key) => key.includes("@"));
const fixture = (name) => JSON.parse(fs.readFileSync(new URL(`support/${name}.json`, import.meta.url)));

async function chat(client, from, to, conversationId = "c") {
  for (let turn = from; turn < to; turn++) await client.sendMessage(`${turn}`, { conversationId });
}

/** The index names all that is stored, and every page is in use. */
function assertTidy({ items }) {
  const { [INDEX]: index = "[]", ...rest } = items;
  const listed = JSON.parse(index).map((key) => `${INDEX}:${key}`);
  assert.deepEqual(listed.sort(), Object.keys(rest).sort());
  for (const key of pageKeys({ items })) {
    const [, name, thread] = /(\d+)@(.*)/.exec(key);
    assert.match(items[`${INDEX}:${thread}`], new RegExp(`"${name}"`));
  }
}

/** An agent at the address that the fixtures have. `reply` gives the events of a run. */
function localAgent(t, reply) {
  const inputs = [];
  const fetch = async (request) => {
    inputs.push(await request.json());
    return new Response([STARTED, ...reply(inputs.at(-1))].map(frame).join(""));
  };
  useGlobals(t, { fetch });
  const open = (threadStorage) =>
    new sago.AgoClient({ agUiUrl: "http://127.0.0.1/", widgetId: "visitor-1", threadStorage, onTicket: () => ({}) });
  return { inputs, open };
}

const answer = ({ runId, messages }, id = runId) => say(id, `re: ${messages.at(-1).content}`);
const snapshot = (messages) => ({ type: "MESSAGES_SNAPSHOT", messages });

for (const [agent, reply] of Object.entries({
  "new ids": answer,
  "one id": (input) => answer(input, "0"),
  snapshots: (input) => [snapshot(input.messages), ...answer(input)],
})) {
  test(`the tenth page of a thread takes little more writing than the first, from an agent with ${agent}`, async (t) => {
    const storage = smallStorage(Infinity);
    const { open } = localAgent(t, (input) => [...reply(input), finished()]);
    const client = open(storage);
    const written = [];
    for (const page of count(10)) {
      storage.written = 0;
      await chat(client, 16 * page, 16 * (page + 1));
      written.push(storage.written);
    }
    assert.ok(written[9] < 1.5 * written[0], `${written}`);
    assert.deepEqual(await contents(open(storage)), turns(160));
    assertTidy(storage);
  });
}

for (const seed of [1, 2, 3]) {
  test(`whatever two tabs, the agent and the quota do, a reload finds the last thread that fitted (seed ${seed})`, async (t) => {
    t.mock.method(console, "warn", () => {});
    const random = generator(seed);
    const below = (limit) => Math.floor(random() * limit);
    const forms = [];
    const replies = [
      (input) => [...answer(input), finished()],
      (input) => [...answer(input, `${below(4)}`), finished()],
      (input) => [...answer(input), { type: "RUN_ERROR", message: "Down" }],
      (input) => [snapshot(input.messages.toSpliced(below(input.messages.length - 1), 1)), finished()],
      ({ runId }) => forms.push(runId) && [...call(runId, "ago_ticketing"), finished()],
      ({ messages }) => {
        const entityId = messages[below(messages.length)].id;
        return [{ type: "REASONING_ENCRYPTED_VALUE", subtype: "message", entityId, encryptedValue: "x" }, finished()];
      },
    ];
    let isProbing = false;
    const { inputs, open } = localAgent(t, (input) => (isProbing ? [] : replies[below(replies.length)](input)));
    const storage = smallStorage(Infinity);
    const tabs = [open(storage), open(storage)];
    const ask = (client) => client.sendMessage("Go", { conversationId: "c" }).catch(() => {});
    const reload = () => open(smallStorage(Infinity, storage.items));

    let tab = tabs[0];
    await ask(tab);
    for (const _ of count(90)) {
      if (below(8) === 0) {
        storage.quota = storage.size() + below(300);
        const before = await contents(reload());
        await ask(tab);
        assert.deepEqual((await contents(reload())).slice(0, before.length), before);
        assertTidy(storage);
        storage.quota = Infinity;
      } else if (below(5) === 0) tab = tabs[below(2)];
      await ask(tab);
      if (forms.length && below(4) === 0) await tab.submitToolCallForm(forms[below(forms.length)], { success: true });

      const reloaded = reload();
      assert.deepEqual(await reloaded.getMessages("c"), await tab.getMessages("c"));
      assertTidy(storage);
      isProbing = true;
      for (const client of [reloaded, tab]) await ask(client);
      isProbing = false;
      // Each makes its own ids for the question, and for the results of calls that it cancels.
      const comparable = (message) => (message.role === "tool" ? { ...message, id: "" } : message);
      const [theirs, ours] = inputs.slice(-2).map(({ messages }) => messages.slice(0, -1).map(comparable));
      assert.deepEqual(theirs, ours);
    }
    assert.ok(pageKeys(storage).length > 8);
  });
}

for (const name of ["stored-v1-long", "stored-v2"]) {
  test(`${name}.json opens whole, and goes on in a storage with little room`, async (t) => {
    const storage = smallStorage(0, fixture(name));
    storage.quota = storage.size() + 1000;
    const { inputs, open } = localAgent(t, (input) => [...answer(input), finished()]);
    assert.deepEqual(await contents(open(storage), "long"), turns(18));
    assert.deepEqual(storage.items, fixture(name));
    await chat(open(storage), 18, 19, "long");
    assert.deepEqual(
      inputs[0].messages.map(({ content }) => content),
      turns(19).slice(0, -1),
    );
    assert.deepEqual(await contents(open(storage), "long"), turns(19));
    storage.quota = Infinity;
    await chat(open(storage), 19, 20, "long");
    assert.deepEqual([await contents(open(storage), "long"), pageKeys(storage).length], [turns(20), 2]);
  });
}

for (const [kind, change] of Object.entries({
  "a full storage": () => {},
  "a full storage with no removeItem": (storage) => delete storage.removeItem,
  "a storage that only removes": (storage) => Object.assign(storage, { setItem: () => assert.fail("read-only") }),
})) {
  test(`${kind} keeps what it had of a thread that is due for pages`, async (t) => {
    t.mock.method(console, "warn", () => {});
    const { open } = localAgent(t, (input) => [...answer(input), finished()]);
    for (const free of [0, 50, 200, 500, 1000, 3500, 4500, 6000]) {
      const storage = smallStorage(0, fixture("stored-v1-long"));
      storage.quota = storage.size() + free;
      change(storage);
      await chat(open(storage), 18, 19, "long");
      const found = await contents(open(storage), "long");
      assert.deepEqual(found.slice(0, 36), turns(18));
      if (free >= 1000 && kind.includes("full")) assert.deepEqual(found, turns(19));
    }
  });
}

test("a tab mends a thread whose page was removed as another tab wrote it", async (t) => {
  const { open } = localAgent(t, (input) => [...answer(input), finished()]);
  const storage = smallStorage(Infinity, fixture("stored-v2"));
  const tab = open(storage);
  await contents(tab, "long");
  open(storage).setState({ n: 1 }, "long");
  storage.removeItem(pageKeys(storage)[0]);
  assert.deepEqual([await contents(tab, "long"), await contents(open(storage), "long")], [turns(18), turns(18)]);
});

test("signing out removes the pages too", async (t) => {
  const threadStorage = smallStorage(Infinity);
  const { client } = await connect(t, [echo], { threadStorage, userEmail: "a@shop.test" });
  await chat(client, 0, 18);
  assert.equal(pageKeys(threadStorage).length, 2);
  client.updateConfig({ userEmail: "b@shop.test" });
  assert.deepEqual(threadStorage.items, {});
});

test("an older thread gives way with its pages, and is stored whole again when it goes on", async (t) => {
  const threadStorage = smallStorage(Infinity);
  const { client, reopen } = await connect(t, [echo], { threadStorage });
  await chat(client, 0, 18, "a@shop");
  threadStorage.quota = threadStorage.size() + 2000;
  await chat(client, 0, 20, "b");
  const listed = async () => (await reopen().getConversations()).map(({ id }) => id);
  assert.deepEqual(await listed(), ["b"]);
  assert.doesNotMatch(Object.keys(threadStorage.items).join(), /shop/);
  await chat(client, 18, 19, "a@shop");
  assert.deepEqual([await listed(), await contents(reopen(), "a@shop")], [["a@shop"], turns(19)]);
});

test("a thread with a missing or altered page is not shown in part", async (t) => {
  const { open } = localAgent(t, () => []);
  for (const damage of [() => "", (text) => text.replace("re: 3", "re: 4"), () => "[".repeat(1e6)]) {
    const storage = smallStorage(Infinity, fixture("stored-v2"));
    const [key] = pageKeys(storage);
    storage.items[key] = damage(storage.items[key]);
    await assert.rejects(open(storage).getConversation("long"), { statusCode: 404 });
  }
});

test("files leave the pages once the thread passes 1 MiB", async (t) => {
  const threadStorage = smallStorage(Infinity);
  const { client, reopen, inputs } = await connect(t, [run(say("a", "ok"))], { threadStorage });
  await client.sendMessage("See", { conversationId: "c", files: [new File([new Uint8Array(700_000)], "scan.pdf")] });
  await chat(client, 0, 17);
  assert.ok(threadStorage.size() > 900_000);
  await client.sendMessage("x".repeat(60_000), { conversationId: "c" });
  assert.ok(threadStorage.size() < 150_000);
  await reopen().sendMessage("Next page", { conversationId: "c" });
  assert.match(inputs().at(-1).messages[0].content[1].text, /scan\.pdf/);
  assertTidy(threadStorage);
});

const calls = (length) => run(...count(length).map((id) => call(`${id}`, "find", `{"id":${id}}`)));
const done = async (reader) => (await reader.getMessages("c"))[1].toolCalls.filter((it) => it.status === "done");

test("ten times the function results take about ten times the writing", async (t) => {
  const written = [];
  for (const length of [96, 960]) {
    const threadStorage = smallStorage(Infinity);
    const { client } = await connect(t, [calls(length), run(say("a", "ok"))], { threadStorage });
    client.register(tool("find", () => "found"));
    await completed(client, () => client.sendMessage("Go"));
    written.push(threadStorage.written);
  }
  assert.ok(written[1] < 11 * written[0], `${written}`);
});

for (const [how, leave] of Object.entries({
  "the page goes": () => window.dispatchEvent(new Event("pagehide")),
  "the client is destroyed": (client) => client.destroy(),
})) {
  test(`results that wait for their batch are stored when ${how}`, async (t) => {
    useGlobals(t, { window: new EventTarget() });
    const { client, reopen } = await connect(t, [calls(200), echo], { threadStorage: smallStorage(Infinity) });
    client.register(tool("find", ({ id }) => (id < 3 ? "found" : deferred().wait())));
    await client.sendMessage("Go", { conversationId: "c" });
    while ((await done(client)).length < 3) await new Promise(setImmediate);
    leave(client);
    assert.equal((await done(reopen())).length, 3);
  });
}

test("another tab's write loses no result that waits for its batch", async (t) => {
  const rest = deferred();
  const threadStorage = smallStorage(Infinity);
  const { client, reopen } = await connect(t, [calls(200), run(say("a", "ok"))], { threadStorage });
  client.register(tool("find", ({ id }) => (id < 3 ? "found" : rest.wait())));
  await client.sendMessage("Go", { conversationId: "c" });
  while ((await done(client)).length < 3) await new Promise(setImmediate);
  reopen().setState({ n: 1 }, "c");
  assert.equal((await completed(client, rest.resolve)).content, "ok");
});
