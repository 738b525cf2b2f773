// A rating outlives the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { finished, say } from "../ag-ui/support/agent.mjs";
import { eventually, openChat } from "../support/browser.mjs";
import { BACKENDS, openAgentChat } from "./backends.mjs";

const getPressedThumbs = (page) =>
  page.locator(".ago-feedback__thumb[aria-pressed=true]").evaluateAll((all) => all.map((it) => it.ariaLabel));

const getStoredFeedback = (page) =>
  page.evaluate(async () => {
    const [{ id }] = await widget.client.getConversations();
    return (await widget.client.getMessages(id)).at(-1).feedback;
  });

for (const backend of BACKENDS) {
  test(`${backend}: a rating is restored after a reload, and its comment survives later ratings`, async (t) => {
    const chat = await openAgentChat(t, backend, () => [...say("m", "Hello."), finished()], { feedback: true });
    const { page, button } = chat;
    const [comment, send] = [page.locator(".ago-feedback__comment"), page.locator(".ago-feedback__send")];
    await chat.say("Hi");
    await button("Not helpful").click();
    await button("Inaccurate").click();
    await comment.fill("Old price");
    await send.click();
    await page.locator(".ago-feedback__thanks").waitFor();

    await chat.reload();
    await eventually(() => getPressedThumbs(page), ["Not helpful"]);
    await button("Not helpful").click();
    assert.equal(await comment.inputValue(), "Old price");
    await button("Incomplete").click();
    await send.click();
    const expected = { rating: "negative", reasons: ["inaccurate", "incomplete"], comment: "Old price" };
    await eventually(() => getStoredFeedback(page), expected);

    await button("Helpful").click();
    await eventually(async () => (await getStoredFeedback(page)).rating, "positive");
    assert.equal((await getStoredFeedback(page)).comment, "Old price");
    if (backend === "AG-UI") assert.equal(await page.evaluate(() => RATINGS.at(-1).comment), "Old price");
    await chat.reload();
    await eventually(() => getPressedThumbs(page), ["Helpful"]);
  });
}

test("a feedback field of an unknown shape is ignored", async (t) => {
  const { page, server, shows } = await openChat(t, { feedback: true });
  const values = ["positive", { rating: 5 }, { rating: "positive", reasons: 1 }];
  const { id } = server.addThread(values.flatMap((feedback) => ["Q", { content: "A", feedback }]));
  await page.evaluate((id) => widget.openConversation(id), id);
  await shows(["Q", "A", "Q", "A", "Q", "A"]);
  await eventually(() => getPressedThumbs(page), ["Helpful"]);
});
