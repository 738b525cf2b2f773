// A form sends only answers that the visitor saw, and that its schema allows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openChat } from "../support/browser.mjs";
import { ticketCall } from "../support/mock.mjs";
import { BOOKING, formData, offer, pauseOn, withForm } from "./support.mjs";

const OPTIONS = { toolCallForm: { userEmail: "ada@example.com" } };
const NO_CHOICES = { id: "help", show_priority: false, show_typology: false };

test("a blank optional field does not hide the fields after it", async (t) => {
  const chat = await openChat(t, OPTIONS);
  const fields = [
    { id: "area", title: "Area", required: true, options: [{ value: "billing" }] },
    { id: "order", title: "Order" },
    { id: "call", title: "Call me", type: "checkbox" },
    { id: "plan", title: "Plan", options: [{ value: "free", default: true }] },
  ];
  withForm(chat.server, { ...NO_CHOICES, fields });
  await offer(chat, ticketCall({ ticket: { subject: "Late" } }));
  await chat.page.getByLabel("Area").selectOption("billing");
  const expected = ["Subject", "Area", "Order", "Call me", "Plan", "Detailed context"];
  await eventually(() => chat.page.locator(".ago-ticket-form label").allTextContents(), expected);
});

for (const [hidden, expected] of [
  ["subject", { subject: "", body: "My card is 4242" }],
  ["body", { subject: "My card", body: "" }],
]) {
  test(`a hidden ${hidden} does not take the agent's prefill`, async (t) => {
    const chat = await openChat(t, OPTIONS);
    withForm(chat.server, { ...NO_CHOICES, [`show_${hidden}`]: false });
    await offer(chat, ticketCall({ ticket: { subject: "My card", body: "My card is 4242" } }));
    await chat.button("Submit").click();
    await eventually(
      () => chat.server.sent(/tickets/).map(({ body: { subject, body } }) => ({ subject, body })),
      [expected],
    );
  });
}

test("getConfig gives an option the messageType info by default", async (t) => {
  const { page, server } = await openChat(t);
  const options = [{ id: "a" }, { id: "b", message_type: null }, { id: "c", message_type: "danger" }];
  withForm(server, { id: "help", fields: [{ id: "area", options }] });
  const { permissions } = await page.evaluate(() => widget.client.getConfig());
  const types = permissions[0].ticketForm.fields[0].options.map(({ messageType }) => messageType);
  assert.deepEqual(types, ["info", "info", "danger"]);
});

test("a schema form checks pattern, multipleOf and JSON text before it is sent", async (t) => {
  const chat = await openChat(t);
  const { page, server, button } = chat;
  const properties = {
    zip: { type: "string", pattern: "^\\d{3}\\-\\d{2}$" },
    name: { type: "string", pattern: "^\\p{L}+$" },
    // A pattern in another dialect cannot be checked here, and must not block the form.
    code: { type: "string", pattern: "(?P<code>x)", default: "y" },
    boxes: { type: "integer", multipleOf: 6 },
    extras: { type: "object", additionalProperties: { type: "number" } },
  };
  await pauseOn(chat, { ...BOOKING, form_schema: { type: "object", properties } });
  const fillFields = async (values) => {
    for (const [label, value] of Object.entries(values)) await page.getByLabel(label).fill(value);
  };
  const getErrors = () => page.locator(".ago-ticket-form__field .ago-ticket-form__error").allTextContents();
  await fillFields({ Zip: "12345", Name: "Zoë", Boxes: "7", Extras: '{"a": "b"}' });
  await button("Submit").click();
  await eventually(getErrors, ["This is not in the required format", ...Array(2).fill("This value is not allowed")]);
  assert.deepEqual(formData(server), []);

  await fillFields({ Zip: "123-45", Boxes: "12", Extras: '{"a": 1}' });
  await eventually(getErrors, []);
  await button("Submit").click();
  await eventually(() => formData(server), [{ zip: "123-45", name: "Zoë", code: "y", boxes: 12, extras: { a: 1 } }]);
});
