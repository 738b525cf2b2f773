// Limits at their value and past it. Those of uploads, docs and /ag-ui are with their topics.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { crc32, deflateSync } from "node:zlib";
import { PNG, refused, serve, serveModel, serveUpstream, until, visitor } from "./helpers.mjs";

const MIB = 1 << 20;
const NO_INPUT = { threadId: "t", runId: "r", messages: [] };
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nested = (levels) => JSON.parse(`${"[".repeat(levels)}${"]".repeat(levels)}`);

test("a request", async (t) => {
  const server = await serve(t);
  const me = visitor(server);
  const functions = (count) => ({ client_functions: times(count, (index) => ({ name: `f${index}` })) });
  for (const [limit, request, status, code, cause] of [
    [32_000, (size) => me.send("語".repeat(size)), 413, "message_too_long", /32000 characters/],
    [MIB, (size) => me.post("messages", '{"content":"hi"}'.padEnd(size)), 413, "body_too_large", /1024 KiB/],
    [MIB, (size) => me.send("hi", { p: "x".repeat(size - 10) }, []), 413, "body_too_large", /1024 KiB/],
    [
      100,
      (size) => me.send("hi", Object.fromEntries(times(size - 1, (i) => [i, ""])), []),
      400,
      "bad_request",
      /100 fields/,
    ],
    [127, (size) => me.send("hi", { p: nested(size - 1) }), 400, "bad_request", /recursion limit/],
    [128, (size) => me.post("/ag-ui", { ...NO_INPUT, state: nested(size - 1) }), 400, "bad_request", /128 levels/],
    [30, (size) => me.send("hi", functions(size)), 400, "too_many_functions", /30 functions/],
    [200, (size) => me.send("hi", { idempotency_key: "k".repeat(size) }), 400, "bad_request", /200 bytes/],
    [65_535, (size) => me.ticket({ body: "語".repeat(size) }), 422, "validation_error", /too long/],
  ]) {
    const accepted = await request(limit);
    assert.equal(accepted.status, 200, await accepted.text());
    assert.match((await refused(request(limit + 1), status, code)).message, cause);
  }
  const withId = (length) => visitor(server, { "x-user-anon-id": "i".repeat(length) }).get("conversations");
  assert.equal((await withId(16)).status, 200);
  assert.match((await refused(withId(15), 401, "unauthorized")).message, /16 characters/);
});

test("all of an upload counts towards its limits, whatever its shape", async (t) => {
  const server = await serve(t, { config: "[limits]\nfiles = 1\nfile_mib = 1\nupload_mib_per_hour = 5" });
  const me = visitor(server, { "content-type": "multipart/form-data; boundary=b" });
  const endlessHeader = (bytes) => me.post("messages", "--b\r\nA: ".padEnd(bytes, "x"));
  await refused(endlessHeader(2 * MIB), 400, "bad_request");
  await refused(endlessHeader(2 * MIB + 1), 413, "file_too_large");
  await refused(endlessHeader(2 * MIB), 429, "rate_limited");
});

test("a thread takes 400 messages", async (t) => {
  const me = visitor(await serve(t));
  const { thread } = await me.ask("hi");
  for (let turn = 2; turn <= 200; turn++) await me.ask("hi", { conversation_id: thread });
  await refused(me.send("hi", { conversation_id: thread }), 413, "thread_too_long");
  assert.equal((await me.messages(thread)).length, 400);
});

test("an address may send 20 tickets and forms an hour", async (t) => {
  const me = visitor(await serve(t, { config: "[forms.demo]\nschema = {}\n[limits]" }));
  const form = () => me.post("forms/submit", { name: "demo", values: {} });
  for (let i = 0; i < 10; i++) assert((await me.ticket()).ok && (await form()).ok);
  for (const request of [me.ticket, form]) await refused(request(), 429, "rate_limited");
});

test("a form of 200 fields is taken whole", async (t) => {
  const field = (i) => `[[ticket_form.fields]]\nid = "f${i}"\ntitle = "F${i}"\nrequired = true\n`;
  const chained = (i) => field(i) + (i ? `when = { field = "f${i - 1}", is = "v${i - 1}" }\n` : "");
  const server = await serve(t, { config: times(200, chained).join("") });
  const custom_fields = times(200, (i) => ({ id: `f${i}`, value: `v${i}` }));
  const { param } = await refused(
    visitor(server).ticket({ custom_fields: custom_fields.slice(0, -1) }),
    422,
    "validation_error",
  );
  assert.equal(param, "f199");
  await visitor(server).ticket({ custom_fields });
  assert.equal((await server.inbox("tickets.csv")).match(/f\d+: v\d+/g).length, 200);
});

test("an agent may send 10 MiB in an event, and 64 MiB in a run", async (t) => {
  const { me, model, server } = await serveModel(t);
  const last = 'data: {"choices":[{"delta":{"content":"Hi"}}]}';
  const end = "\n\ndata: [DONE]\n\n";
  const comment = (bytes) => `${":".padEnd(bytes - 1)}\n`;
  const comments = (bytes) => comment(MIB).repeat(63) + comment(bytes - 63 * MIB);
  for (const [limit, body, cause] of [
    [10 * MIB, (size) => last.padEnd(size) + end, "larger than 10 MiB"],
    [64 * MIB, (size) => comments(size - last.length - end.length) + last + end, "larger than 64 MiB"],
  ]) {
    model.script = () => [{ raw: body(limit) }];
    assert.equal((await me.ask("Hi")).status, "DONE");
    model.script = () => [{ raw: body(limit + 1) }];
    assert.equal((await me.ask("Hi")).error.code, "agent_failed");
    await until(() => server.log().includes(cause));
  }
});

test("a model is asked five times in a run", async (t) => {
  const { me, model, server } = await serveModel(t);
  const searching =
    (count) =>
    ({ body }) =>
      body.messages.filter(({ role }) => role === "tool").length < count ? [{ call: "search_docs" }] : ["Found."];
  model.script = searching(4);
  assert.equal((await me.ask("Hi")).text, "Found.");
  model.script = searching(5);
  assert.equal((await me.ask("Hi")).status, "ERROR");
  await until(() => server.log().includes("kept calling tools"));
});

test("an agent gets the latest 20 MiB of files, and 65,536 characters of a text file", async (t) => {
  const { me, upstream } = await serveUpstream(t, () => []);
  const pdf = (bytes) => new File([Buffer.alloc(bytes)], "a.pdf", { type: "application/pdf" });
  const text = (bytes) => new File(["x".repeat(bytes)], "a.txt");
  const opened = async (...files) => {
    await me.ask("", {}, files);
    return upstream.requests.at(-1).body.messages[0].content.map((part) => !/cannot open|is truncated/.test(part.text));
  };
  assert.deepEqual(await opened(text(65_536), text(65_537)), [true, false]);
  assert.deepEqual(await opened(pdf(10 * MIB), pdf(10 * MIB), pdf(1)), [true, true, false]);
});

test("a search reads 1,000 characters and 24 words", async (t) => {
  const me = visitor(await serve(t, { docs: { "a.md": "# Otter\n\nIt swims." } }));
  const finds = async (question) => (await me.ask(question)).sources.length > 0;
  const afterWords = (count) => finds(`${times(count, (i) => `w${i}`).join(" ")} otter`);
  assert.deepEqual([await afterWords(23), await afterWords(24)], [true, false]);
  assert.deepEqual([await finds("otter".padStart(1000, ".")), await finds("otter".padStart(1001, "."))], [true, false]);
});

test("a file's name and a comment are cut to length", async (t) => {
  const server = await serve(t);
  const me = visitor(server);
  const { id, frames } = await me.ask("", {}, [new File([], "語".repeat(256))]);
  assert.equal(frames[0].user_attachments[0].name, "語".repeat(255));
  await me.post(`messages/${id}/feedback`, { rating: "negative", comment: "x".repeat(5001) });
  assert.match(await server.inbox("feedback.csv"), /"x{5000}"/);
});

test("an image whose header unpacks to 400 MiB does not take that much", {
  skip: process.platform !== "linux",
}, async (t) => {
  const server = await serve(t);
  const chunk = Buffer.concat([Buffer.from("iCCPa\0\0"), deflateSync(Buffer.alloc(400 * MIB), { level: 1 })]);
  const number = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const parts = [PNG.subarray(0, 33), number(chunk.length - 4), chunk, number(crc32(chunk)), PNG.subarray(33)];
  assert.equal((await visitor(server).ask("", {}, [new File(parts, "a.png")])).status, "DONE");
  const peakKib = fs.readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1];
  assert(peakKib < 200 * 1024, `${peakKib} KiB`);
});
