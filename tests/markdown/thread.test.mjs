// Scrolling: following an answer, and long threads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openChat } from "../support/browser.mjs";
import { startMock } from "../support/mock.mjs";
import { frames, gap, openAnswer } from "./support.mjs";

const LINES = "A line of the answer.\n\n".repeat(40);

/** Writes a paragraph every few milliseconds until the test ends. */
function keepWriting(t, turn) {
  const timer = setInterval(() => turn.write("More and more.\n\n"), 8);
  t.after(() => clearInterval(timer));
  return () => clearInterval(timer);
}

async function openThread(t, count, options) {
  const server = await startMock(t);
  const texts = Array.from({ length: count }, (_, index) => `#${index} ${"and so on ".repeat((index * 7) % 90)}`);
  const chat = await openChat(t, { conversationId: server.addThread(texts).id, ...options }, { server });
  const list = chat.page.locator(".ago-chat-widget__messages");
  /** The messages in view, as their numbers and distances from the top. */
  const inView = () =>
    list.evaluate((list) => {
      const view = list.getBoundingClientRect();
      return [...list.querySelectorAll(".ago-message__content")]
        .map((it) => [Number.parseInt(it.textContent.slice(1), 10), it.getBoundingClientRect()])
        .filter(([, box]) => box.bottom > view.top && box.top < view.bottom)
        .map(([number, box]) => [number, Math.round(box.top - view.top)]);
    });
  const shows = (number) => eventually(async () => (await inView()).some(([shown]) => shown === number));
  await shows(count - 1);
  return { ...chat, list, inView, shows, drawn: () => list.locator(".ago-message").count() };
}

test("the reader owns the scroll during a fast answer", async (t) => {
  const { page, turn, list, button, input } = await openAnswer(t);
  const top = () => list.evaluate((it) => it.scrollTop);
  turn.write(LINES);
  const stopWriting = keepWriting(t, turn);
  await eventually(async () => (await top()) > 1000);
  await input.pressSequentially("Typing that wraps onto a second line of the composer. ".repeat(3));
  await input.fill("");
  assert.equal(await button("Jump to latest message").count(), 0);

  await list.hover();
  await page.mouse.wheel(0, -30);
  await button("Jump to latest message").waitFor();
  await eventually(async () => (await gap(list)) > 1000);
  const [left, behind] = [await top(), await gap(list)];
  await eventually(async () => (await gap(list)) > behind + 300);
  assert.equal(await top(), left);

  stopWriting();
  turn.write("Last");
  await list.getByText("Last").waitFor();
  await page.mouse.wheel(0, 1e6);
  await button("Jump to latest message").waitFor({ state: "detached" });
  turn.end(`\n\n${LINES}The end`);
  await list.getByText("The end").waitFor();
  await eventually(async () => (await gap(list)) <= 1);
});

test("a widget below the fold neither scrolls the page nor takes focus", async (t) => {
  const html = `<!doctype html><html lang="en"><title>Host</title><style>h1{height:3000px}</style>
    <h1>Host</h1><div id="chat"></div><script src="{{sago}}/sago.js"></script>`;
  const { page, server, answers } = await openChat(t, {}, { html });
  server.reply = (turn) => turn.end(`${LINES}The end`);
  await page.evaluate(() => widget.sendMessage("Hello"));
  await answers.getByText("The end").waitFor();
  await frames(page);
  assert.deepEqual(await page.evaluate(() => [scrollY, document.activeElement.localName]), [0, "body"]);
});

test("a long thread draws only what is near, and the keyboard reaches both its ends", async (t) => {
  const { page, list, shows, drawn } = await openThread(t, 3000);
  assert.ok((await drawn()) <= 80);
  await list.focus();
  await page.keyboard.press("Home");
  await shows(0);
  await page.keyboard.press("End");
  await shows(2999);
  assert.ok((await drawn()) <= 120);
});

for (const [browser, css] of [
  ["with", ""],
  ["without", ".ago-chat-widget__messages { overflow-anchor: none }"],
]) {
  test(`scrolling up passes every message with no jump, ${browser} scroll anchoring`, async (t) => {
    const { page, list, inView, drawn } = await openThread(t, 120, { css });
    const seen = new Set();
    for (let before = await inView(); !seen.has(0);) {
      const step = await list.evaluate((it) => {
        const distance = Math.min(it.scrollTop, 250);
        it.scrollTop -= distance;
        return distance;
      });
      await frames(page, 3);
      const now = await inView();
      const [number, top] = before[0];
      assert.ok(Math.abs(new Map(now).get(number) - top - step) <= 2, `message ${number} jumped`);
      for (const [number] of [...before, ...now]) seen.add(number);
      before = now;
    }
    assert.equal(seen.size, 120);
    assert.ok((await drawn()) < 120);
  });
}

test("scrolling up a very long answer passes its text with no jump", async (t) => {
  const server = await startMock(t);
  const lines = Array.from({ length: 150 }, (_, index) => `#${index} ${"and so on ".repeat((index * 7) % 40)}`);
  const { id } = server.addThread(["Hello", lines.join("\n\n")]);
  const { page } = await openChat(t, { conversationId: id }, { server });
  const list = page.locator(".ago-chat-widget__messages");
  await list.getByText("#149").waitFor();
  await eventually(async () => (await gap(list)) <= 1);
  const passed = await list.evaluate(async (list) => {
    const { x, y } = list.getBoundingClientRect();
    const paragraphAt = (offset) =>
      list
        .getRootNode()
        .elementFromPoint(x + list.clientWidth / 2, y + offset)
        ?.closest("p");
    const jumps = [];
    let paragraph;
    while (list.scrollTop > 0) {
      paragraph = paragraphAt(100) ?? paragraphAt(120);
      const [top, step] = [paragraph.getBoundingClientRect().y, Math.min(list.scrollTop, 250)];
      list.scrollTop -= step;
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      if (Math.abs(paragraph.getBoundingClientRect().y - top - step) > 2) jumps.push(paragraph.textContent);
    }
    return { jumps, isAtStart: Number.parseInt(paragraph.textContent.slice(1), 10) < 10 };
  });
  assert.deepEqual(passed, { jumps: [], isAtStart: true });
});
