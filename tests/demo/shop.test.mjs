import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, eventually, PHONE } from "../support/browser.mjs";
import { startModel } from "../support/model.mjs";
import { assertPageIsAccessible, openDemo } from "./support.mjs";

async function openShop(t, name, settings) {
  const shop = await openDemo(t, `/demo/shop/${name}.html`, settings);
  const { page, say, answers, button } = shop;
  const pieces = () => page.locator("#pieces b").allTextContents();
  const order = () => page.locator("#order-form [name]").evaluateAll((fields) => fields.map(({ value }) => value));
  /** Waits for the whole answer. */
  const ask = async (text, answer) => {
    const count = await shop.questions.count();
    await say(text);
    await answers.nth(count).getByText(answer).waitFor();
    await button("Stop generating").waitFor({ state: "hidden" });
  };
  return { ...shop, pieces, order, ask, calls: () => page.locator("#calls li").allTextContents() };
}

test("with no model, the agent opens the catalogue and filters it, and the page says how", async (t) => {
  const { page, button, answers, ask, pieces, calls } = await openShop(t, "home");
  await page.getByText("Keyword rules, not a model.").waitFor();
  await button("Show me blue pieces under €40").click();
  await answers.getByText("2 items match.").waitFor();
  await button("Stop generating").waitFor({ state: "hidden" });
  assert.match(page.url(), /catalogue\.html$/);
  assert.deepEqual(await pieces(), ["Blue mug", "Blue bowl"]);
  assert.deepEqual(await calls(), [
    'navigateToPage({"page":"catalogue"})',
    'setPageState({"glaze":"blue","maxPrice":40})',
  ]);

  await ask("Show everything", "12 items match.");
  await page.getByLabel("Glaze").selectOption("rust");
  await ask("most expensive first", "3 items match.");
  assert.deepEqual(await pieces(), ["Rust vase", "Rust jug", "Rust mug"]);

  await page.goBack();
  await page.getByRole("heading", { name: "Stoneware for every day" }).waitFor();
});

test("the agent fills in the order, which survives a reload, and sends it only when told", async (t) => {
  const { page, ask, order } = await openShop(t, "catalogue");
  await ask("Order two green mugs by post", "What should I put for email?");
  await ask("Send the form", "The form cannot be sent yet.");
  await ask("It is name@example.com.", "What should I put for city?");
  await ask("São Paulo", "The form is complete.");
  const filled = ["green mug", "2", "post", "São Paulo", "name@example.com"];
  assert.deepEqual(await order(), filled);

  await page.reload();
  await eventually(order, filled);
  await ask("Don't send it yet", "found nothing to do");
  await page.getByLabel("Quantity").fill("99");
  await ask("Send the form", "The page refused");
  await page.getByLabel("Quantity").fill("3");
  assert.equal(await page.locator("#receipt").textContent(), "");
  await ask("Send the form", "I sent the form.");
  await page.getByText("Order placed.").waitFor();
  assert.equal(await page.locator("#summary figcaption").textContent(), "3 × green mug€57");

  await ask("And a rust jug", "The form is complete.");
  assert.equal(await page.locator("#receipt").textContent(), "");
});

test("an order of one piece has a quantity of one, whatever was ordered before", async (t) => {
  const { ask, order } = await openShop(t, "order");
  await ask("Order two green mugs", "What should I put for delivery?");
  await ask("Make it a pickup", "What should I put for email?");
  assert.deepEqual((await order()).slice(0, 2), ["green mug", "2"]);
  await ask("Order a rust jug", "What should I put for email?");
  assert.deepEqual((await order()).slice(0, 2), ["rust jug", "1"]);
});

test("a quantity out of range is not filled in, and the answer names the limit", async (t) => {
  const { ask, order } = await openShop(t, "home");
  await ask("Order 20 green mugs by post to name@example.com", "I did not change quantity: it must be at most 12.");
  await ask("Make it 0", "it must be at least 1.");
  assert.deepEqual(await order(), ["green mug", "1", "post", "", "name@example.com"]);
});

test("a lower price limit shows the pieces above it, also after an upper limit", async (t) => {
  const { ask, pieces } = await openShop(t, "catalogue");
  await ask("Under 20", "One item matches.");
  await ask("Vases over 60", "2 items match.");
  assert.deepEqual(await pieces(), ["Blue vase", "Rust vase"]);
});

test("a visitor can order with no agent's help, and then again", async (t) => {
  const { page, order, button } = await openShop(t, "order");
  await button("By post, the city is Lisbon").waitFor();
  await page.getByLabel("Piece").selectOption("blue vase");
  await page.getByLabel("Delivery").selectOption("pickup");
  await page.getByLabel("Email").pressSequentially("name@example.com");
  await button("Place order").click();
  await button("Start another").click();
  assert.deepEqual(await order(), ["", "1", "", "", ""]);
});

test("a model on the server drives the shop in place of the rules", async (t) => {
  const steps = [
    { call: "navigateToPage", args: { page: "catalogue" } },
    { call: "setPageState", args: { kind: "jug" } },
  ];
  const model = await startModel(() => [steps.shift() ?? "These pour well."]);
  t.after(model.stop);
  const config = `[[agents]]\nid = "rules"\nkind = "rules"\n${model.config}`;
  const { page, ask, pieces } = await openShop(t, "home", { config });
  await page.getByText("A model answers here.").waitFor();
  await ask("Something for milk?", "These pour well.");
  assert.deepEqual(await pieces(), ["White jug", "Rust jug", "Blue jug"]);
});

test("with only a search agent, the shop says what it lacks", async (t) => {
  const { page } = await openShop(t, "home", { config: '[[agents]]\nid = "docs"\nkind = "search"\n' });
  await page.getByText('a kind = "rules" agent').waitFor();
  assert.equal(await page.locator(".ago-chat-widget").count(), 0);
});

for (const [name, context] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`each page of the shop is accessible on a ${name}`, async (t) => {
    const { page, ask } = await openShop(t, "home", { context });
    await ask("Hello", "I follow keyword rules");
    await assertPageIsAccessible(page);
    await ask("Show mugs", "3 items match.");
    await assertPageIsAccessible(page);
    await ask("Order a blue mug", "What should I put for delivery?");
    await assertPageIsAccessible(page);
  });
}
