import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "../support/axe.mjs";
import { eventually, hasFocus, mount, openChat, PHONE, PLAIN_PAGE, styleOf } from "../support/browser.mjs";
import { ticketCall } from "../support/mock.mjs";

const FULL_SCREEN = { x: 0, y: 0, width: 390, height: 844 };
const html = `${PLAIN_PAGE}<style>main{padding:600px 0;transform:scale(1)}</style>`;
const phone = { context: PHONE, html };
const sheetOf = (page) => page.locator("[role=dialog][aria-modal=true]");

test("a tap grows the card into a modal sheet, and closing gives the page back as it was", async (t) => {
  const { page, button, input } = await openChat(t, { title: "Help" }, phone);
  const pageState = () =>
    page.evaluate(() => [scrollY, document.body.style.cssText, document.querySelector("[name=viewport]").content]);
  await page.evaluate(() => {
    document.body.style.overflow = "visible";
    scrollTo(0, 500);
  });
  const before = await pageState();
  await page.getByRole("log").tap();
  await eventually(() => sheetOf(page).boundingBox(), FULL_SCREEN);
  assert.ok(await hasFocus(page.getByRole("dialog", { name: "Help" })));
  assert.equal((await page.locator(".ago-chat-widget-mobile-bar").boundingBox()).height, 52);
  assert.equal((await page.locator(".ago-chat-widget-spacer").boundingBox()).height, 500);
  assert.equal(await styleOf(page.locator("body"), "position"), "fixed");
  await assertAccessible(page, "the sheet");

  await page.keyboard.press("Shift+Tab");
  assert.ok(await hasFocus(input));
  await page.keyboard.press("Tab");
  assert.ok(await hasFocus(button("Close")));
  await page.keyboard.press("Escape");
  assert.equal(await sheetOf(page).count(), 0);
  assert.deepEqual(await pageState(), before);
});

test("what grows the card is up to `mobile.trigger`, and a tall card stays as it is", async (t) => {
  const { page, input } = await openChat(t, {}, phone);
  const actions = [() => page.getByRole("log").click(), () => input.click(), () => page.evaluate(() => widget.open())];
  const firstToGrow = async (options) => {
    await mount(page, options);
    for (const [index, action] of actions.entries()) {
      await action();
      if (await sheetOf(page).count()) return index;
    }
  };
  assert.equal(await firstToGrow({ mobile: { trigger: "focus" } }), 1);
  assert.ok(await hasFocus(input));
  assert.equal(await firstToGrow({ mobile: { trigger: "manual" } }), 2);
  assert.equal(await firstToGrow({ height: 700 }), undefined);
  assert.equal(await firstToGrow({ mobile: { breakpoint: 300 } }), undefined);
  assert.equal(await page.evaluate(() => document.body.style.cssText), "");
});

test("a suggested reply grows the card, then sends, and raises no keyboard", async (t) => {
  const welcomeMessage = { message: "Hello", followUpReplies: ["Go"] };
  const { page, button, shows } = await openChat(t, { welcomeMessage }, phone);
  await button("Go").tap();
  await shows(["Go", "Echo: Go"]);
  assert.ok(await hasFocus(sheetOf(page)));
});

for (const placement of ["right", "bubble"]) {
  test(`an open ${placement} fills a phone's screen for as long as it is one`, async (t) => {
    const { page, button } = await openChat(t, { placement }, { context: PHONE });
    await button("Open Chat").tap();
    await eventually(() => sheetOf(page).boundingBox(), FULL_SCREEN);
    assert.ok(await page.locator(".ago-chat-widget-launcher").isHidden());
    await page.setViewportSize({ width: 900, height: 1000 });
    await eventually(() => sheetOf(page).count(), 0);
    await page.setViewportSize({ width: 844, height: 390 });
    await eventually(() => sheetOf(page).count(), 1);
  });
}

test("the composer and the newest message stay above the keyboard, and no field makes iOS zoom", async (t) => {
  const { page, server, say, input } = await openChat(
    t,
    { placement: "bubble", defaultOpen: true },
    { context: PHONE },
  );
  server.reply = (turn) => turn.end(`${"A line.\n\n".repeat(60)}The end.`);
  await say("Hi");
  const last = page.getByRole("log").getByText("The end.");
  await last.waitFor();
  await page.evaluate(() => {
    Object.defineProperty(visualViewport, "height", { value: 400 });
    visualViewport.dispatchEvent(new Event("resize"));
  });
  const isAboveKeyboard = async (locator) => {
    const { y, height } = await locator.boundingBox();
    return y > 0 && y + height <= 400;
  };
  await eventually(async () => (await isAboveKeyboard(input)) && isAboveKeyboard(last));

  server.config.permissions[0].ticket_form = { id: "all" };
  server.reply = (turn) => turn.call(ticketCall({ ticket: { subject: "Help" } })).end();
  await say("A person, please");
  await page.getByLabel("Priority").waitFor();
  const sizes = await page
    .locator("input, select, textarea")
    .evaluateAll((all) => all.map((it) => getComputedStyle(it).fontSize));
  assert.deepEqual([...new Set(sizes)], ["16px"]);
});

test("Return on a touch keyboard inserts a newline, and the Send button sends and keeps the keyboard open", async (t) => {
  const { page, input, button, questions } = await openChat(t, {}, { context: PHONE });
  await input.tap();
  await page.keyboard.type("Flat 2\nMill Road");
  assert.deepEqual(
    [await input.inputValue(), await input.getAttribute("enterkeyhint")],
    ["Flat 2\nMill Road", "enter"],
  );
  await button("Send").tap();
  assert.equal(await questions.locator(".ago-message__content").textContent(), "Flat 2\nMill Road");
  assert.ok(await hasFocus(input));
});

test("the system's close request closes a sheet, and the history gains no entry", async (t) => {
  const { page, button } = await openChat(t, { placement: "bubble" }, { context: PHONE });
  const historyLength = await page.evaluate(() => history.length);
  for (let round = 0; round < 2; round++) {
    await button("Open Chat").tap();
    await sheetOf(page).waitFor();
    // Escape is the desktop's close request. Like Back on Android, it then reaches no key listener of the widget.
    await page.evaluate(() => addEventListener("keydown", (event) => event.stopPropagation(), true));
    await page.keyboard.press("Escape");
    await eventually(() => sheetOf(page).count(), 0);
  }
  assert.equal(await page.evaluate(() => history.length), historyLength);
});
