// What stands around a message's text: feedback, copy, time, follow-ups and images.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, hasFocus, openChat } from "../support/browser.mjs";
import { PNG } from "../support/files.mjs";
import { gate } from "../support/mock.mjs";
import { ask, heard, listen, refusal } from "./support.mjs";

const FEEDBACK = () => ({
  feedback: { labels: { reasons: { incomplete: "Half" } }, onSubmit: hear("sent"), onError: hear("error") },
});
const posts = (server) => server.sent(/feedback/).map(({ body }) => body);
const pressed = (page) =>
  page.locator(".ago-feedback__thumb[aria-pressed=true]").evaluateAll((all) => all.map((it) => it.ariaLabel));

test("a thumb posts at once, is undone if that fails, and the last one pressed stands", async (t) => {
  const { page, server, say, button } = await openChat(t, FEEDBACK, { init: listen });
  await say("Hi");
  server.override(/feedback/, refusal(500, "Lost."));
  await button("Helpful").press("Enter");
  await eventually(() => heard(page), [["error", "Lost."]]);
  await eventually(() => pressed(page), []);
  assert.ok(await hasFocus(button("Helpful")));

  const held = gate();
  server.override(/feedback/, () => held);
  await button("Helpful").dblclick();
  await eventually(() => pressed(page), ["Helpful"]);
  await button("Not helpful").click();
  await eventually(() => pressed(page), ["Not helpful"]);
  held.open();
  await eventually(() => posts(server).map(({ rating }) => rating), ["positive", "positive", "negative"]);
  const last = ["sent", { messageId: "m3", rating: "negative", reasons: [], comment: "" }];
  await eventually(async () => (await heard(page))[2], last);
});

test("reasons are sent with the keyboard alone, and a failure keeps them", async (t) => {
  const { page, server, say, button, input } = await openChat(t, FEEDBACK, { init: listen });
  await say("Hi");
  await button("Not helpful").press("Enter");
  const send = page.locator(".ago-feedback__send");
  assert.ok(await send.isDisabled());
  await eventually(() => posts(server).length, 1);
  for (const key of ["Tab", "Tab", "Space", "Tab", "Tab", "Tab"]) await page.keyboard.press(key);
  await page.keyboard.type(" Old price ");
  assert.equal(await button("Half").getAttribute("aria-pressed"), "true");
  server.override(/feedback/, refusal(500, "Lost."));
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("alert").getByText("Lost.").waitFor();
  await page.keyboard.press("Enter");
  await page.locator(".ago-feedback__thanks").waitFor();
  const details = { rating: "negative", reasons: ["incomplete"], comment: "Old price" };
  assert.deepEqual(posts(server), [{ rating: "negative" }, details, details]);
  assert.deepEqual((await heard(page)).at(-1), ["sent", { messageId: "m3", ...details }]);
  assert.ok(await hasFocus(input));
});

test("the bubble has thumbs that ask nothing, and only under whole answers", async (t) => {
  const chat = await openChat(t, { placement: "bubble", defaultOpen: true });
  const { page, server, say, button } = chat;
  (await ask(chat)).write("Half");
  await page.getByText("Half").waitFor();
  await button("Stop generating").click();
  await button("Copy answer").waitFor();
  await say("Hi");
  await button("Not helpful").click();
  await eventually(() => posts(server).length, 1);
  assert.equal(await page.locator(".ago-feedback__panel, .sg-deferred").count(), 0);
});

test("an answer is copied as written, and each message says when it was", async (t) => {
  const context = { permissions: ["clipboard-read", "clipboard-write"], timezoneId: "Europe/London", locale: "en-GB" };
  const { page, server, say, button } = await openChat(t, {}, { context });
  const old = { content: "Old", created_at: "2020-07-04T14:05:00Z" };
  const { id } = server.addThread([old, { content: "**Bold** text", created_at: "whenever" }]);
  await page.evaluate((id) => widget.openConversation(id), id);
  await button("Copy answer").press("Enter");
  await button("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "**Bold** text");
  assert.equal(await button("Helpful").count(), 0);

  await say("New");
  await eventually(() => page.locator("time").count(), 4);
  const [first, unknown, ...recent] = await page.locator("time").allTextContents();
  assert.match(first, /^4 Jul 2020.* 15:05$/);
  assert.equal(unknown, "");
  for (const time of recent) assert.match(time, /\d:\d\d$/);
});

test("follow-ups stand under the last answer only, and a refusal links to its help page", async (t) => {
  const { page, server, say, button, shows } = await openChat(t);
  server.reply = (turn) => turn.end("Yes", { follow_up_replies: [`Why ${turn.message.id}?`] });
  await say("Hi");
  await button("Why m3?").press("Enter");
  await shows(["Hi", "Yes", "Why m3?", "Yes"]);
  await eventually(() => page.locator(".ago-message__followup-btn").allTextContents(), ["Why m5?"]);

  server.override(/POST \/messages$/, refusal(400, "Too many.", { doc_url: "https://help.test/limits" }));
  await say("More");
  const alert = page.getByRole("alert");
  assert.equal(await alert.getByRole("link", { name: "Learn more" }).getAttribute("href"), "https://help.test/limits");
  assert.equal(await alert.locator(".sg-notice-text").textContent(), "Too many.");
});

test("an image opens at full size, and Escape closes only that", async (t) => {
  const options = () => ({ placement: "right", defaultOpen: true, imageOrigins: [SAGO_URL] });
  const { page, server, button, input } = await openChat(t, options);
  server.override(/picture/, { body: PNG, type: "image/png" }, Infinity);
  const file = { name: "cat.png", content_type: "image/png", is_safe_image: true, file_url: `${server.url}/picture` };
  const { id } = server.addThread([{ attachments: [file] }, `![A dog](${server.url}/picture2)`]);
  await page.evaluate((id) => widget.openConversation(id), id);
  const thumbnail = page.getByRole("link", { name: "cat.png" });
  await thumbnail.press("Enter");
  const viewer = page.locator("dialog:modal");
  assert.equal(await viewer.getByRole("img", { name: "cat.png" }).getAttribute("src"), file.file_url);
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  assert.ok(await hasFocus(thumbnail));
  assert.ok(await input.isVisible());

  await page.getByRole("img", { name: "A dog" }).click();
  await viewer.getByText("A dog").waitFor();
  await button("Close image").click();
  await page.locator("dialog").waitFor({ state: "detached" });
});

test("both modules export the default feedback labels", async () => {
  for (const name of ["sago.mjs", "widget.mjs"]) {
    const { DEFAULT_FEEDBACK_LABELS: labels } = await import(`../../dist/${name}`);
    assert.deepEqual([labels.helpful, labels.reasons.technical_issue], ["Helpful", "Technical issue"]);
  }
});
