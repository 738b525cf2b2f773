// A third party's contact form in the sandboxed frame. The forms here are stand-ins, not HubSpot's own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, mount, openChat, openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";
import { embedCall, formData, heard, listen, offer, PLAIN_FORM } from "./support.mjs";

const OPTIONS = () => ({ toolCallForm: { userEmail: "ada@example.com", onSubmitted: hear("sent") } });
const SIGNAL = JSON.stringify({ type: "sago:submitted" });
const ticket = { subject: "Late" };
const success = (page) => page.locator(".ago-ticket-form__success");

/** A form that a script draws later, and that runs `onSubmit` in place of a request. */
function scriptedForm(server, onSubmit) {
  const body = `window.hbspt = { forms: { create(options) { setTimeout(() => {
    document.body.insertAdjacentHTML("beforeend", '<form class="hs-form"><input aria-label="Subject" name="0-5/subject"><input aria-label="Note" name="0-1/note"><button>Send it</button></form>');
    document.forms[0].onsubmit = (event) => { event.preventDefault(); ${onSubmit} };
  }) } } }`;
  server.override(/forms\.js/, { body, type: "text/javascript" }, 2);
  return `<script src="/forms.js"></script><script>hbspt.forms.create({})</script>`;
}

test("a plain form is prefilled, and its receiver's success signal completes the call", async (t) => {
  const chat = await openChat(t, OPTIONS, { init: listen });
  const { page, server, input } = chat;
  const probe = `<script>try { parent.document.title = "reached" } catch { document.title = origin }</script>`;
  server.override(/third-party/, { body: `<script>parent.postMessage(${SIGNAL}, "*")</script>`, type: "text/html" });
  server.override(/submit/, { body: { result: { ticket: { ticket_id: 9, ticket_url: "https://desk.test/9" } } } });
  await offer(chat, embedCall(PLAIN_FORM + probe, { ticket, embed_description: "Write to us." }));
  const frame = page.frameLocator(".ago-embed-form iframe");
  await eventually(() => frame.getByLabel("Subject").inputValue(), "Late");
  assert.equal(await page.locator("iframe").getAttribute("sandbox"), "allow-scripts allow-forms");
  assert.deepEqual([await page.title(), await page.frames()[1].title()], ["Host", "null"]);
  assert.ok(await page.getByText("Write to us.").isVisible());
  assert.equal(await input.isVisible(), false);

  await frame.getByRole("button").press("Enter");
  await eventually(
    () => success(page).textContent(),
    "Your request was sent.You can follow it here:https://desk.test/9",
  );
  await eventually(() => server.sent(/third-party/).map(({ body }) => body.email), ["ada@example.com"]);
  const values = { email: "ada@example.com", subject: "Late" };
  assert.deepEqual(formData(server), [{ success: true, source: "embed", thread_id: "c1", captured_form_data: values }]);
  const submission = { toolCallId: "ticket-1", toolName: "ago_ticketing", mode: "embed", values };
  await eventually(() => heard(page), [["sent", { ...submission, ticket: { id: "9", url: "https://desk.test/9" } }]]);
  assert.equal(await page.locator("iframe").isVisible(), false);
  assert.match(await page.locator(".ago-chat-blocked").textContent(), /has a ticket/);
});

test("a scripted form counts as sent on each of its success signals", async (t) => {
  const chat = await openChat(t);
  const { page, server, button } = chat;
  const signals = [
    `postMessage(${SIGNAL}, "*")`,
    "options.onFormSubmitted(event.target, {})",
    `postMessage({ type: "hsFormCallback", eventName: "onFormSubmitted" }, "*")`,
    `dispatchEvent(new Event("hs-form-event:on-submission:success"))`,
  ];
  for (const [index, signal] of signals.entries()) {
    const html = scriptedForm(server, signal).replace("forms.js", `${index}/forms.js`);
    await offer(chat, embedCall(html, { ticket }));
    const frame = page.frameLocator("iframe");
    await frame.getByLabel("Note").fill(`Signal ${index}`);
    await frame.getByRole("button").press("Enter");
    await success(page).waitFor();
    await eventually(() => formData(server)[index]?.captured_form_data, { subject: "Late", note: `Signal ${index}` });
    await button("New conversation").click();
  }
});

test("with no signal from the form itself, the visitor may try again with what they typed", async (t) => {
  const chat = await openChat(t);
  const { page, server, button } = chat;
  await page.clock.install();
  await offer(chat, embedCall(scriptedForm(server, "")));
  const frame = page.frameLocator("iframe");
  await frame.getByLabel("Note").fill("Kept");
  await frame.getByRole("button").press("Enter");
  await page.locator("iframe").evaluate(({ contentWindow }) => {
    const types = ["hsFormCallback", "submitted", "sago:submitted"];
    for (const message of types.map((type) => ({ type, eventName: "onFormSubmitted" }))) {
      for (const target of [window, contentWindow]) target.postMessage(message, "*");
    }
  });
  await eventually(async () => {
    await page.clock.fastForward(31_000);
    return page.getByText("We could not confirm").isVisible();
  });
  await frame.getByLabel("Note").fill("Gone with the frame");
  await button("Try again").click();
  await eventually(() => frame.getByLabel("Note").inputValue(), "Kept");
  assert.deepEqual(formData(server), []);
});

test("an empty embed and a frame that does not load both leave a way on", async (t) => {
  const chat = await openChat(t);
  const { page, server, button } = chat;
  await offer(chat, embedCall(" ", { id: "empty" }));
  await page.getByText("There is no contact form to show.").waitFor();
  await page.clock.install();
  server.override(/frame\.html/, { status: 404, body: "Gone", type: "text/html" });
  await offer(chat, embedCall(PLAIN_FORM));
  await page.frameLocator("iframe").getByText("Gone").waitFor();
  await page.clock.fastForward(31_000);
  await page.getByText("The contact form could not be loaded.").waitFor();
  await button("Try again").click();
  await page.frameLocator("iframe").getByLabel("Subject").waitFor();
});

test("frame.html shows nothing outside a sandbox", async (t) => {
  const { page, server } = await openPage(t, { policy: "" });
  const textOf = async (sandbox) => {
    await page.evaluate(
      async ([src, sandbox]) => {
        const frame = Object.assign(document.createElement("iframe"), { src, ...(sandbox && { sandbox }) });
        document.body.replaceChildren(frame);
        await new Promise((resolve) => frame.addEventListener("load", resolve));
      },
      [`${server.url}/frame.html`, sandbox],
    );
    // Listeners run in order, so ours hears the order after the frame's own has dealt with it.
    const frame = await (await page.$("iframe")).contentFrame();
    await frame.evaluate(() => addEventListener("message", () => document.body.append("Refused")));
    await page.evaluate(() => frames[0].postMessage({ html: "Shown", values: {} }, "*", [new MessageChannel().port2]));
    return page
      .frameLocator("iframe")
      .getByText(/Shown|Refused/)
      .textContent();
  };
  assert.equal(await textOf(), "Refused");
  assert.equal(await textOf("allow-scripts"), "Shown");
});

test("with the real server, a sent form is still sent after a reload", async (t) => {
  const script = `<script>onsubmit = () => (postMessage(${SIGNAL}, "*"), false)</script>`;
  const html = `<form><input aria-label="Name" name="name"></form>${script}`;
  const server = await startServer({
    docs: { "a.md": "# A\n\nText." },
    config: `[ticket_form]\nembed_html = '${html}'`,
  });
  t.after(() => server.stop());
  const { page, say } = await openChat(t, {}, { server });
  await say("I want to talk to a person");
  const completed = page.waitForResponse((response) => response.url().endsWith("/submit") && response.ok());
  await page.frameLocator("iframe").getByLabel("Name").press("Enter");
  await completed;
  await page.reload();
  await mount(page);
  await success(page).waitFor();
});
