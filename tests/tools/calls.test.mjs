// Tool calls other than the ticket form.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, hasFocus, mount, openChat, PLAIN_PAGE, styleOf } from "../support/browser.mjs";
import { gate } from "../support/mock.mjs";
import { ASK, ask, BOOKING, formData, offer, pauseOn, refusal } from "./support.mjs";

const lines = (page) => page.locator(".ago-toolcall-status:visible").allTextContents();

test("lines stand where their mode says, update in place, and stop spinning with the answer", async (t) => {
  const chat = await openChat(t);
  const { page } = chat;
  const progress = { id: "p", type: "progress_indicator", display_mode: "display", tool_display_name: "Import" };
  const turn = (await ask(chat))
    .call({ id: "s", type: "status_message", status: "running", tool_name: "find_order" })
    .call({ ...progress, message: "10%" })
    .call({ id: "m", type: "mcp_ui_resource", display_mode: "both", message: "Map", data: { html: "<b>x</b>" } })
    .call({ id: "u", type: "hologram", display_mode: "display" })
    .call({ id: "r", type: "reasoning", message: "**Hm.**" });
  const unknown = "A step that cannot be shown here (hologram)";
  await eventually(() => lines(page), ["Import10%", "Map", unknown]);
  const summaries = () => page.locator("summary").allTextContents();
  await eventually(summaries, ["Find order2", "Reasoning"]);
  assert.equal(await page.getByText("**Hm.**").isVisible(), false);
  await page.locator("summary").last().press("Enter");
  await page.locator("summary").first().press("Enter");

  turn.call({ ...progress, message: "90%" }).call({ id: "s", type: "status_message", status: "error", message: "No" });
  turn.call({ id: "r", type: "reasoning", message: "**Hm.** Yes." });
  await page.getByText("**Hm.** Yes.").waitFor();
  await eventually(() => lines(page), ["NoFailed", "Map", "Import90%", "Map", unknown]);
  assert.deepEqual(await summaries(), ["Steps2", "Reasoning"]);
  assert.equal(await page.locator("[data-state=running]").count(), 1);
  turn.end("Done");
  await page.locator("[data-state=running]").waitFor({ state: "detached" });
});

test("a confirmation is answered once, survives a failure and a reload, and resumes the turn", async (t) => {
  const chat = await openChat(t);
  const { page, server, button, shows, input } = chat;
  await pauseOn(chat, { ...ASK, display_mode: "collapsible" }, "Sure?");
  server.override(/confirm/, refusal(500, "Try later."));
  await button("Confirm").press("Enter");
  await page.getByRole("alert").getByText("Try later.").waitFor();
  assert.ok(await hasFocus(button("Confirm")));

  await page.reload();
  await mount(page);
  await page.getByText("To the card ending in 42").waitFor();
  const held = gate();
  server.override(/confirm/, () => held);
  await button("Confirm").press("Enter");
  await button("Reject").press("Enter");
  held.open();
  await shows(["Please help", "Sure? Done."]);
  await eventually(() => lines(page), ["Cancel order 4411?Confirmed"]);
  assert.ok(await hasFocus(input));
  assert.deepEqual([server.sent(/confirm/).length, server.sent(/reject/).length], [2, 0]);

  await pauseOn(chat, { ...ASK, id: "ask-2", message: null });
  await page.getByText("Do you want to go ahead?").waitFor();
  await button("Reject").click();
  await eventually(async () => (await lines(page))[1], "Rejected");
});

test("typing or stopping instead of answering closes the question", async (t) => {
  const chat = await openChat(t);
  const { page, say, button } = chat;
  await pauseOn(chat, ASK);
  await button("Confirm").waitFor();
  await say("Never mind");
  await page.getByText("Done.").waitFor();
  await pauseOn(chat, BOOKING);
  await button("Submit").waitFor();
  await button("Stop generating").click();
  const lapsed = ["Cancel order 4411?", "Book a table"].map((text) => `${text}No longer needs an answer`);
  await eventually(() => lines(page), lapsed);
});

test("a form from a schema checks its answers and sends them in their types", async (t) => {
  const chat = await openChat(t);
  const { page, server, button, shows } = chat;
  const more = { at: { type: "string", format: "date-time" }, tip: { type: "number" }, extra: { type: "object" } };
  const properties = { ...BOOKING.form_schema.properties, ...more };
  await pauseOn(chat, { ...BOOKING, form_schema: { ...BOOKING.form_schema, properties } });
  const faults = () => page.locator(".ago-ticket-form__field .ago-ticket-form__error").allTextContents();
  await page.getByLabel("Guests").fill("2.5");
  await page.getByLabel("Tip").pressSequentially("1e");
  await page.getByLabel("Extra").fill("{");
  await button("Submit").click();
  await eventually(faults, ["Name is required", "Enter a whole number", "Enter a number", "This is not valid JSON"]);
  await eventually(() => hasFocus(page.getByLabel("Name")));

  await page.keyboard.type("Ada");
  await page.getByLabel("Guests").fill("4");
  await page.getByLabel("No gluten").check();
  await page.getByLabel("Birthdays").fill("Bo\n\n Cy ");
  await page.getByLabel("At", { exact: true }).fill("2027-03-01T19:30");
  await page.getByLabel("Tip").fill("");
  await page.getByLabel("Extra").fill('{"a": 1}');
  server.override(/submit/, { body: { status: "error", error: "We are full." } });
  await button("Submit").click();
  await page.getByRole("alert").getByText("We are full.").waitFor();
  await button("Submit").click();
  await shows(["Please help", "Done."]);
  await eventually(() => lines(page), ["Book a tableForm submitted."]);
  const at = new Date("2027-03-01T19:30").toISOString();
  const lists = { diet: ["No gluten"], birthdays: ["Bo", "Cy"] };
  const data = { name: "Ada", guests: 4, seating: "Terrace", ...lists, highChair: false, at, extra: { a: 1 } };
  assert.deepEqual(formData(server), [data, data]);
});

test("two forms of one answer can both be sent, and one with no schema too", async (t) => {
  const chat = await openChat(t);
  const { server, button, shows } = chat;
  const turn = await ask(chat);
  server.reply = (turn) => turn.end("Both");
  for (const id of ["a", "b"]) turn.call({ id, type: "form", status: "waiting_input" });
  turn.pause("a", "b");
  await eventually(() => button("Submit").count(), 2);
  await button("Submit").first().click();
  await eventually(() => button("Submit").count(), 1);
  await button("Submit").click();
  await shows(["Please help", "Both"]);
  assert.deepEqual(formData(server), [{}, {}]);
});

test("a held function runs only once it is approved", async (t) => {
  const chat = await openChat(t);
  const { page, server, button, shows } = chat;
  await page.evaluate(() => {
    window.RAN = [];
    const handler = ({ id }) => RAN.push(id);
    widget.client.registerFunction({ name: "remove", description: "", requiresApproval: true, handler });
  });
  const turn = await ask(chat);
  server.reply = (turn) => turn.end("Done");
  for (const id of ["a", "b"]) {
    turn.call({ id, type: "client_function", status: "waiting_input", function_name: "remove", arguments: { id } });
  }
  turn.pause("a", "b");
  const cards = () => page.locator(".ago-approval .ago-toolcall-card__arguments").allTextContents();
  await eventually(cards, ["Ida", "Idb"]);
  await button("Approve").first().click();
  await eventually(cards, ["Idb"]);
  await button("Approve").dispatchEvent("click", { detail: 2 });
  await button("Reject").press("Enter");
  await shows(["Please help", "Done"]);
  assert.deepEqual(await page.evaluate(() => RAN), ["a"]);
  assert.deepEqual(
    formData(server).map(({ result }) => result),
    [1, { approved: false, reason: "user_rejected" }],
  );
});

test("renderToolCall draws a tool's calls with the page's own elements and styles", async (t) => {
  const options = () => ({
    renderToolCall: {
      cancel_order(call, { confirm }) {
        const button = Object.assign(document.createElement("button"), { className: "mine", onclick: confirm });
        button.textContent = `${call.arguments.order_id} ${call.status}`;
        return button;
      },
      declined: () => null,
      broken: () => "<b>markup</b>",
    },
  });
  const html = PLAIN_PAGE.replace("<main>", "<style>.mine{color:rgb(1,2,3)}</style><main>");
  const chat = await openChat(t, options, { html, allow: [/renderToolCall\.broken\(\)` must be an element/] });
  const { page, button, shows } = chat;
  await pauseOn(chat, ASK);
  assert.equal(await styleOf(button("4411 waiting_input"), "color"), "rgb(1, 2, 3)");
  await button("4411 waiting_input").click();
  await shows(["Please help", "Done."]);
  await eventually(() => page.locator(".mine").allTextContents(), ["4411 completed"]);

  await offer(chat, ...["declined", "broken"].map((id) => ({ id, type: "status_message", tool_name: id })));
  await eventually(() => lines(page), ["Declined", "Broken"]);
  await page.evaluate(() => widget.newConversation());
  await page.locator(".mine").waitFor({ state: "detached" });
});

test("a call that the page answers through the client closes its card", async (t) => {
  const chat = await openChat(t);
  const { page, button, answers } = chat;
  for (const [call, method, verdict] of [
    [{ ...ASK, id: "yes" }, "confirmToolCall", "Confirmed"],
    [{ ...ASK, id: "no" }, "rejectToolCall", "Rejected"],
    [BOOKING, "submitToolCallForm", "Form submitted."],
  ]) {
    await pauseOn(chat, call);
    await page.locator(".ago-toolcall-card").waitFor();
    await page.evaluate(([method, id]) => widget.client[method](id, {}), [method, call.id]);
    await answers.last().getByText(verdict).waitFor();
    await button("Send").waitFor();
    assert.equal(await page.locator(".ago-toolcall-card").count(), 0);
  }
});

test("the page's own reply moves neither the visitor's focus nor their place", async (t) => {
  const chat = await openChat(t);
  const { page, button, answers } = chat;
  await pauseOn(chat, ASK, "A line\n\n".repeat(60));
  await button("Confirm").waitFor();
  const log = page.getByRole("log");
  await log.press("Home");
  await eventually(() => log.evaluate((list) => list.scrollTop), 0);
  await button("Jump to latest message").waitFor();
  await page.evaluate((id) => widget.client.confirmToolCall(id), ASK.id);
  await answers.getByText("Done.").waitFor();
  assert.ok(await hasFocus(log));
  assert.ok(await button("Jump to latest message").isVisible());
});
