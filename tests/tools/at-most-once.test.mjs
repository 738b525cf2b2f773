// A page function starts at most once, across reloads and tabs, on both protocols and a real server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serveModel } from "../server/helpers.mjs";
import { chatOf, eventually, mount, openPage, secondTab, stored } from "../support/browser.mjs";

/** Calls `pay` for a question that starts with "Pay", and repeats a function's result as its answer. */
function* runScript({ body }) {
  const { role, content } = body.messages.at(-1);
  if (role === "tool") yield `Result: ${content}`;
  else if (content.startsWith("Pay")) yield { call: "pay", args: { amount: 5 } };
  else yield "Noted.";
}

/** The handler returns only once the test calls `window.finishPayment`. */
const registerPay = (page, requiresApproval) =>
  page.evaluate((requiresApproval) => {
    const handler = () => {
      recordStart();
      return new Promise((resolve) => {
        window.finishPayment = () => resolve("receipt-7");
      });
    };
    widget.client.registerFunction({ name: "pay", description: "Pays.", handler, requiresApproval });
  }, requiresApproval);

async function openShop(t, protocol, requiresApproval = true) {
  const { server, model } = await serveModel(t, runScript);
  const site = await openPage(t, { server });
  const config = protocol === "AG-UI" ? { agUiUrl: `${server.url}/ag-ui` } : {};
  const options = { persistConversation: true, config };
  const shop = {
    ...site,
    ...chatOf(site.page),
    startCount: 0,
    getResultCount: () => model.requests.filter(({ body }) => body.messages.at(-1).role === "tool").length,
    async remount() {
      await mount(site.page, options);
      await registerPay(site.page, requiresApproval);
    },
    /** A tab that shows the card too, since it heard nothing from the first. */
    async openIsolatedTab() {
      await site.context.addInitScript(() => {
        BroadcastChannel.prototype.postMessage = () => {};
      });
      const tab = await secondTab(site, options);
      await registerPay(tab.page, requiresApproval);
      return tab;
    },
  };
  await site.context.exposeFunction("recordStart", () => void shop.startCount++);
  await shop.remount();
  await shop.say("Pay now");
  if (requiresApproval) await shop.button("Approve").waitFor();
  return shop;
}

async function finishPayment(page) {
  await page.waitForFunction(() => window.finishPayment);
  await page.evaluate(() => finishPayment());
}

/** The card may vanish by itself, once its tab has heard of the other's decision. */
const pressApprove = (tab) =>
  tab.button("Approve").evaluateAll((buttons) => {
    for (const button of buttons) button.click();
  });

for (const protocol of ["sago-server", "AG-UI"]) {
  for (const requiresApproval of [true, false]) {
    const kind = requiresApproval ? "an approved function" : "a function";
    test(`${protocol}: ${kind} that a reload interrupts has an unknown outcome, and does not restart`, async (t) => {
      const shop = await openShop(t, protocol, requiresApproval);
      if (requiresApproval) await shop.button("Approve").click();
      await eventually(() => shop.startCount, 1);
      await shop.page.reload();
      await shop.remount();
      await shop.answers.getByText(/Result: .*outcome is unknown/).waitFor();
      assert.deepEqual([shop.startCount, await shop.button("Approve").count()], [1, 0]);
    });
  }

  test(`${protocol}: a function that outlives its widget gives its result to the next one`, async (t) => {
    const shop = await openShop(t, protocol);
    await shop.button("Approve").click();
    await eventually(() => shop.startCount, 1);
    await shop.remount();
    await finishPayment(shop.page);
    await shop.answers.getByText(/Result: .*receipt-7/).waitFor();
    assert.equal(shop.startCount, 1);
  });

  test(`${protocol}: a function that is approved in two tabs runs once, and both show its answer`, async (t) => {
    const shop = await openShop(t, protocol);
    const other = await shop.openIsolatedTab();
    await other.button("Approve").waitFor();
    await shop.button("Approve").click();
    await eventually(() => shop.startCount, 1);
    await other.button("Approve").click();
    await finishPayment(shop.page);
    for (const tab of [shop, other]) await tab.answers.getByText(/Result: .*receipt-7/).waitFor();
    assert.deepEqual([shop.startCount, shop.getResultCount()], [1, 1]);
  });

  test(`${protocol}: a function that is rejected in one tab cannot be approved in another`, async (t) => {
    const shop = await openShop(t, protocol);
    const other = await shop.openIsolatedTab();
    await other.button("Reject").click();
    await other.answers.getByText(/Result: .*user_rejected/).waitFor();
    await pressApprove(shop);
    await shop.answers.getByText(/Result: .*user_rejected/).waitFor();
    assert.deepEqual([shop.startCount, shop.getResultCount()], [0, 1]);
  });

  test(`${protocol}: a new message in another tab ends a pending approval`, async (t) => {
    const shop = await openShop(t, protocol);
    const other = await shop.openIsolatedTab();
    await other.button("Approve").waitFor();
    await other.say("never mind");
    await other.answers.getByText("Noted.").waitFor();
    await pressApprove(shop);
    await shop.answers.getByText("Noted.").waitFor();
    assert.equal(shop.startCount, 0);
  });
}

test("a result that a reload kept from the server is delivered by the next page, then removed", async (t) => {
  const shop = await openShop(t, "sago-server", false);
  await shop.context.route(/submit$/, () => shop.page.reload().then(shop.remount), { times: 1 });
  await finishPayment(shop.page);
  await shop.answers.getByText(/Result: .*receipt-7/).waitFor();
  assert.equal(shop.startCount, 1);
  assert.doesNotMatch(await stored(shop.page), /receipt-7/);
});

test("an approval card goes as soon as another tab sends a new message", async (t) => {
  const shop = await openShop(t, "sago-server");
  const other = await secondTab(shop, { persistConversation: true });
  await other.questions.getByText("Pay now").waitFor();
  await other.say("never mind");
  await shop.answers.getByText("Noted.").waitFor();
  assert.equal(await shop.button("Approve").count(), 0);
});
