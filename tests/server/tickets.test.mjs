import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";
import { startRecorder } from "../support/model.mjs";
import { DOCS, refused, scratch, serve, serveModel, until, visitor } from "./helpers.mjs";

const FIELDS = `
[[ticket_form.fields]]
id = "area"
title = "Area"
required = true
options = [{ value = "billing" }, { value = "other" }]
[[ticket_form.fields]]
id = "invoice"
title = "Invoice number"
required = true
when = { field = "area", is = "billing" }`;
const answers = (values) => ({ custom_fields: Object.entries(values).map(([id, value]) => ({ id, value })) });

test("from asking for a person to a ticket on the stored call", async (t) => {
  const server = await serve(t, { docs: DOCS });
  const [me, other] = [visitor(server), visitor(server)];
  const { thread } = await me.ask("My parcels never arrive");
  const { calls, status } = await me.ask("Can I talk to a human?", { conversation_id: thread });
  assert.deepEqual(
    [status, calls[0].tool_name, calls[0].ticket.body],
    ["DONE", "ago_ticketing", "My parcels never arrive"],
  );

  const theirs = await (await other.ticket()).json();
  await refused(other.ticket({ conversation_id: thread }), 404, "not_found");
  await refused(me.submit(calls[0].id, { success: true, ticket_id: theirs.id }), 422, "validation_error");
  const { id } = await (await me.ticket({ conversation_id: thread, email: "me@example.com" })).json();
  await me.submit(calls[0].id, { success: true, ticket_id: Number(id) });
  assert.deepEqual((await me.messages(thread))[3].tool_call_data[0].data, { success: true, ticket: { ticket_id: id } });
});

test("the form's rules are checked again", async (t) => {
  const server = await serve(t, { config: FIELDS });
  const me = visitor(server);
  const { fields } = (await (await me.get("config")).json()).permissions[0].ticket_form;
  assert.deepEqual([fields[1].conditional_field_id, fields[1].conditional_field_value], ["area", "billing"]);
  const valid = answers({ area: "other" });
  for (const [param, ticket] of [
    ["area", {}],
    ["area", answers({ area: "made up" })],
    ["invoice", answers({ area: "billing" })],
    ["subject", { ...valid, subject: " " }],
    ["email", { ...valid, email: "nobody" }],
    ["body", { ...valid, body: "é".repeat(65_536) }],
  ]) {
    assert.equal((await refused(me.ticket(ticket), 422, "validation_error")).param, param);
  }
  assert.equal(
    (await me.ticket({ ...answers({ area: "other", invoice: "9" }), body: "é".repeat(65_535) })).status,
    200,
  );
  assert.match(await server.inbox("tickets.csv"), /,"area: other",/);
});

test("a repeated ticket counts once", async (t) => {
  const me = visitor(await serve(t));
  const file = async (idempotency_key) => (await (await me.ticket({ idempotency_key })).json()).id;
  assert.deepEqual(await Promise.all(["a", "a", "a"].map(file)), ["1", "1", "1"]);
  assert.deepEqual([await file("b"), await file(""), await file("")], ["2", "3", "4"]);
});

test("a ticket that is edited after a lost reply stays one, and loses nothing", async (t) => {
  const receiver = await startRecorder((_, response) => response.end());
  t.after(receiver.stop);
  const config = `[webhook]\nurl = "${receiver.url}"\nsecret_env = "HOOK"`;
  const server = await serve(t, { env: { HOOK: "hook-secret" }, config });
  const me = visitor(server);
  const [a, b] = [new File(["a"], "a.txt"), new File(["b"], "b.txt")];
  const file = async (body, ...files) => (await (await me.ticket({ idempotency_key: "k", body }, files)).json()).id;
  const ids = [await file("Late", a), await file("Late", a), await file("Late, and wet", a, b)];
  assert.deepEqual(ids, ["1", "1", "1"]);
  await until(async () => receiver.requests.length >= 2 && !(await server.inbox("tickets")).includes("not accepted"));
  const events = receiver.requests.map(({ body }) => body);
  assert.deepEqual(
    events.map(({ type }) => type),
    ["ticket.created", "ticket.updated"],
  );
  assert.deepEqual([events[1].ticket.body, events[1].ticket.files.length], ["Late, and wet", 2]);
  assert.match(await server.inbox("tickets.csv"), /"Late, and wet".*"a.txt\nb.txt"/);
});

test("with tickets off, none is offered or taken", async (t) => {
  const me = visitor(await serve(t, { config: "[ticket_form]\nenabled = false" }));
  assert.deepEqual((await me.ask("zebra")).calls, []);
  await refused(me.ticket(), 403, "forbidden");
});

test("a model offers a third party's form", async (t) => {
  const config = '[ticket_form]\nembed_html = "<form></form>"';
  const { me } = await serveModel(t, () => [{ call: "ago_ticketing", args: { subject: "Late" } }], { config });
  const { calls, text, thread } = await me.ask("Help");
  assert.deepEqual(
    [calls[0].mode, calls[0].embed_html, calls[0].ticket],
    ["embed", "<form></form>", { subject: "Late" }],
  );
  assert.match(text, /form/);
  await me.submit(calls[0].id, { success: true, source: "embed", captured_form_data: { name: "A" } });
  assert.deepEqual((await me.messages(thread))[1].tool_call_data[0].data.captured_form_data, { name: "A" });
});

test("the webhook is signed, and retried across a crash until it is accepted", async (t) => {
  let status = 503;
  const receiver = await startRecorder((request, response) => {
    request.status = status;
    response.writeHead(status).end();
  });
  t.after(receiver.stop);
  const options = {
    data: scratch(t),
    env: { HOOK: "hook-secret" },
    config: `[forms.demo]\nschema = {}\n[webhook]\nurl = "${receiver.url}/?key=url-secret"\nsecret_env = "HOOK"`,
  };
  const first = await serve(t, options);
  await visitor(first).ticket({ subject: "Late" }, [new File(["proof"], "a.txt")]);
  await visitor(first).post("forms/submit", { name: "demo", values: { seats: 3 } });
  await until(async () => (await first.inbox("tickets")).includes("not accepted yet: 2"));
  await first.stop("SIGKILL");
  assert.doesNotMatch(first.log(), /-secret/);

  const second = await serve(t, options);
  status = 200;
  await until(async () => !(await second.inbox("tickets")).includes("not accepted"));
  const accepted = (type) => receiver.requests.findLast(({ body, status }) => status === 200 && body.type === type);
  assert.deepEqual(accepted("form.submitted").body.form.values, { seats: 3 });
  const { headers, text, body } = accepted("ticket.created");
  const signed = `${headers["sago-delivery"]}.${headers["sago-timestamp"]}.${text}`;
  assert.equal(headers["sago-signature"], `sha256=${createHmac("sha256", "hook-secret").update(signed).digest("hex")}`);
  assert.equal(headers["sago-delivery"], receiver.requests[0].headers["sago-delivery"]);
  assert.equal(await (await fetch(body.ticket.files[0].file_url)).text(), "proof");
});

test("repeats of a ticket cannot pass its limit of files", async (t) => {
  const server = await serve(t);
  const me = visitor(server);
  const send = (...names) =>
    me.ticket(
      { idempotency_key: "k" },
      names.map((name) => new File(["x"], `${name}.txt`)),
    );
  await send(..."abcd");
  assert.equal((await send(..."abcde")).status, 200);
  await refused(send("f"), 413, "too_many_files");
  assert.equal((await server.inbox("tickets.csv")).match(/\b\w\.txt/g).length, 5);
});

test("a form's result is the receiver's whole reply, or none", async (t) => {
  const receiver = await startRecorder(({ body }, response) => response.end(`"${"a".repeat(body.bytes - 2)}"`));
  t.after(receiver.stop);
  const server = await serve(t, { config: `[forms.a]\nurl = "${receiver.url}"\nschema = { type = "object" }` });
  const submit = async (bytes) => (await visitor(server).post("forms/submit", { name: "a", values: { bytes } })).json();
  assert.equal((await submit(1 << 20)).result.length, (1 << 20) - 2);
  assert.deepEqual(await submit((1 << 20) + 1), { status: "completed", result: null });
  await until(() => server.log().includes("larger than 1 MiB"));
});
