// Tokens that expire, and visitors who sign out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { jwt } from "../support/jwt.mjs";
import { call, DONE, hold, pause, READY, refuse, reply, START, STOPPING, stream } from "./support/backend.mjs";
import { deferred, memoryStorage, quiet, sago, setUp, tool, useGlobals } from "./support/harness.mjs";

const [EXPIRED, FRESH, STRANGER] = [jwt({ sub: "a", exp: 1 }), jwt({ sub: "a", exp: 2 }), jwt({ sub: "b" })];
const needsFresh = (answer) => (response, request) =>
  (request.headers.authorization === `Bearer ${FRESH}` ? answer : refuse(401, "unauthorized"))(response);
const tokens = (server) => server.requests.map(({ headers }) => headers.authorization?.slice("Bearer ".length));

test("a 401 asks for a fresh token once and repeats each request, files and all", async (t) => {
  const bothRefused = deferred();
  const getUserJwt = t.mock.fn(() => bothRefused.promise.then(() => FRESH));
  const routes = {
    "POST /messages": needsFresh(stream(START, { content: "a" }, DONE)),
    "GET /config": needsFresh(reply(200, {})),
  };
  const { client, server, names } = await setUp(t, routes, { userJwt: EXPIRED, getUserJwt });
  const done = Promise.all([client.sendMessage("Go", { files: [new File(["x"], "a.txt")] }), client.getConfig()]);
  await Promise.all([server.seen("POST /messages"), server.seen("GET /config")]);
  bothRefused.resolve();
  assert.equal((await done)[0].content, "a");
  assert.equal(getUserJwt.mock.callCount(), 1);
  assert.deepEqual(tokens(server), [EXPIRED, EXPIRED, FRESH, FRESH]);
  const [first, second] = server.requests.filter(({ line }) => line === "POST /messages");
  assert.deepEqual(second.body, first.body);
  assert.deepEqual(names(), ["message:start", "message:chunk", "message:answer-complete", "message:complete"]);
});

for (const [title, getUserJwt, sent] of [
  ["is refused too", () => EXPIRED, [EXPIRED, EXPIRED]],
  ["is missing", () => null, [EXPIRED]],
  ["cannot be had", () => Promise.reject(new Error("offline")), [EXPIRED]],
  ["names someone else", () => STRANGER, [EXPIRED]],
]) {
  test(`the 401 stands if the fresh token ${title}`, async (t) => {
    const { client, server } = await setUp(t, { "GET /config": needsFresh() }, { userJwt: EXPIRED, getUserJwt });
    await assert.rejects(client.getConfig(), { name: "AgoApiError", code: "unauthorized", statusCode: 401 });
    assert.deepEqual(tokens(server), sent);
  });
}

test("a message stopped while its token is fetched is not sent again", async (t) => {
  const [asked, token] = [deferred(), deferred()];
  const getUserJwt = () => asked.resolve() ?? token.promise;
  const { client, server } = await setUp(t, { "POST /messages": needsFresh() }, { userJwt: EXPIRED, getUserJwt });
  const sending = client.sendMessage("Go");
  await asked.promise;
  await client.stop();
  token.resolve(FRESH);
  await quiet(client);
  assert.equal((await sending).status, "CANCELED");
  assert.deepEqual(server.lines(), ["POST /messages", "GET /conversations"]);
});

test("a renewed token of the same visitor disturbs nothing", async (t) => {
  const { client } = await setUp(t, { "POST /messages": stream(START, hold) }, { userJwt: jwt({ user: 1, exp: 1 }) });
  const changed = t.mock.fn();
  client.on("identity:changed", changed);
  client.sendMessage("Go");
  await client.waitFor("message:start");
  client.updateConfig({ userJwt: jwt({ user: 1, exp: 2 }), userEmail: "a@shop.test" });
  assert.deepEqual([client.isGenerating(), changed.mock.callCount()], [true, 0]);
});

test("signing out stops the turn under the old identity and leaves nothing of it", async (t) => {
  const localStorage = memoryStorage({
    ago_widget_id: "old-id",
    ago_last_thread: `{"value":"c1","lastMessageAt":${Date.now()}}`,
  });
  useGlobals(t, { localStorage });
  const routes = {
    "POST /messages": stream(START, call("k1", "f"), pause("k1")),
    "POST /messages/m1/stop": STOPPING,
    "POST /tool-calls/k1/submit": READY,
  };
  const { client, server } = await setUp(t, routes, { widgetId: undefined, userJwt: FRESH });
  const result = deferred();
  client.register(tool("f", result.wait));
  const form = sago.createFormCollector({
    name: "f",
    description: "",
    schema: { properties: { card: { type: "string" } } },
  });
  form.install(client);
  form.setValues({ card: "4242" });
  await client.sendMessage("Go");

  const changed = client.waitFor("identity:changed");
  client.updateConfig({ userJwt: null });
  result.resolve("private");
  await Promise.all([changed, client.waitFor("message:stopped")]);
  await quiet(client);

  const [, stop, next, ...rest] = server.requests;
  assert.deepEqual(stop.headers, { "x-user-anon-id": "old-id", authorization: `Bearer ${FRESH}` });
  assert.deepEqual(
    [next.line, next.headers, rest],
    ["GET /conversations", { "x-user-anon-id": localStorage.items.ago_widget_id }, []],
  );
  assert.notEqual(localStorage.items.ago_widget_id, "old-id");
  assert.equal(sago.createConversationSession().getLastActiveThread(), null);
  assert.deepEqual([form.getValues(), client.getRecentActivity()], [{}, []]);
});

test("an address beyond Latin-1 is escaped, and a line break is refused", async (t) => {
  const { client, server } = await setUp(t, {}, { userEmail: "李@shop.test" });
  await quiet(client);
  assert.equal(server.requests[0].headers["x-user-email"], "%E6%9D%8E@shop.test");
  assert.throws(() => client.updateConfig({ permission: "a\r\nX-Admin: 1" }), /`permission` must be a single line/);
});

for (const [title, userJwt] of [
  ["signs out", null],
  ["gives way to another", STRANGER],
]) {
  test(`a token that was asked for a visitor who then ${title} is not used`, async (t) => {
    const asked = [deferred(), deferred()];
    const given = [deferred(), deferred()];
    let count = 0;
    const getUserJwt = () => asked[count].resolve() ?? given[count++].promise;
    const routes = { "GET /config": needsFresh(reply(200, {})) };
    const { client, server } = await setUp(t, routes, { userJwt: EXPIRED, getUserJwt });
    const first = assert.rejects(client.getConfig(), { statusCode: 401 });
    await asked[0].promise;
    client.updateConfig({ userJwt });
    const second = assert.rejects(client.getConfig(), { statusCode: 401 });
    await asked[1].promise;
    given[0].resolve(FRESH);
    await quiet(client);
    given[1].resolve(null);
    await Promise.all([first, second]);
    await quiet(client);
    assert.deepEqual(tokens(server), [EXPIRED, ...Array(3).fill(userJwt ?? undefined)]);
  });
}

test("a token that the page sets while another is being fetched is the one that counts", async (t) => {
  const [asked, late] = [deferred(), deferred()];
  const getUserJwt = () => asked.resolve() ?? late.promise;
  const { client, server } = await setUp(t, { "GET /config": needsFresh(reply(200, {})) }, { getUserJwt });
  const config = client.getConfig();
  await asked.promise;
  client.updateConfig({ userJwt: FRESH });
  late.resolve(STRANGER);
  await config;
  await quiet(client);
  assert.deepEqual(tokens(server), [undefined, FRESH, FRESH]);
});

test("a sign-out in a listener holds for that listener's next request", async (t) => {
  useGlobals(t, { localStorage: memoryStorage({ ago_widget_id: "old-id" }) });
  const routes = { "POST /messages": stream(START, { content: "a" }, DONE) };
  const { client, server } = await setUp(t, routes, { widgetId: undefined, userEmail: "a@shop.test" });
  const form = sago.createFormCollector({ name: "f", schema: { properties: { card: { type: "string" } } } });
  form.install(client);
  form.setValues({ card: "card-4242" });
  const next = deferred();
  client.once("message:complete", () => {
    client.updateConfig({ userEmail: null });
    next.resolve(Promise.all([quiet(client), client.sendMessage("Next")]));
  });
  await Promise.all([client.sendMessage("Go"), next.promise]);
  assert.deepEqual(
    server.requests.map((request) => JSON.stringify(request).match(/old-id|card-4242/g)),
    [["old-id", "card-4242"], null, null],
  );
});
