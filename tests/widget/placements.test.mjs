// Inline, side and bubble, on a desktop.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatOf, eventually, hasFocus, mount, openChat, openPage } from "../support/browser.mjs";
import { gate } from "../support/mock.mjs";

const panelOf = (page) => page.locator(".ago-chat-widget-panel");
const screen = (page) => () => page.evaluate(() => widget.screen);
const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

test("an inline card has the height asked for, and takes no focus", async (t) => {
  const { page } = await openChat(t, { height: 420, title: "Help" });
  assert.equal((await page.getByRole("region", { name: "Help" }).boundingBox()).height, 420);
  assert.equal(await page.evaluate(() => document.activeElement.localName), "body");
  await mount(page, { height: "50vh", showHeader: false });
  assert.equal((await panelOf(page).boundingBox()).height, 400);
  assert.ok(await page.locator(".ago-chat-widget__header").isHidden());
});

for (const [placement, x] of [
  ["left", 0],
  ["right", 880],
]) {
  test(`a ${placement} panel is inert until its launcher opens it`, async (t) => {
    const { page } = await openPage(t);
    const { input, button } = chatOf(page);
    await page.evaluate((placement) => Object.assign(window, { placement, calls: [] }), placement);
    await mount(page, () => ({
      placement,
      width: 320,
      onOpen: () => calls.push("open"),
      onClose: () => calls.push("close"),
    }));
    assert.ok(await panelOf(page).evaluate((panel) => panel.inert));
    assert.deepEqual(await button("Open Chat").boundingBox(), { x: x ? 1124 : 20, y: 724, width: 56, height: 56 });
    await button("Open Chat").click();
    assert.ok(await hasFocus(input));
    await eventually(() => panelOf(page).boundingBox(), { x, y: 0, width: 320, height: 800 });
    assert.ok(await page.locator(".ago-chat-widget-launcher").isHidden());
    await button("Close").click();
    assert.ok(await hasFocus(button("Open Chat")));
    assert.deepEqual(await page.evaluate(() => calls), ["open", "close"]);
  });
}

test("with no launcher the page opens the panel, and `defaultOpen` calls nothing", async (t) => {
  const options = () => ({
    placement: "right",
    launcher: false,
    defaultOpen: true,
    onOpen: () => (window.opened = true),
  });
  const { page, input } = await openChat(t, options);
  assert.equal(await page.locator(".ago-chat-widget-launcher").count(), 0);
  assert.ok((await input.isVisible()) && !(await hasFocus(input)));
  assert.equal(await page.evaluate(() => window.opened), undefined);
  await page.evaluate(() => widget.toggle());
  await input.waitFor({ state: "hidden" });
  await page.evaluate(() => widget.open());
  assert.ok(await hasFocus(input));
});

test("the bubble sits on its launcher wherever that is, and Escape closes it and keeps the draft", async (t) => {
  const css = ".ago-chat-widget-launcher { bottom: 100px; right: 200px }";
  const { page, button, input } = await openChat(t, { placement: "bubble", width: 100, css });
  await button("Open Chat").click();
  await eventually(() => panelOf(page).boundingBox(), { x: 600, y: 40, width: 400, height: 600 });
  assert.equal(await button("Close Chat").getAttribute("aria-expanded"), "true");
  await input.fill("A draft");
  await input.press("Escape");
  await input.waitFor({ state: "hidden" });
  assert.ok(await hasFocus(button("Open Chat")));
  await button("Open Chat").click();
  assert.equal(await input.inputValue(), "A draft");
  await button("Home").press("Escape");
  await input.waitFor({ state: "hidden" });
  assert.ok(await hasFocus(button("Open Chat")));
});

test("the teaser opens the bubble, or is dismissed", async (t) => {
  const { page, button, input } = await openChat(t, { placement: "bubble", prompt: "Need a hand?" });
  await button("Need a hand?").click();
  assert.ok(await hasFocus(input));
  assert.equal(await page.locator(".ago-chat-widget-teaser").count(), 0);
  await mount(page, { placement: "bubble" });
  await button("Dismiss").click();
  assert.equal(await page.locator(".ago-chat-widget-teaser").count(), 0);
  assert.ok(await input.isHidden());
});

test("home has a title, a subtitle and starters, and each send from it begins a thread", async (t) => {
  const conversationStarters = [{ label: "Orders", message: "Where is my order?" }, { label: "Returns" }];
  const options = {
    placement: "bubble",
    defaultOpen: true,
    title: "Hi\nthere",
    subtitle: "Ask **us**",
    conversationStarters,
  };
  const { page, server, button, shows, say } = await openChat(t, options);
  assert.equal(await page.locator(".ago-chat-widget__home-title").innerText(), "Hi\nthere");
  assert.equal(await page.locator(".ago-chat-widget__home strong").textContent(), "us");
  await button("Orders").click();
  await shows(["Where is my order?", "Echo: Where is my order?"]);
  assert.equal(await page.locator(".ago-chat-widget__footer").count(), 0);
  await button("Back").click();
  await say("Typed");
  await shows(["Typed", "Echo: Typed"]);
  await button("New chat").click();
  await button("Returns").click();
  await shows(["Returns", "Echo: Returns"]);
  assert.equal(server.threads.size, 3);
});

test("a send from home does not join a thread that failed to load", async (t) => {
  const { page, server, button, shows, say } = await openChat(t, { placement: "bubble", defaultOpen: true });
  const old = server.addThread(["Earlier", "Yes"], { last_message_at: ago(130) });
  server.override(new RegExp(`/${old.id}$`), "drop", Infinity);
  await page.evaluate((id) => widget.openConversation(id), old.id);
  await button("Retry").waitFor();
  await page.evaluate(() => widget.showScreen("home"));
  await say("Typed");
  await shows(["Typed", "Echo: Typed"]);
  assert.equal(old.messages.length, 2);
});

test("history lists threads with their ages, and a row opens one", async (t) => {
  const { page, server } = await openPage(t);
  const { button, shows } = chatOf(page);
  await mount(page, { placement: "bubble", defaultOpen: true });
  await button("Chats").click();
  await page.getByText("No chat history yet").waitFor();
  const day = 1440;
  for (const [title, minutes] of [
    ["E", 29 * day],
    ["D", 15 * day],
    ["C", 2.5 * day],
    ["", 150],
    ["A", 30],
  ]) {
    server.addThread([`In ${title}`, "Yes"], { title, last_message_at: ago(minutes) });
  }
  assert.equal(await page.evaluate(async () => (await widget.refreshThreads()) === widget.threads), true);
  const rows = await page.locator(".ago-chat-widget__thread").allTextContents();
  assert.match(rows.join("|"), /^A3\dmin ago\|New conversation2h ago\|C2d ago\|D2 weeks ago\|E1 months? ago$/);
  await button(/^C/).and(page.locator(".ago-chat-widget__thread")).click();
  await shows(["In C", "Yes"]);
  await button("Back").click();
  await eventually(screen(page), "history");

  server.override(/conversations$/, "drop");
  const kept = await page.evaluate(async () =>
    (await widget.refreshThreads()).map((it) => it.lastMessageDate instanceof Date),
  );
  assert.deepEqual(kept, Array(5).fill(true));
});

test("the bubble resumes a recent thread only from an untouched home screen", async (t) => {
  const { page, server } = await openPage(t);
  const { shows, input } = chatOf(page);
  const thread = server.addThread(["Earlier", "Yes"], { last_message_at: ago(130) });
  const staysHome = async (options, meanwhile) => {
    const listed = gate();
    server.override(/conversations$/, () => listed);
    await mount(page, { placement: "bubble", defaultOpen: true, ...options });
    await meanwhile?.();
    listed.open();
    await page.waitForFunction(() => widget.threads.length);
    assert.equal(await screen(page)(), "home");
    await input.fill("");
  };
  await staysHome();
  thread.last_message_at = ago(100);
  await staysHome({ autoResume: false });
  await staysHome({ persistConversation: { ttlMs: 60_000 } });
  await staysHome({}, () => input.fill("Typing"));
  await mount(page, { placement: "bubble", defaultOpen: true });
  await shows(["Earlier", "Yes"]);
});

test("switching thread stops the turn, and history that comes too late is ignored", async (t) => {
  const { page, server, say, shows } = await openChat(t, { placement: "bubble", defaultOpen: true, hideFooter: true });
  assert.equal(await page.locator(".ago-chat-widget__footer").count(), 0);
  server.reply = (turn) => turn.write("Slow");
  await say("Hi");
  await shows(["Hi", "Slow"]);
  const [slow, quick] = [server.addThread(["Slow thread"]), server.addThread(["Quick thread"])];
  const late = gate();
  server.override(new RegExp(`/${slow.id}$`), () => late);
  await page.evaluate((id) => void widget.openConversation(id), slow.id);
  await page.getByRole("progressbar").waitFor();
  await eventually(() => server.turns[0].message.status, "CANCELED");
  await page.evaluate((id) => widget.openConversation(id), quick.id);
  const arrived = page.waitForEvent("requestfinished", (request) => request.url().endsWith(slow.id));
  late.open();
  await arrived;
  await say("More");
  await shows(["Quick thread", "More", "Slow"]);
});
