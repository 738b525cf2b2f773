// Pages whose styles, shortcuts or storage get in the way. All run under the strict policy.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatOf, mount, openChat, openPage } from "../support/browser.mjs";
import { ticketCall } from "../support/mock.mjs";
import { hostPage } from "./pages.mjs";

test("the strict policy of these tests is in force", async (t) => {
  const { page } = await openPage(t, { allow: [/Trusted|violat/i] });
  await assert.rejects(
    page.evaluate(() => Object.assign(document.body, { innerHTML: "<b>" })),
    /TrustedHTML/,
  );
});

test("the page's CSS changes nothing in the widget, and the widget nothing in the page", async (t) => {
  const looks = async (html) => {
    const { page, server } = await openPage(t, { html });
    const pageStyles = () =>
      page
        .locator("html, body, h1")
        .evaluateAll((all) =>
          all.map((it) =>
            ["font", "color", "margin", "overflow", "position"].map((name) => getComputedStyle(it)[name]),
          ),
        );
    await page.evaluate(() =>
      Object.assign(document.querySelector("#chat").style, {
        position: "fixed",
        inset: "0 auto auto 0",
        width: "400px",
      }),
    );
    const before = await pageStyles();
    const answer = {
      content: "A **list**:\n\n- one\n- `two`",
      sources: [{ title: "Guide" }],
      follow_up_replies: ["More"],
    };
    await mount(page, { conversationId: server.addThread(["Hi", answer]).id });
    await chatOf(page).button("More").waitFor();
    assert.deepEqual(await pageStyles(), before);
    return page.locator(".ago-chat-widget-panel").evaluate((panel) =>
      [panel, ...panel.querySelectorAll("*")].map((element) => {
        const { font, color, letterSpacing, textTransform, textAlign, textIndent, cursor } = getComputedStyle(element);
        return [
          element.getBoundingClientRect().toJSON(),
          font,
          color,
          letterSpacing,
          textTransform,
          textAlign,
          textIndent,
          cursor,
        ];
      }),
    );
  };
  assert.deepEqual(await looks(hostPage("aggressive-css")), await looks());
});

test("typing in the composer or a ticket form fires no shortcut of the page", async (t) => {
  const { page, server, input, shows } = await openChat(t, {}, { html: hostPage("shortcuts") });
  server.reply = (turn) => turn.call(ticketCall()).end("Here");
  await input.pressSequentially("sizes s/m");
  await input.press("Enter");
  await shows(["sizes s/m", "Here"]);
  await page.getByLabel("Subject").pressSequentially("sizes s/m");
  assert.equal(await page.getByLabel("Subject").inputValue(), "sizes s/m");
  assert.deepEqual(await page.evaluate(() => shortcuts), []);
  await page.getByLabel("Subject").blur();
  await page.keyboard.press("/");
  assert.ok(await page.evaluate(() => shortcuts.includes("/")));
});

for (const fault of ["blocked", "full", "garbage", "misshapen"]) {
  test(`chat works when storage is ${fault}`, async (t) => {
    const { page, server, url } = await openPage(t, { html: hostPage("storage") });
    for (const placement of ["inline", "bubble"]) {
      await page.goto(`${url}?${fault}`);
      await mount(page, { placement, defaultOpen: true, autoResume: false });
      await page.evaluate(() => widget.sendMessage("One").then(() => widget.sendMessage("Two")));
      await chatOf(page).shows(["One", "Echo: One", "Two", "Echo: Two"]);
      const [one, two] = server.sent(/messages$/).slice(-2);
      assert.equal(one.headers["x-user-anon-id"], two.headers["x-user-anon-id"]);
    }
  });
}
