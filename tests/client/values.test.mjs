// Values on their way between an agent, the page and the server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { sago, setUp } from "./support/harness.mjs";

const collector = (properties, required, more) =>
  sago.createFormCollector({ name: "f", schema: { properties, required }, ...more });

test("a form keeps every digit of a long number", () => {
  const form = collector({ id: { type: "integer" } });
  for (const [text, id] of [
    ["9007199254740991", 9007199254740991],
    ["123456789012345678", "123456789012345678"],
    ["-1234567890123456789012", "-1234567890123456789012"],
  ]) {
    form.setValues({ id: text });
    assert.deepEqual(form.getValues(), { id });
  }
});

test("a list of types is checked in a control, and converted to in a form", async (t) => {
  const { client } = await setUp(t);
  const set = t.mock.fn();
  client.registerPageStateFunction([{ name: "n", description: "", schema: { type: ["number", "null"] }, set }]);
  const { rejected } = await client.executeClientFunction("setPageState", { n: { a: 1 } });
  assert.deepEqual(rejected, { n: '"n" must be of type ["number","null"].' });
  await client.executeClientFunction("setPageState", { n: 2 });
  assert.deepEqual(
    set.mock.calls.map((call) => call.arguments[0]),
    [2],
  );

  const form = collector({
    a: { type: ["null", "number"] },
    b: { type: ["number", "string"] },
    c: { type: ["string"] },
  });
  form.setValues({ a: "5", b: "05", c: {} });
  assert.deepEqual(form.getValues(), { a: 5, b: "05" });
});

test("a required name that is no property is warned of, unless it has an initial value", async (t) => {
  const { printed } = await setUp(t);
  collector({ email: { type: "string" } }, ["Email", "email", "source"], { initialValues: { source: "chat" } });
  assert.equal(printed.length, 1);
  assert.match(printed[0], /never be complete: "Email"/);
});

test("a refused call is not replayed into a form", () => {
  const refused = (functionName) => ({
    type: "client_function",
    status: "done",
    functionName,
    arguments: { a: "x" },
    data: { result: { approved: false, reason: "user_rejected" } },
  });
  const form = collector({ a: { type: "string" } }, ["a"], { submit: "/lead" });
  form.hydrate([refused("update_f"), refused("submit_f")]);
  assert.deepEqual(form.store.get(), { values: {}, submitted: false });
});

test("a ticket's custom field that is a list is filed as JSON text", async (t) => {
  const { client, server } = await setUp(t, { "POST /tickets": { id: 1 } });
  await client.createTicket({ subject: "s", body: "b", customFields: [{ id: "areas", value: ["a", "b"] }] });
  assert.deepEqual(server.requests[0].body.custom_fields, [{ id: "areas", value: '["a","b"]' }]);
});

test("a route's placeholders are filled in its path and its fragment, but not in its query", async (t) => {
  const { client } = await setUp(t);
  for (const [path, opened] of [
    ["/#/orders/:id", "/#/orders/a%2F4"],
    ["/shop?v=1#/orders/:id/edit?next=/:id", "/shop?v=1#/orders/a%2F4/edit?next=/:id"],
    ["/orders/:id#:~:text=total", "/orders/a%2F4#:~:text=total"],
    ["/#/list/:page", undefined],
  ]) {
    client.registerNavigationFunction(() => {}, [{ name: "order", path, description: "" }]);
    const { navigatedTo } = await client.executeClientFunction("navigateToPage", { page: "order", id: "a/4" });
    assert.equal(navigatedTo, opened);
  }
});

test("a client is an EventEmitter, whose emit and removeAllListeners reach its listeners", async (t) => {
  const { client, names } = await setUp(t, {});
  assert.ok(client instanceof sago.EventEmitter);
  client.emit("message:stopped", { conversationId: "c1", messageId: "m1" });
  client.removeAllListeners("message:stopped");
  client.emit("message:stopped", { conversationId: "c1", messageId: "m2" });
  assert.deepEqual(names(), ["message:stopped"]);
});
