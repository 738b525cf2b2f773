// The age of a conversation in the bubble's history.
import { test } from "node:test";
import { eventually, openChat } from "../support/browser.mjs";

for (const [options, expected] of [
  [{}, "now"],
  [{ language: "de" }, "jetzt"],
  [{ labels: { timeAgo: { now: "nyss" } } }, "nyss"],
  [{ labels: { timeAgo: { minutes: "{n} min sedan" } } }, "1 min sedan"],
]) {
  test(`a conversation under a minute old reads "${expected}"`, async (t) => {
    const { page, server } = await openChat(t, { placement: "bubble", defaultOpen: true, ...options });
    const { last_message_at: time } = server.addThread(["Hi", "Hello"]);
    await page.clock.setFixedTime(Date.parse(time) + 20_000);
    await page.evaluate(() => widget.showScreen("history"));
    await eventually(() => page.locator(".ago-chat-widget__thread-age").allTextContents(), [expected]);
  });
}
