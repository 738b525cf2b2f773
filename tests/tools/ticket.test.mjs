// The ticket form, from the call that offers it to the call's completion.
import assert from "node:assert/strict";
import { test } from "node:test";
import { frames } from "../markdown/support.mjs";
import { eventually, hasFocus, mount, openChat, stored } from "../support/browser.mjs";
import { PNG } from "../support/files.mjs";
import { gate, ticketCall } from "../support/mock.mjs";
import { ask, formData, heard, listen, offer, refusal, TICKET_FORM, withForm } from "./support.mjs";

const READY = ticketCall({ ticket: { subject: "Late", body: "It is late." } });
const SIGNED_IN = () => ({
  toolCallForm: { userEmail: "ada@example.com", onSubmitted: hear("sent"), onError: hear("error") },
});

const titles = (page) => page.locator(".ago-ticket-form label").allTextContents();
const faults = (page) => page.locator(".ago-ticket-form__field .ago-ticket-form__error").allTextContents();
const success = (page) => page.locator(".ago-ticket-form__success");

test("a prefilled ticket is filed once, completes its call and is reported to the page", async (t) => {
  const options = () => ({
    toolCallForm: {
      successMessage: "Got it!",
      successUrlLabel: "Track it:",
      onSubmitted: hear("sent"),
      onNewConversation: hear("new"),
    },
  });
  const chat = await openChat(t, options, { init: listen });
  const { page, server, button, input } = chat;
  withForm(server, TICKET_FORM, { file_attachments_enabled: true });
  const ticket = { subject: "Twice", body: "Two\ncharges", priority: "high", tag: "billing" };
  await offer(
    chat,
    ticketCall({ message: "We answer fast.", ticket: { ...ticket, custom_fields: { invoice_no_: "7" } } }),
  );

  await page.getByLabel("Your Email").fill("ada@example.com");
  assert.equal(await page.locator(".ago-ticket-form__message").textContent(), "We answer fast.");
  assert.equal(await page.locator(".ago-ticket-form__note[data-tone=warning]").textContent(), "Slow today");
  assert.equal(await input.isVisible(), false);
  await page.getByLabel("Invoice no.").fill("7a");
  await page.getByLabel("I agree").check();
  await page
    .locator(".ago-ticket-form [type=file]")
    .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: PNG });
  const held = gate();
  server.override(/tickets/, () => held);
  await button("Submit").dblclick();
  await page.locator(".ago-ticket-form").getByRole("progressbar").waitFor();
  assert.ok(await page.getByLabel("Subject").isDisabled());
  held.open();

  await eventually(() => success(page).textContent(), "Got it!Track it:https://desk.test/81");
  assert.equal(await success(page).locator("a").getAttribute("href"), "https://desk.test/81");
  const answers = { area: "billing", f2: "7a", f3: "true", source: "chat" };
  const custom = Object.entries(answers).map(([id, value]) => ({ id, value }));
  const common = { subject: "Twice", typology: "Question", priority: "High", body: "Two\ncharges", tag: "billing" };
  const submission = { toolCallId: "ticket-1", toolName: "ago_ticketing", mode: "form" };
  const values = { ...common, custom_fields: answers, email: "ada@example.com" };
  const filed = { id: "81", url: "https://desk.test/81" };
  await eventually(() => heard(page), [["sent", { ...submission, ticket: filed, values }]]);

  const [{ body }, ...more] = server.sent(/tickets/);
  assert.deepEqual(more, []);
  assert.deepEqual(
    [body.email, body.ticket_form_id, body.conversation_id, JSON.parse(body.custom_fields), body.files[0].name],
    ["ada@example.com", "help", "c1", custom, "a.png"],
  );
  const [{ created_at, ...data }] = formData(server);
  assert.ok(Date.parse(created_at));
  assert.deepEqual(data, { success: true, ticket_id: "81", ticket_url: filed.url, ...common, custom_fields: custom });

  await button("New conversation").click();
  await input.waitFor();
  assert.equal((await heard(page)).at(-1)[0], "new");
});

test("fields appear in turn, all are checked, and an abandoned branch is not sent", async (t) => {
  const chat = await openChat(t);
  const { page, server, button } = chat;
  withForm(server, TICKET_FORM);
  await offer(chat, ticketCall());
  await eventually(() => titles(page), ["Your Email", "Subject", "Detailed context"]);
  await page.getByLabel("Subject").fill("Hi");
  await eventually(() => titles(page), ["Your Email", "Subject", "Typology", "Priority", "Area", "Detailed context"]);
  assert.equal(await page.getByLabel("Area").locator("option").first().textContent(), "----");
  assert.deepEqual(await faults(page), []);
  await page.getByLabel("Subject").clear();
  await page.getByLabel("Area").selectOption("other");
  await page.getByLabel("I agree").waitFor();
  await page.getByLabel("Area").selectOption("");
  await page.getByLabel("Subject").fill("Hello");

  await page.getByLabel("Your Email").fill("ada@example.c");
  await button("Submit").click();
  const terms = "I agree to the terms is required";
  const missing = ["Area is required", terms, "Detailed context is required"];
  await eventually(() => faults(page), ["This is not a valid email address", ...missing]);
  await eventually(() => hasFocus(page.getByLabel("Your Email")));
  assert.equal(await page.getByRole("alert").textContent(), "Validation errorPlease check the marked fields.");

  await page.keyboard.press("End");
  await page.keyboard.type("om");
  await page.getByLabel("Area").selectOption("billing");
  await page.getByLabel("Invoice no.").fill("7");
  await page.getByLabel("Area").selectOption("other");
  await page.getByLabel("I agree").check();
  await page.getByLabel("I agree").uncheck();
  await page.getByLabel("Detailed context").fill("x".repeat(65_536));
  await eventually(() => faults(page), [terms, "This text is too long", "Maximum characters: 65536 / 65535"]);
  await page.getByLabel("Detailed context").fill("x".repeat(60_001));
  await page.getByText("60001 / 65535").waitFor();
  await page.getByLabel("I agree").check();
  await page.getByRole("alert").waitFor({ state: "detached" });

  await page.getByLabel("Subject").press("Enter");
  await success(page).waitFor();
  const sent = JSON.parse(server.sent(/tickets/)[0].body.custom_fields).map(({ id }) => id);
  assert.deepEqual(sent, ["area", "f3", "source"]);
});

test("each failure is named and keeps the input, and the next attempt is the same ticket", async (t) => {
  const chat = await openChat(t, SIGNED_IN, { init: listen });
  const { page, server, button } = chat;
  await offer(chat, READY);
  const failures = [
    [refusal(413, "Too big."), "File too largeToo big."],
    [refusal(403, "No."), "Permission deniedNo."],
    [refusal(422, "Bad area."), "Validation errorBad area."],
    [{ status: 502, body: "<h1>Proxy</h1>" }, "Failed to submit ticketThe server answered with an error (HTTP 502)."],
    ["drop", "Failed to submit ticketThe server could not be reached. Check your connection and try again."],
  ];
  await button("Submit").focus();
  for (const [answer, text] of failures) {
    server.override(/tickets/, answer);
    await page.keyboard.press("Enter");
    await eventually(() => page.getByRole("alert").allTextContents(), [text]);
    await eventually(() => hasFocus(button("Submit")));
  }
  assert.equal((await heard(page)).filter(([name]) => name === "error").length, failures.length);
  await page.keyboard.press("Enter");
  await success(page).waitFor();
  const sent = server.sent(/tickets/).map(({ body }) => [body.idempotency_key, body.subject, body.email].join());
  assert.deepEqual([...new Set(sent)], ["c1/ticket-1,Late,ada@example.com"]);
});

test("a failed completion is repeated, even after a reload, and the ticket never is", async (t) => {
  const chat = await openChat(t, SIGNED_IN, { init: listen });
  const { page, server, button } = chat;
  await offer(chat, READY);
  server.override(/submit/, refusal(503, "Busy."), 3);
  await button("Submit").click();
  await eventually(async () => (await heard(page)).map(([name]) => name), ["error", "sent"]);
  assert.ok(await success(page).isVisible());

  await page.reload();
  await mount(page);
  await success(page).waitFor();
  await eventually(() => formData(server).length, 4);
  assert.deepEqual(formData(server)[3], formData(server)[0]);
  await eventually(() => page.evaluate(() => JSON.stringify(sessionStorage).includes("It is late")), false);
  assert.equal(server.sent(/tickets/).length, 1);
});

const isStored = async (page, text) => (await stored(page)).includes(text);

test("a half-filled form follows the visitor to the next page, even if the form has changed", async (t) => {
  const chat = await openChat(t, { persistConversation: true });
  const { page, server, button } = chat;
  withForm(server, TICKET_FORM);
  await offer(chat, READY);
  await page.getByLabel("Your Email").fill("ada@example.com");
  await page.getByLabel("Area").selectOption("billing");
  await page.getByLabel("Invoice no.").fill("7a");
  await page.getByLabel("I agree").check();
  await page.getByLabel("Detailed context").fill("Order 4411\nis late. ");
  await page.getByLabel("Subject").clear();

  // Later releases must read this shape.
  const custom = { "custom:area": "billing", "custom:f2": "7a", "custom:f3": "true" };
  assert.deepEqual(await page.evaluate(() => JSON.parse(Object.values(sessionStorage)[0]).ticket), {
    call: "c1/ticket-1",
    entered: { email: "ada@example.com", subject: "", body: "Order 4411\nis late. ", ...custom },
  });

  const added = { id: "subject", title: "Product", position: 0 };
  withForm(server, { ...TICKET_FORM, fields: [added, ...TICKET_FORM.fields] });
  await page.reload();
  await mount(page, { persistConversation: true });
  assert.equal(await page.getByLabel("Detailed context").inputValue(), "Order 4411\nis late. ");
  assert.equal(await page.getByLabel("Subject").inputValue(), "");
  assert.ok(await page.getByLabel("I agree").isChecked());
  await page.getByLabel("Subject").fill("Still late");
  await button("Submit").click();
  await success(page).waitFor();
  const [{ body }] = server.sent(/tickets/);
  assert.deepEqual(
    [body.email, body.subject, JSON.parse(body.custom_fields).map(({ id, value }) => `${id}=${value}`)],
    ["ada@example.com", "Still late", ["area=billing", "f2=7a", "f3=true", "source=chat"]],
  );
  await eventually(() => isStored(page, "4411"), false);
});

for (const [what, leave] of [
  ["a new chat", () => widget.newConversation()],
  ["a sign-out", () => widget.client.updateConfig({ userEmail: "" })],
]) {
  test(`${what} takes a half-filled form out of storage`, async (t) => {
    const chat = await openChat(t, { config: { userEmail: "ada@example.com" } });
    await offer(chat, READY);
    await chat.page.getByLabel("Subject").fill("A secret");
    assert.ok(await isStored(chat.page, "A secret"));
    await chat.page.evaluate(leave);
    assert.equal(await isStored(chat.page, "A secret"), false);
  });
}

test("input, files and focus survive streaming, and a visit to another screen", async (t) => {
  const init = () => addEventListener("keydown", (event) => event.key === "s" && event.preventDefault());
  const chat = await openChat(t, { placement: "bubble", defaultOpen: true, allowFiles: true }, { init });
  const { page, button } = chat;
  const turn = (await ask(chat)).call(ticketCall());
  const subject = page.getByLabel("Subject");
  await page
    .locator(".ago-ticket-form [type=file]")
    .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: PNG });
  await subject.focus();
  for (const [index, letter] of [..."sizes s/m"].entries()) {
    await page.keyboard.type(letter);
    turn.write(`${index} `).cite({ title: `Page ${index}` });
    turn.call({ id: `step-${index}`, type: "status_message" }).call(ticketCall({ message: `Note ${index}` }));
    await page.getByText(`Note ${index}`).waitFor();
  }
  turn.end("The end", { follow_up_replies: ["More"] });
  await button("More").waitFor();
  assert.ok(await hasFocus(subject));

  await page.evaluate(() => widget.showScreen("home"));
  await subject.waitFor({ state: "detached" });
  await page.evaluate(() => widget.showScreen("chat"));
  assert.equal(await subject.inputValue(), "sizes s/m");
  await button("Remove a.png").waitFor();
});

test("a form that cannot be sent leaves the composer, and one that can be may be put off", async (t) => {
  const chat = await openChat(t);
  const { page, server, button, input } = chat;
  await offer(chat, ticketCall({ id: "denied", allowed_to_create_ticket: false }));
  await page.locator(".ago-ticket-form__denied").waitFor();

  server.override(/config/, refusal(500, "Not now."));
  await offer(chat, ticketCall({ id: "first" }));
  await page.getByText("A newer contact form is below.").waitFor();
  await page.getByRole("alert").getByText("Not now.").waitFor();
  assert.ok(await input.isVisible());
  await button("Try again").click();
  await page.getByLabel("Subject").fill("Kept");
  await button("Not now").click();
  await button("Open the contact form").click();
  await eventually(() => hasFocus(page.getByLabel("Your Email")));
  assert.equal(await page.getByLabel("Subject").inputValue(), "Kept");

  const turn = server.nextTurn();
  await page.evaluate(() => void widget.sendMessage("Again"));
  (await turn).call(ticketCall({ id: "second", ticket: { subject: "Newer" } })).end();
  await eventually(() => page.getByLabel("Subject").evaluateAll((all) => all.map((it) => it.value)), ["Newer"]);
  assert.equal(await input.isVisible(), false);
  assert.equal(server.sent(/config/).length, 2);

  server.config = { permissions: [] };
  await button("New conversation").click();
  await offer(chat, ticketCall());
  await page.getByText("No ticket form found").waitFor();
  assert.ok(await input.isVisible());
});

test("the call picks its form, flags hide built-in fields, and identity is read when it opens", async (t) => {
  const chat = await openChat(t);
  const { page, server, button } = chat;
  const flags = { show_subject: false, show_body: false, show_priority: false, show_typology: false };
  server.config.permissions.push({ ticket_form: { id: "short", ...flags, fields: [{ id: "why", title: "Why" }] } });
  server.override(/tickets/, { body: { id: 5, url: "javascript:alert(1)" } });
  await page.evaluate(() => widget.client.updateConfig({ userEmail: "ada@example.com" }));
  await offer(chat, ticketCall({ ticket_form_id: "short" }));
  await eventually(() => titles(page), ["Why"]);
  assert.equal(await button("Select file").count(), 0);
  await button("Submit").click();
  await success(page).getByText("javascript:alert(1)").waitFor();
  assert.equal(await success(page).locator("a").count(), 0);
});

test("in a form of 200 fields, a key touches no other field", async (t) => {
  const chat = await openChat(t);
  const { page, server, button } = chat;
  const fields = Array.from({ length: 200 }, (_, id) => ({ id, title: `Field ${id}.`, required: true }));
  withForm(server, { id: "long", fields });
  await offer(chat, READY);
  await button("Submit").click();
  await eventually(async () => (await faults(page)).length, 201);
  await page.getByLabel("Field 100.").focus();
  await page.locator(".ago-ticket-form").evaluate((form) => {
    window.TOUCHED = new Set();
    const note = ({ target }) =>
      TOUCHED.add(
        (target.closest ? target : target.parentElement).closest(".ago-ticket-form__field")?.firstChild.textContent,
      );
    const all = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver((changes) => changes.forEach(note)).observe(form, all);
  });
  await page.keyboard.type("hello");
  await eventually(async () => (await faults(page)).length, 200);
  assert.deepEqual(await page.evaluate(() => [...TOUCHED]), ["Field 100."]);
});

test("a form stands under the words that introduce it, and a tall one shows its start and is not covered", async (t) => {
  const chat = await openChat(t, { height: 420 });
  const { page } = chat;
  (await ask(chat)).call(ticketCall()).end("Fill this in.");
  await page.getByLabel("Your Email").waitFor();
  const list = page.locator(".ago-chat-widget__messages");
  await eventually(async () => {
    const inOrder = [
      list,
      page.getByText("Fill this in."),
      page.getByLabel("Your Email"),
      page.locator(".ago-chat-blocked"),
    ];
    const tops = await Promise.all(inOrder.map(async (part) => (await part.boundingBox()).y));
    return tops.every((top, index) => index === 0 || top > tops[index - 1]);
  });

  const jump = chat.button("Jump to latest message");
  await jump.waitFor();
  await page.getByLabel("Your Email").focus();
  await jump.waitFor({ state: "hidden" });
  await list.focus();
  await jump.waitFor();
});

test("the field in use stays where it is when more appear below it", async (t) => {
  const chat = await openChat(t, { height: 700 });
  const { page, server } = chat;
  withForm(server, TICKET_FORM);
  await offer(chat, ticketCall());
  const subject = page.getByLabel("Subject");
  await subject.focus();
  await frames(page);
  const { y } = await subject.boundingBox();
  await page.keyboard.type("H");
  await page.getByLabel("Priority").waitFor();
  await frames(page);
  assert.equal((await subject.boundingBox()).y, y);
});

test("signing out while a ticket is on its way sends and stores nothing more", async (t) => {
  const chat = await openChat(t, { config: { userEmail: "ada@example.com" } });
  const { page, server, button, say, shows } = chat;
  await offer(chat, READY);
  server.override(/submit/, refusal(503, "Busy."), Infinity);
  await page.clock.install();
  await button("Submit").focus();
  await page.clock.pauseAt(Date.now() + 600_000);
  await page.keyboard.press("Enter");
  await eventually(() => formData(server).length, 1);
  await page.evaluate(() => widget.client.updateConfig({ userEmail: null }));
  await page.clock.resume();
  await say("Hi");
  await page.clock.fastForward(5000);
  await shows(["Hi", "Echo: Hi"]);
  assert.equal(formData(server).length, 1);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage])), /It is late/);
});

test("a ticket that needed a fresh token completes its call", async (t) => {
  const chat = await openChat(t, () => ({ config: { userJwt: "old", getUserJwt: () => "new" } }));
  await offer(chat, READY);
  chat.server.override(/tickets/, refusal(401, "Expired."));
  await chat.button("Submit").click();
  await success(chat.page).waitFor();
  await eventually(() => formData(chat.server).length, 1);
});
