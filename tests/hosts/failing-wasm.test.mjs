// Pages on which the wasm is missing, forbidden, mislabelled, slow or broken.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertAccessible } from "../support/axe.mjs";
import { chatOf, mount, openChat, openPage, strictPolicy } from "../support/browser.mjs";
import { file, gate, startMock } from "../support/mock.mjs";

/** Gives the alert, and what the page was told: by callback, by event and by `ready`. */
async function failure(page, meanwhile) {
  await page.evaluate(() => {
    window.told = [];
    document.addEventListener("sago-error", () => told.push("event"));
    const options = { contactUrl: "mailto:help@example.com", onLoadError: () => told.push("callback") };
    window.widget = Sago.mountChatWidget("#chat", { config: { baseUrl: SAGO_URL }, ...options });
    widget.ready.catch(() => told.push("ready"));
  });
  await meanwhile?.();
  assert.match(await page.getByRole("alert").textContent(), /could not be loaded/);
  assert.equal(await page.getByRole("link", { name: "Contact us" }).getAttribute("href"), "mailto:help@example.com");
  assert.deepEqual(await page.evaluate(() => told), ["event", "callback", "ready"]);
}

test("WebAssembly is undefined", async (t) => {
  const { page } = await openPage(t, { init: () => delete window.WebAssembly });
  await failure(page);
  await assertAccessible(page);
});

test("the policy forbids WebAssembly", async (t) => {
  const server = await startMock(t);
  const policy = strictPolicy(server.url).replace("'wasm-unsafe-eval'", "");
  const { page } = await openPage(t, { server, policy, allow: [/wasm-eval|WebAssembly/] });
  await failure(page);
});

for (const [what, route] of [
  ["wasm", /\.wasm$/],
  ["runtime script", /runtime-/],
]) {
  test(`the ${what} gives 404, and trying again works with the draft kept`, async (t) => {
    const { page, server } = await openPage(t);
    const { input, button, shows } = chatOf(page);
    server.override(route, { status: 404 });
    await failure(page);
    await input.fill("Still here");
    await button("Try again").click();
    await page.getByRole("log").waitFor();
    await input.press("Enter");
    await shows(["Still here", "Echo: Still here"]);
  });
}

test("a download that stalls is reported, and used if it ends after all", async (t) => {
  const { page, server } = await openPage(t);
  const wasm = gate();
  server.override(/\.wasm$/, () => wasm);
  await page.clock.install();
  await failure(page, () => page.clock.fastForward(30_000));
  wasm.open();
  await page.getByRole("log").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("wasm that is served as application/octet-stream still loads", async (t) => {
  const server = await startMock(t);
  server.override(/\.wasm$/, ({ route }) => ({ ...file(route.slice(4)), type: "application/octet-stream" }), Infinity);
  const { say, shows, button } = await openChat(t, { allowFiles: true }, { server });
  await button("Attach file").waitFor();
  await say("Hi");
  await shows(["Hi", "Echo: Hi"]);
});

test("every file that the script loads is named after its content", async (t) => {
  const { page, server } = await openChat(t, { allowFiles: true });
  await page.evaluate(() => Sago.load().then(() => {}));
  assert.deepEqual(
    server.files.filter((name) => !/-[\dA-Za-z]{8,}\.\w+$/.test(name)),
    ["/sago.js"],
  );
  assert.ok(
    server.files.length > 3 &&
      server.files.every((name) => fs.existsSync(new URL(`../../dist${name}`, import.meta.url))),
  );
});

const PANIC = { allow: [/unreachable|RuntimeError|panicked/] };

/** Leptos cannot go on without an element that it asked for. */
function sabotage() {
  const { createElement } = document;
  document.createElement = () => {
    document.createElement = createElement;
    throw new Error("Refused");
  };
}

test("after a panic every widget says so, and the draft survives a reload", async (t) => {
  const { page, input } = await openChat(t, () => ({ onLoadError: (error) => (window.told = error.name) }), PANIC);
  await page.evaluate(() => Sago.mountChatWidget("body", { config: { baseUrl: SAGO_URL }, onLoadError() {} }).ready);
  await input.first().fill("My draft");
  await page.evaluate(`(${sabotage})(); void widget.sendMessage("Hi")`);
  await page.getByRole("alert").filter({ hasText: "Your draft is safe" }).nth(1).waitFor();
  assert.equal(await page.evaluate(() => told), "RuntimeError");
  await input.first().pressSequentially(", and more");
  await input.first().press("Enter");
  await page.reload();
  await mount(page);
  assert.equal(await input.inputValue(), "My draft, and more");
});

test("a question whose sending meets a panic is there after a reload, once", async (t) => {
  const { page, server, input, button, shows } = await openChat(t, {}, PANIC);
  await input.fill("My question");
  await page.evaluate(`addEventListener("keydown", ${sabotage}, { capture: true, once: true })`);
  await input.press("Enter");
  await page.getByText("stopped working").waitFor();
  await page.reload();
  await mount(page);
  await page.locator("[role=log][aria-busy=false]").waitFor();
  if (await button("Retry").isVisible()) await button("Retry").click();
  await shows(["My question", "Echo: My question"]);
  assert.equal(server.turns.length, 1);
});

test("a panic leaves the draft in reach on any screen, and says so if a reload would lose it", async (t) => {
  const options = { placement: "bubble", defaultOpen: true, persistConversation: false };
  const { page, input, button } = await openChat(t, options, PANIC);
  await input.fill("My draft");
  await button("Chats").click();
  await page.getByText("No chat history yet").waitFor();
  await page.evaluate(`(${sabotage})(); widget.showScreen("chat")`);
  await page.getByRole("alert").getByText("Copy your draft").waitFor();
  assert.deepEqual([await input.isVisible(), await input.inputValue()], [true, "My draft"]);
  assert.deepEqual(
    await page
      .getByRole("dialog")
      .getByRole("button")
      .evaluateAll((all) => all.map((it) => it.ariaLabel)),
    ["Close chat"],
  );
});
