// An embedded ticket form counts as sent only on a success signal.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, mount, openChat } from "../support/browser.mjs";
import { embedCall, formData, heard, listen, offer } from "./support.mjs";

const OPTIONS = () => ({ toolCallForm: { onSubmitted: hear("sent") } });

const createForm = (attributes = "", buttonAttributes = "") =>
  `<form method="post" action="/api/third-party" enctype="multipart/form-data" ${attributes}>
<label>Note <input name="note"></label><label><input type="checkbox" name="urgent"> Urgent</label>
<button ${buttonAttributes}>Send it</button></form>`;

async function assertNotDelivered({ page, server }) {
  assert.equal(await page.locator(".ago-ticket-form__success").count(), 0);
  assert.deepEqual([formData(server), await heard(page)], [[], []]);
}

test("a cancelled submit is not a success", async (t) => {
  const chat = await openChat(t, OPTIONS, { init: listen });
  const { page, server } = chat;
  await page.clock.install();
  await offer(chat, embedCall(createForm('onsubmit="return false"')));
  await page.frameLocator("iframe").getByLabel("Note").press("Enter");
  await eventually(async () => {
    await page.clock.fastForward(31_000);
    return page.getByText("We could not confirm").isVisible();
  });
  await assertNotDelivered(chat);
  assert.deepEqual(server.sent(/third-party/), []);
});

for (const [method, html] of [
  ["its button", createForm()],
  ["a button with a formtarget", createForm("", 'formtarget="_self"')],
  ["submit()", createForm('onsubmit="setTimeout(() => this.submit()); return false"')],
]) {
  test(`a form sent by ${method} shows the receiver's response, and can be sent again`, async (t) => {
    const chat = await openChat(t, OPTIONS, { init: listen });
    const { page, server, button, input } = chat;
    server.override(/third-party/, { status: 500, body: "<h1>Database is down</h1>", type: "text/html" });
    server.override(/third-party/, { body: "<h1>Thanks</h1>", type: "text/html" });
    await offer(chat, embedCall(html));
    const form = page.frameLocator("iframe");
    const response = form.frameLocator("iframe");
    await form.getByLabel("Note").fill("Order 4411");
    await form.getByLabel("Urgent").check();
    await form.getByRole("button").press("Enter");
    await input.waitFor();
    await response.getByText("Database is down").waitFor();
    assert.equal(await form.getByLabel("Note").isVisible(), false);
    await assertNotDelivered(chat);

    await button("Try again").click();
    await form.getByRole("button").press("Enter");
    await response.getByText("Thanks").waitFor();
    await input.waitFor();
    const received = server.sent(/third-party/).map(({ body }) => [body.note, body.urgent]);
    assert.deepEqual(received, Array(2).fill(["Order 4411", "on"]));
    await assertNotDelivered(chat);
  });
}

test("after a response and a reload, the form is collapsed and the composer stays", async (t) => {
  const chat = await openChat(t);
  const { page, server, button, input } = chat;
  server.override(/third-party/, { body: "Thanks", type: "text/html" });
  await offer(chat, embedCall(createForm()));
  await page.frameLocator("iframe").getByLabel("Note").press("Enter");
  await button("Try again").waitFor();
  await page.reload();
  await mount(page);
  await button("Open the contact form").waitFor();
  assert.ok(await input.isVisible());
});
