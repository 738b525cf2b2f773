// Pages whose style sheets, listeners or globals conflict with the widget.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatOf, eventually, mount, openChat, openPage, PHONE, PLAIN_PAGE, styleOf } from "../support/browser.mjs";
import { hostPage } from "./pages.mjs";

const PLACEMENTS = ["inline", "left", "right", "bubble"];
const LONG_ANSWER = "A line.\n\n".repeat(80);
const getPanel = (page) => page.locator(".ago-chat-widget-panel");
const getLauncher = (page) => page.locator(".ago-chat-widget-launcher");

test("a page that hides empty elements shows every placement, and can still hide it", async (t) => {
  const { page } = await openPage(t, { html: `${PLAIN_PAGE}<style>div:empty { display: none }</style>` });
  for (const placement of PLACEMENTS) {
    await mount(page, { placement, defaultOpen: true });
    assert.ok(await getPanel(page).isVisible(), placement);
    for (const selector of [".ago-chat-widget", "#chat"]) {
      await page.locator(selector).evaluate((element) => element.toggleAttribute("hidden", true));
      assert.ok(await getPanel(page).isHidden(), `${placement} with ${selector} hidden`);
      await page.locator(selector).evaluate((element) => element.toggleAttribute("hidden", false));
    }
    await page.evaluate(() => widget.destroy());
  }
});

test("the wheel scrolls the messages on a page that handles it, and then an inline card's page", async (t) => {
  const html = `${PLAIN_PAGE}<style>body { height: 4000px }</style><script>
    document.addEventListener("wheel", (event) => { event.preventDefault(); scrollBy(0, event.deltaY) }, { passive: false });
  </script>`;
  const { page, server } = await openPage(t, { html });
  const conversationId = server.addThread(["Hi", LONG_ANSWER]).id;
  const log = page.locator(".ago-chat-widget__messages");
  const getGapToEnd = () => log.evaluate((it) => Math.round(it.scrollHeight - it.clientHeight - it.scrollTop));
  for (const placement of ["bubble", "inline"]) {
    await page.evaluate(() => window.widget?.destroy());
    await mount(page, { placement, defaultOpen: true, conversationId });
    await log.getByText("A line.").nth(79).waitFor();
    await eventually(getGapToEnd, 0);
    await log.hover();
    await page.mouse.wheel(0, -300);
    await eventually(getGapToEnd, 300);
    await page.mouse.wheel(0, 300);
    await eventually(getGapToEnd, 0);
    assert.equal(await page.evaluate(() => scrollY), 0);
  }
  await page.mouse.wheel(0, 200);
  await eventually(() => page.evaluate(() => scrollY), 200);
});

for (const [name, listener] of Object.entries({
  focusin: `document.addEventListener("focusin", ({ target }) => target !== field && field.focus())`,
  "capturing focusin": `document.addEventListener("focusin", ({ target }) => target !== field && field.focus(), true)`,
  focusout: `document.addEventListener("focusout", ({ target }) => target === field && field.focus())`,
})) {
  test(`typed text goes into the composer despite a focus trap on ${name}`, async (t) => {
    const html = `${PLAIN_PAGE}<style>aside { position: fixed; inset: 0; z-index: 1050 }</style>
      <aside><input id="field"></aside><script>field.focus(); ${listener}</script>`;
    const { page, input, button } = await openChat(t, { placement: "right", defaultOpen: true }, { html });
    await input.click();
    await page.keyboard.type("help");
    await page.locator("#field").click();
    await page.keyboard.type("page");
    await page.evaluate(() => widget.close());
    await button("Open Chat").click();
    await page.keyboard.type(" me");
    assert.deepEqual([await input.inputValue(), await page.locator("#field").inputValue()], ["help me", "page"]);
  });
}

test("a page without a focus trap receives its focus events", async (t) => {
  const html = `${PLAIN_PAGE}<input id="field"><script>const events = []; field.focus();
    for (const type of ["focusin", "focusout"]) document.addEventListener(type, () => events.push(type))</script>`;
  const { page, input } = await openChat(t, {}, { html });
  await input.click();
  assert.deepEqual(await page.evaluate(() => events), ["focusout", "focusin"]);
});

test("a shortcut that captures keys on the document does not take characters from the composer", async (t) => {
  const html = `${PLAIN_PAGE}<script>document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input, textarea")) event.preventDefault();
  }, true)</script>`;
  const { input } = await openChat(t, {}, { html });
  await input.pressSequentially("s/m");
  assert.equal(await input.inputValue(), "s/m");
});

test("floating parts are positioned against the viewport, whichever ancestor is a containing block", async (t) => {
  const { page } = await openPage(t, { html: `${PLAIN_PAGE}<style>body { height: 4000px }</style>` });
  const setStyle = (selector, css) =>
    page.locator(selector).evaluate((it, css) => void Object.assign(it.style, { cssText: css }), css);
  const getBoxes = (names) => Promise.all(names.map((name) => page.locator(`.ago-chat-widget-${name}`).boundingBox()));
  for (const [options, names] of [
    [{ placement: "bubble" }, ["launcher", "teaser"]],
    [{ placement: "bubble", defaultOpen: true }, ["launcher", "panel"]],
    [{ placement: "left", defaultOpen: true }, ["panel"]],
  ]) {
    await mount(page, options);
    const expected = await getBoxes(names);
    for (const [selector, css] of [
      ["body", "transform: translateZ(0)"],
      ["main", "contain: paint"],
      ["#chat", "filter: blur(0)"],
      ["body", "will-change: transform; margin: 0; height: 100vh; margin-bottom: 3000px"],
    ]) {
      await setStyle(selector, css);
      await page.evaluate(() => scrollTo(0, 300));
      await eventually(() => getBoxes(names), expected);
      await setStyle(selector, "");
      await page.evaluate(() => scrollTo(0, 0));
    }
    await page.evaluate(() => widget.destroy());
  }
  await setStyle("body", "transform: translateZ(0)");
  await mount(page, { placement: "bubble" });
  await page.evaluate(() => document.body.append(widget.element));
  await getLauncher(page).click();
  await eventually(() => getBoxes(["panel"]), [{ x: 630, y: 40, width: 550, height: 680 }]);
});

test("with no such ancestor, an element of the page with a higher z-index covers the launcher", async (t) => {
  const html = `${PLAIN_PAGE}<style>aside { position: fixed; inset: 0; z-index: 2147483647 }</style><aside></aside>`;
  const { page } = await openChat(t, { placement: "bubble" }, { html });
  await page.locator(".ago-chat-widget-teaser").waitFor();
  assert.equal(await page.evaluate(() => document.elementFromPoint(1153, 753).localName), "aside");
});

for (const names of [["Window"], ["Request"], ["Response"], ["Headers", "Text", "Node", "Element", "Range", "Event"]]) {
  test(`the chat works on a page that defines its own ${names.join(", ")}`, async (t) => {
    const definitions = names.map((name) => `function ${name}() { throw new Error("The page's ${name}") }`);
    // Playwright's locators need these globals, so the page drives the widget itself.
    const html = PLAIN_PAGE.replace("<main>", `<script>${definitions.join("\n")}</script><main>`);
    const { page, server } = await openPage(t, { html });
    server.reply = (turn) => turn.end("Run:\n\n```js\nconst a = 1;\n```");
    const getGlobals = () => page.evaluate((names) => names.map((name) => `${window[name]}`), names);
    await page.evaluate(() => {
      window.widget = Sago.mountChatWidget("#chat", { config: { baseUrl: SAGO_URL } });
      widget.sendMessage("Hi");
    });
    await eventually(
      () => page.evaluate(() => widget.element.shadowRoot.querySelector(".ago-kwd")?.textContent),
      "const",
    );
    assert.equal(server.sent(/messages$/)[0].body.content, "Hi");
    assert.deepEqual(await getGlobals(), definitions);
  });
}

test("a launcher, a teaser and a closed panel are not printed, and an open chat is", async (t) => {
  const { page } = await openPage(t);
  const countVisible = () => page.locator(".sg-root > *").filter({ visible: true }).count();
  for (const placement of ["bubble", "left", "right"]) {
    await page.emulateMedia({ media: "screen" });
    await mount(page, { placement });
    await (placement === "bubble" ? page.locator(".ago-chat-widget-teaser") : getLauncher(page)).waitFor();
    await page.emulateMedia({ media: "print" });
    assert.equal(await countVisible(), 0, placement);
    await page.evaluate(() => widget.open());
    assert.deepEqual([await countVisible(), await getPanel(page).isVisible()], [1, true]);
    await page.evaluate(() => widget.destroy());
  }
});

test("an open sheet is modal again after the body is replaced", async (t) => {
  const { page } = await openPage(t, { html: hostPage("self-mounting"), context: PHONE });
  const { button } = chatOf(page);
  await page.evaluate(() => {
    Sago.widget.open();
    return Sago.widget.ready;
  });
  await page.evaluate(() => {
    const body = document.createElement("body");
    body.style.height = "4000px";
    body.appendChild(document.createElement("div")).style.cssText = "position: fixed; inset: 0; z-index: 2147483647";
    document.body.replaceWith(body);
  });
  assert.ok(await getPanel(page).evaluate((panel) => panel.matches("[aria-modal=true]:popover-open:focus")));
  assert.equal(await styleOf(page.locator("body"), "position"), "fixed");
  await button("Close chat").tap();
  assert.equal(await styleOf(page.locator("body"), "position"), "static");
});

test("the page scrolls again when it removes an open sheet's target", async (t) => {
  const { page } = await openChat(t, { placement: "bubble", defaultOpen: true }, { context: PHONE });
  assert.equal(await styleOf(page.locator("body"), "position"), "fixed");
  await page.locator("#chat").evaluate((target) => target.remove());
  assert.equal(await styleOf(page.locator("body"), "position"), "static");
});
