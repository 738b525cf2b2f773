// A form collector whose submit fails.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openChat } from "../support/browser.mjs";
import { gate } from "../support/mock.mjs";
import { ask, refusal } from "./support.mjs";

const FORM = {
  name: "demo",
  description: "A demo",
  schema: { properties: { seats: { type: "number" } }, required: ["seats"] },
  submit: { via: "backend" },
};

const getNotices = (page) => page.locator(".ago-form-notice, .ago-form-error, .ago-form-pending").allTextContents();

test("a failed submit shows an error, and Retry sends the same values under the same key", async (t) => {
  const chat = await openChat(t, { forms: [FORM] });
  const { page, server, button, say, shows } = chat;
  server.override(/forms\/submit/, refusal(502, "Not forwarded."), 2);
  const turn = await ask(chat);
  server.reply = (turn) => turn.end("Ok");
  const call = { id: "k", type: "client_function", status: "waiting_input", function_name: "update_demo" };
  turn.call({ ...call, arguments: { seats: 3 } }).pause("k");
  await eventually(() => page.getByRole("alert").allTextContents(), ["The form could not be sent.Retry"]);
  await shows(["Please help", "Ok"]);
  await say("And now?");
  await shows(["Please help", "Ok", "And now?", "Ok"]);

  await button("Retry").click();
  await eventually(() => server.sent(/forms\/submit/).length, 2);
  await eventually(() => getNotices(page), ["The form could not be sent.Retry"]);
  const response = gate();
  server.override(/forms\/submit/, () => response.then(() => ({ body: { result: "Booked." } })));
  await button("Retry").click();
  await eventually(() => getNotices(page), ["Sending the form..."]);
  response.open();
  await eventually(() => getNotices(page), ["Booked."]);
  const bodies = server.sent(/forms\/submit/).map(({ body }) => body);
  assert.deepEqual(bodies[0].values, { seats: 3 });
  assert.deepEqual(bodies, Array(3).fill(bodies[0]));
});

test("a collector that the page installed offers Retry for as long as it is complete", async (t) => {
  const { page, server, button } = await openChat(t);
  server.override(/forms\/submit/, "drop");
  await page.evaluate(async (options) => {
    window.form = (await Sago.load()).createFormCollector(options);
    form.install(widget.client);
    form.setValues({ seats: 2 });
  }, FORM);
  await button("Retry").waitFor();
  await page.evaluate(() => form.reset());
  await button("Retry").click();
  await eventually(() => getNotices(page), ["The form could not be sent."]);
  assert.equal(server.sent(/forms\/submit/).length, 1);
});
