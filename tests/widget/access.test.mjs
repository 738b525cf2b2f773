// Screen readers, keyboards, and visitors' own settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "../support/axe.mjs";
import { chatOf, eventually, hasFocus, mount, openChat, openPage, PLAIN_PAGE, styleOf } from "../support/browser.mjs";
import { PNG } from "../support/files.mjs";

const BUBBLE = { placement: "bubble", subtitle: "Ask **us**", conversationStarters: [{ label: "Returns" }] };

test("axe finds nothing in an inline card: empty, answering, answered, failed, with files", async (t) => {
  const { page, server, say, button } = await openChat(t, { allowFiles: true, height: 700 });
  await assertAccessible(page, "empty");
  const next = server.nextTurn();
  await say("Hi");
  const turn = await next;
  await assertAccessible(page, "answering");
  turn.cite({ title: "Guide", url: "/guide" }).end("See [this](/this).", { follow_up_replies: ["More"] });
  await button("More").waitFor();
  await assertAccessible(page, "answered");
  const image = { name: "a.png", mimeType: "image/png", buffer: PNG };
  await page.locator("input[type=file]").setInputFiles([image, { ...image, mimeType: "text/plain" }]);
  server.override(/messages$/, "drop");
  await say("Files");
  await button("Retry").waitFor();
  await page.locator("input[type=file]").setInputFiles(Array(6).fill(image));
  await button("Dismiss").waitFor();
  await assertAccessible(page, "failed");
});

test("axe finds nothing in a bubble: closed, home, history, chat", async (t) => {
  const { page, server, button, shows } = await openChat(t, { ...BUBBLE, autoResume: false });
  server.addThread(["Hi", "Yes"], { title: "Earlier" });
  await button("Dismiss").waitFor();
  await assertAccessible(page, "closed");
  await button("Open Chat").click();
  await button("Returns").waitFor();
  await assertAccessible(page, "home");
  await button("Chats").click();
  await page.getByText("Earlier").waitFor();
  await assertAccessible(page, "history");
  await page.getByText("Earlier").click();
  await shows(["Hi", "Yes"]);
  await assertAccessible(page, "chat");
});

test("an answer in 200 pieces is announced once, history is not, and focus stays in the composer", async (t) => {
  const { page, server } = await openPage(t);
  const { say, shows, input } = chatOf(page);
  await page.evaluate(() => {
    window.spoken = [];
    const { attachShadow } = Element.prototype;
    Element.prototype.attachShadow = function (init) {
      const root = attachShadow.call(this, init);
      const hear = ({ target, addedNodes }) => {
        const region = (target.closest ? target : target.parentElement)?.closest("[aria-live]");
        const isLive = region?.ariaLive === "polite" && !region.closest("[aria-busy=true]");
        if (isLive) spoken.push(...[...addedNodes].map((node) => node.textContent).filter(Boolean));
      };
      new MutationObserver((records) => records.forEach(hear)).observe(root, { subtree: true, childList: true });
      return root;
    };
  });
  await mount(page, { conversationId: server.addThread(["Old", "Older"]).id });
  await shows(["Old", "Older"]);
  const next = server.nextTurn();
  await say("Hi");
  const turn = await next;
  const words = Array.from({ length: 200 }, (_, index) => `w${index}`);
  for (const [index, word] of words.entries()) {
    turn.write(`${word} `);
    if (index % 50 === 0) await page.getByText(word).waitFor();
  }
  assert.equal(await page.getByRole("log").getAttribute("aria-busy"), "true");
  turn.end();
  await eventually(() => page.evaluate(() => spoken), [words.join(" ")]);
  assert.equal(await page.getByRole("log").getAttribute("aria-busy"), "false");
  assert.ok(await hasFocus(input));
});

test("the bubble works by keyboard alone, and focus is never dropped", async (t) => {
  const { page, server, button, input, shows } = await openChat(t, { ...BUBBLE, prompt: false });
  const tabTo = async (control, key = "Tab") => {
    await control.waitFor();
    for (let presses = 0; !(await hasFocus(control)); presses++) {
      assert.ok(presses < 15, `${control} cannot be reached`);
      await page.keyboard.press(key);
    }
    assert.equal(await styleOf(control, "outline-style"), "solid");
    await page.keyboard.press("Enter");
  };
  server.reply = (turn) => turn.write("Slow");
  await tabTo(button("Open Chat"));
  await tabTo(button("Returns"), "Shift+Tab");
  await shows(["Returns", "Slow"]);
  assert.ok(await hasFocus(input));
  await tabTo(button("Stop generating"));
  await tabTo(button("Back"), "Shift+Tab");
  await tabTo(button("Chats"));
  await tabTo(page.locator(".ago-chat-widget__thread"));
  await shows(["Returns", "Slow"]);
  await eventually(() => hasFocus(input));
  await tabTo(button("Close chat"), "Shift+Tab");
  assert.ok(await hasFocus(button("Open Chat")));
});

test("each paragraph has its own direction, the composer follows its text, and the layout mirrors", async (t) => {
  const html = PLAIN_PAGE.replace("<html", '<html dir="rtl"');
  const { page, server, say, input, button, answers, questions } = await openChat(
    t,
    { ...BUBBLE, defaultOpen: true },
    { html },
  );
  const direction = (locator) => locator.evaluate((element) => (element.matches(":dir(rtl)") ? "rtl" : "ltr"));
  server.reply = (turn) => turn.end("مرحبا بك\n\nWelcome back\n\n```\nمرحبا();\n```");
  await input.fill("مرحبا");
  assert.equal(await direction(input), "rtl");
  await input.fill("Hello");
  assert.equal(await direction(input), "ltr");
  await say("Hello");
  await answers.locator("pre").waitFor();
  const startsOnRight = (block) => {
    const range = new Range();
    range.selectNodeContents(block.querySelector("code") ?? block);
    const [text, box] = [range.getClientRects()[0], block.getBoundingClientRect()];
    return box.right - text.right < text.left - box.left;
  };
  const blocks = await answers.locator("p, pre").all();
  assert.deepEqual(await Promise.all(blocks.map((block) => block.evaluate(startsOnRight))), [true, false, false]);

  const x = async (locator) => (await locator.boundingBox()).x;
  assert.equal(await x(button("Close Chat")), 20);
  assert.equal(await x(page.getByRole("dialog")), 20);
  assert.ok((await x(button("Send"))) < (await x(input)));
  assert.ok((await x(questions.locator(".ago-message__content"))) < 100);
});

test("nothing moves under reduced motion, and controls keep an edge in forced colours", async (t) => {
  const context = { reducedMotion: "reduce", forcedColors: "active" };
  const { page, server, say, button, questions } = await openChat(t, BUBBLE, { context });
  const moving = () => page.evaluate(() => widget.element.shadowRoot.getAnimations().length);
  server.reply = () => {};
  await button("Open Chat").click();
  assert.equal(await moving(), 0);
  await say("Hi");
  await page.locator(".ago-message__pending").waitFor();
  assert.equal(await moving(), 0);
  for (const edged of [button("Close Chat"), button("Stop generating"), questions.locator(".ago-message__content")]) {
    assert.match(await styleOf(edged, "border-top"), /^1px solid (?!rgba\(0, 0, 0, 0\))/);
  }
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await eventually(async () => (await moving()) > 0);
});
