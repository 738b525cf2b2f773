// Visitors whose connection breaks or stalls.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { test } from "node:test";
import { startRecorder } from "../support/model.mjs";
import { collect, gate, NEVER, PNG, refused, serve, serveModel, serveUpstream, until, visitor } from "./helpers.mjs";

const IMPATIENT = "\n[limits]\nidle_seconds = 3";
const connect = (server) => net.connect(new URL(server.url).port, "127.0.0.1").on("error", () => {});
const closing = (socket) => new Promise((resolve) => socket.on("close", resolve));

/** The same visitor, on a line that breaks once `sent` bytes have gone up, or when the reply begins. */
async function overBadLine(t, server, me, sent = Infinity) {
  const proxy = net.createServer((near) => {
    const far = connect(server);
    let room = sent;
    near.on("data", (bytes) => {
      if (room >= 0) far.write(bytes.subarray(0, room));
      room -= bytes.length;
      if (room < 0) far.end();
    });
    near.on("error", () => {}).on("close", () => far.destroy());
    for (const event of ["data", "close"]) far.on(event, () => near.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  return visitor({ url: `http://127.0.0.1:${proxy.address().port}` }, me.identity);
}

const rows = async (server, list) => (await server.inbox(`${list}.csv`)).split("\r\n").length - 2;

test("a request that is cut short stores nothing", async (t) => {
  const { me, model, server } = await serveModel(t);
  const [long, files] = ["x".repeat(30_000), [new File([Buffer.alloc(100_000)], "a")]];
  for (const sent of [0, 10, 100, 450, 20_000, 100_000]) {
    const cut = await overBadLine(t, server, me, sent);
    await assert.rejects(cut.send("Hi", {}, files));
    await assert.rejects(cut.ticket({}, files));
    await assert.rejects(cut.send("Hi", { padding: long.repeat(4) }));
    await assert.rejects(cut.post("/ag-ui", { threadId: "t", runId: "r", messages: [], state: long.repeat(4) }));
  }
  assert.deepEqual([await rows(server, "conversations"), await rows(server, "tickets"), model.requests], [0, 0, []]);
});

test("each request that writes counts once when its reply is lost and it is sent again", async (t) => {
  const receiver = await startRecorder((_, response) => response.end('{"lead":7}'));
  t.after(receiver.stop);
  const script = ({ body }) => (body.messages.at(-1).role === "tool" ? ["Found."] : [{ call: "find" }]);
  const config = `[forms.demo]\nschema = {}\nurl = "${receiver.url}"`;
  const { me, model, server } = await serveModel(t, script, { config });
  const lossy = await overBadLine(t, server, me);
  const twice = async (request) => {
    await assert.rejects(request(lossy));
    return request(me);
  };
  const files = [new File([PNG], "a.png")];
  const offer = { client_functions: [{ name: "find" }], client_functions_mode: "pause", idempotency_key: "k" };

  const { id, thread, calls } = await twice((who) => who.ask("Find it", offer, files));
  const { resume } = await (await twice((who) => who.submit(calls[0].id, { result: 1 }))).json();
  assert.equal(resume.ready, true);
  await refused(
    twice((who) => who.post(`messages/${id}/continue`, {})),
    409,
    "not_waiting",
  );
  assert.equal((await collect(await me.get(`messages/${id}/stream`))).text, "Found.");
  assert.equal((await twice((who) => who.post(`messages/${id}/stop`))).status, 200);
  assert.equal((await twice((who) => who.post(`messages/${id}/feedback`, { rating: "positive" }))).status, 204);
  assert.equal((await (await twice((who) => who.ticket({ idempotency_key: "k" }, files))).json()).id, "1");
  const form = await twice((who) => who.post("forms/submit", { name: "demo", values: {}, idempotency_key: "k" }));
  assert.deepEqual((await form.json()).result, { lead: 7 });

  assert.deepEqual([(await me.messages(thread)).length, model.requests.length, receiver.requests.length], [2, 2, 1]);
  for (const list of ["tickets", "feedback", "forms"]) assert.equal(await rows(server, list), 1, list);
});

test("a decision whose reply is lost stands", async (t) => {
  const upstream = await startRecorder(({ body }, response) => {
    const outcome = body.resume ? undefined : { type: "interrupt", interrupts: [{ id: "i", reason: "confirmation" }] };
    const events = [{ type: "RUN_STARTED" }, { type: "RUN_FINISHED", outcome }];
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  t.after(upstream.stop);
  const server = await serve(t, { config: `[[agents]]\nid = "a"\nkind = "ag-ui"\nurl = "${upstream.url}"` });
  const me = visitor(server);
  const lossy = await overBadLine(t, server, me);
  for (const [decision, approved] of Object.entries({ confirm: true, reject: false })) {
    const { id, calls } = await me.ask("Go");
    const path = `/api/tool-calls/${calls[0].id}/${decision}/`;
    await assert.rejects(lossy.post(path));
    assert.equal((await (await me.post(path)).json()).resume.ready, true);
    await collect(await me.post(`messages/${id}/continue`, {}));
    assert.equal(upstream.requests.at(-1).body.resume[0].payload, approved);
  }
});

test("a connection that keeps the server waiting is closed", async (t) => {
  const server = await serve(t, { config: IMPATIENT });
  const heard = async (text) => {
    const socket = connect(server).setEncoding("utf8");
    let reply = "";
    socket.on("data", (more) => (reply += more)).write(text);
    await closing(socket);
    return reply;
  };
  const post = (type) =>
    `POST /api/sdk/v1/messages HTTP/1.1\r\nHost: a\r\nX-User-Anon-Id: ${"a".repeat(16)}\r\nContent-Type: ${type}\r\nContent-Length: 99\r\n\r\n`;
  const trickle = connect(server).resume();
  trickle.write("GET /health HTTP/1.1\r\nA: ");
  const drip = setInterval(() => trickle.write("a"), 100);
  t.after(() => clearInterval(drip));
  const [silent, halfHead, idle, halfJson, halfUpload] = await Promise.all([
    heard(""),
    heard("GET /health HT"),
    heard("GET /health HTTP/1.1\r\nHost: a\r\n\r\n"),
    heard(`${post("application/json")}{`),
    heard(`${post("multipart/form-data; boundary=b")}--b\r\n`),
    closing(trickle),
  ]);
  assert.deepEqual([silent, halfHead], ["", ""]);
  assert.match(idle, /^HTTP\/1.1 200/);
  for (const reply of [halfJson, halfUpload]) assert.match(reply, /^HTTP\/1.1 400.*cut short/s);
});

test("an answer may be silent for longer than a connection may", async (t) => {
  const pause = gate();
  const { me, server } = await serveModel(t, () => ["One", pause.opened, " two"], { config: IMPATIENT });
  const response = await me.send("Hi");
  await closing(connect(server).resume());
  pause.open();
  assert.equal((await collect(response)).text, "One two");
});

test("a visitor who stops reading is dropped", { skip: process.platform !== "linux" }, async (t) => {
  const { me, server } = await serveModel(t, () => [...Array(12).fill("x".repeat(1 << 20)), NEVER], {
    config: IMPATIENT,
  });
  const body = '{"content":"Hi"}';
  const socket = connect(server).pause();
  t.after(() => socket.destroy());
  socket.write(`POST /api/sdk/v1/messages HTTP/1.1\r\nHost: a\r\nX-User-Anon-Id: ${me.identity["x-user-anon-id"]}\r\n`);
  socket.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
  await until(async () => (await rows(server, "conversations")) === 2);
  // Its closing cannot be seen from here without reading, so the kernel is asked.
  const port = (number) => Number(number).toString(16).toUpperCase().padStart(4, "0");
  const established = `:${port(socket.remotePort)} 0100007F:${port(socket.localPort)} 01`;
  await until(() => !fs.readFileSync("/proc/net/tcp", "utf8").includes(established));
});

test("a stream that falls far behind is ended, and can join again", async (t) => {
  const content = { log: "x".repeat(1 << 20) };
  const step = { type: "ACTIVITY_DELTA", messageId: "a", activityType: "plan", patch: [] };
  const { me } = await serveUpstream(t, () => [
    { ...step, type: "ACTIVITY_SNAPSHOT", content },
    ...Array(60).fill(step),
  ]);
  const unread = await me.send("Go");
  const [{ id: thread }] = (await (await me.get("conversations")).json()).data;
  await until(async () => (await me.messages(thread))[1].status === "DONE");
  const { id, status } = await collect(unread);
  assert.equal(status, "IN_PROGRESS");
  const joined = await collect(await me.get(`messages/${id}/stream`));
  assert.deepEqual([joined.status, joined.calls[0].data], ["DONE", content]);
});
