// Several users of one browser, against a real server that verifies no token.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serveModel } from "../server/helpers.mjs";
import { chatOf, eventually, mount, openPage, secondTab, stored } from "../support/browser.mjs";
import { jwt } from "../support/jwt.mjs";

const ANN = { userJwt: jwt({ sub: "ann" }) };
const BOB = { userJwt: jwt({ sub: "bob" }) };
const BUBBLE = { placement: "bubble", defaultOpen: true };

async function openSite(t) {
  const { server } = await serveModel(t, () => ["Noted."]);
  return openPage(t, { server });
}

async function sendMessage(page, text) {
  await page.evaluate((text) => widget.sendMessage(text), text);
  await chatOf(page).shows([text, "Noted."]);
}

async function reloadPage(page, options) {
  await page.reload();
  await mount(page, options);
}

const listTitles = (page) => page.evaluate(async () => (await widget.refreshThreads()).map(({ title }) => title));

async function assertNothingIsExposed(page) {
  assert.deepEqual(await listTitles(page), []);
  assert.doesNotMatch(await page.evaluate(() => widget.element.shadowRoot.textContent), /Secret/);
}

for (const [credential, first, second] of [
  ["token", ANN, BOB],
  ["email", { userEmail: "ann@example.com" }, { userEmail: "bob@example.com" }],
  ["opaque token", { userJwt: "opaque-ann" }, { userJwt: "opaque-bob" }],
]) {
  for (const [visitor, config] of [
    ["a guest", {}],
    ["another user", second],
  ]) {
    test(`${visitor} sees nothing of the previous ${credential}'s user, in any tab or placement`, async (t) => {
      const site = await openSite(t);
      await mount(site.page, { ...BUBBLE, config: first });
      await sendMessage(site.page, "Secret");
      await site.page.close();
      for (const options of [{ persistConversation: true }, { persistConversation: false }, BUBBLE]) {
        const { page } = await secondTab(site, { ...options, config });
        await assertNothingIsExposed(page);
      }
    });
  }
}

test("a single-page app that replaces the element exposes nothing of the previous user", async (t) => {
  const { page } = await openSite(t);
  const replaceElement = (config) =>
    page.evaluate(async (config) => {
      const element = document.createElement("sago-chat");
      element.options = { placement: "bubble", defaultOpen: true, config: { baseUrl: SAGO_URL, ...config } };
      document.querySelector("#chat").replaceChildren(element);
      await Promise.resolve();
      window.widget = element.widget;
      await widget.ready;
    }, config);
  await replaceElement(ANN);
  await sendMessage(page, "Secret");
  await replaceElement(BOB);
  await assertNothingIsExposed(page);
});

test("a user keeps their conversations across a signed-out page and a late token", async (t) => {
  const { page } = await openSite(t);
  await mount(page, { config: ANN });
  await sendMessage(page, "Secret");
  await reloadPage(page);
  await assertNothingIsExposed(page);
  await page.evaluate((config) => widget.client.updateConfig(config), ANN);
  assert.deepEqual(await listTitles(page), ["Secret"]);
});

test("a guest who gives an email keeps the conversation, and the next guest does not get it", async (t) => {
  const site = await openSite(t);
  await mount(site.page, { persistConversation: true });
  await sendMessage(site.page, "Secret");
  await site.page.evaluate(() => widget.client.updateConfig({ userEmail: "ann@example.com" }));
  await site.page.evaluate(() => widget.sendMessage("More"));
  await chatOf(site.page).shows(["Secret", "Noted.", "More", "Noted."]);
  await assertNothingIsExposed((await secondTab(site, BUBBLE)).page);
});

test("a guest's open tab gives up the id that a user takes over in another tab", async (t) => {
  const site = await openSite(t);
  await mount(site.page, { persistConversation: true });
  const { page } = await secondTab(site, { persistConversation: true, config: ANN });
  await sendMessage(page, "Secret");
  await assertNothingIsExposed(site.page);
  await chatOf(page).shows(["Secret", "Noted."]);
});

test("a session's id, passed on as widgetId, is not the previous user's", async (t) => {
  const { page } = await openSite(t);
  await mount(page, { config: ANN });
  await sendMessage(page, "Secret");
  await page.reload();
  const conversationCount = await page.evaluate(async (config) => {
    const { AgoClient, createConversationSession } = await Sago.load();
    const client = new AgoClient({ baseUrl: SAGO_URL, widgetId: createConversationSession().widgetId, ...config });
    return (await client.getConversations()).data.length;
  }, BOB);
  assert.equal(conversationCount, 0);
});

test("a stale tab removes only the previous user's AG-UI conversations", async (t) => {
  const site = await openSite(t);
  const toOptions = (user) => ({ persistConversation: true, config: { agUiUrl: `${site.server.url}/ag-ui`, ...user } });
  // As in the back/forward cache, this tab hears nothing until its `pageshow` event.
  await site.page.evaluate(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  await mount(site.page, toOptions(ANN));
  await sendMessage(site.page, "Secret");
  const { page } = await secondTab(site, toOptions(BOB));
  await sendMessage(page, "Mine");

  await site.page.evaluate(() => dispatchEvent(new Event("pageshow")));
  await chatOf(site.page).shows([]);
  await reloadPage(site.page, toOptions(BOB));
  assert.deepEqual(await listTitles(site.page), ["Mine"]);
  assert.doesNotMatch(await stored(site.page), /Secret/);
});

test("a guest's tab leaves a signed-in user's tab and last conversation alone", async (t) => {
  const site = await openSite(t);
  const options = { persistConversation: true, config: ANN };
  await mount(site.page, options);
  await sendMessage(site.page, "Secret");
  await assertNothingIsExposed((await secondTab(site, BUBBLE)).page);
  assert.deepEqual(await listTitles(site.page), ["Secret"]);
  await (await secondTab(site, options)).shows(["Secret", "Noted."]);
});

for (const [change, applyChange] of [
  [
    "signs out",
    async (site) => {
      const { page } = await secondTab(site, { config: ANN });
      await page.evaluate(() => widget.client.updateConfig({ userJwt: "" }));
    },
  ],
  ["is replaced", (site) => secondTab(site, { config: BOB })],
]) {
  test(`when a user ${change} in one tab, another tab drops their conversation and token`, async (t) => {
    const site = await openSite(t);
    const { page } = site;
    await mount(page, { ...BUBBLE, config: ANN });
    await sendMessage(page, "Secret");
    const anonymousId = await page.evaluate(() => widget.session.widgetId);
    await chatOf(page).input.fill("Secret draft");

    await applyChange(site);
    await chatOf(page).shows([]);
    await eventually(() => page.evaluate(() => widget.client.getUserIdentity().hasJwt), false);
    await assertNothingIsExposed(page);
    assert.doesNotMatch(await stored(page), new RegExp(`Secret|${anonymousId}`));
  });
}
