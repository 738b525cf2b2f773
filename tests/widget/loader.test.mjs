// What happens before the wasm runs.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { chatOf, eventually, hasFocus, mount, openPage } from "../support/browser.mjs";
import { jwt } from "../support/jwt.mjs";
import { gate } from "../support/mock.mjs";

const dist = new URL("../../dist/", import.meta.url);
const read = (name) => fs.readFileSync(new URL(name, dist), "utf8");

async function openWithSlowWasm(t, config) {
  const { page, server } = await openPage(t);
  const wasm = gate();
  server.override(/\.wasm$/, () => wasm);
  await page.evaluate((config) => {
    window.widget = Sago.mountChatWidget("#chat", { config: { baseUrl: SAGO_URL, ...config } });
  }, config);
  return { page, server, wasm, ...chatOf(page) };
}

test("no file can build markup from a string", () => {
  for (const name of fs.readdirSync(dist).filter((name) => /^(sago|runtime-.*)\.js$/.test(name))) {
    assert.doesNotMatch(read(name), /innerHTML|insertAdjacentHTML|new Function/, name);
  }
});

test("the text area takes typing before the wasm, and keeps its text, caret and focus after", async (t) => {
  const { page, server, wasm, input } = await openWithSlowWasm(t);
  await input.fill("Hello world");
  await input.evaluate((area) => {
    window.first = area;
    area.setSelectionRange(5, 5);
  });
  const box = await input.boundingBox();
  await eventually(() => server.files.some((name) => name.startsWith("/runtime-")));
  wasm.open();
  await page.evaluate(() => widget.ready);
  await page.keyboard.type(",");
  assert.deepEqual(await input.evaluate((area) => [area === first, area.value]), [true, "Hello, world"]);
  assert.deepEqual(await input.boundingBox(), box);
});

test("an early Enter is sent when it can be, once, and later typing stays", async (t) => {
  const { wasm, input, say, shows } = await openWithSlowWasm(t);
  await say("Early");
  await input.press("Enter");
  await input.pressSequentially("Later");
  wasm.open();
  await shows(["Early", "Echo: Early"]);
  assert.equal(await input.inputValue(), "Later");
  assert.ok(await hasFocus(input));
});

for (const [what, userJwt, left] of [
  ["a renewed token", jwt({ sub: "ann", iat: 2 }), "Ann's. Later."],
  ["another visitor's token", jwt({ sub: "bob", iat: 1 }), " Later."],
  ["a sign-out", "", " Later."],
]) {
  test(`${what} before the wasm leaves "${left}" in the box`, async (t) => {
    const { page, wasm, input } = await openWithSlowWasm(t, { userJwt: jwt({ sub: "ann", iat: 1 }) });
    await input.fill("Ann's.");
    await page.evaluate((userJwt) => widget.client.updateConfig({ userJwt }), userJwt);
    assert.equal(await input.inputValue(), "");
    await input.pressSequentially(" Later.");
    wasm.open();
    await page.evaluate(() => widget.ready);
    assert.equal(await input.inputValue(), left);
  });
}

test("early calls are queued in order, and early reads say what to await", async (t) => {
  const { page, server, wasm } = await openWithSlowWasm(t);
  const early = await page.evaluate(() => {
    const { client } = widget;
    window.early = { client, heard: [] };
    client.on("message:complete", ({ content }) => early.heard.push(content));
    client.setContext("cart", { data: 2 });
    client.updateConfig({ agent: "sales" });
    client.registerFunction({ name: "look", description: "", parameters: {}, handler: () => 1 });
    early.sent = widget.sendMessage("Hi");
    try {
      client.getRegisteredFunctions();
    } catch (error) {
      return [client.isGenerating(), error.message];
    }
  });
  assert.equal(early[0], false);
  assert.match(early[1], /await .*ready.*getRegisteredFunctions/);
  wasm.open();
  const late = await page.evaluate(() =>
    early.sent.then(() => [early.heard, early.client.getRegisteredFunctions().length]),
  );
  assert.deepEqual(late, [["Echo: Hi"], 1]);
  const { agent_id, client_context, client_functions } = server.requests[0].body;
  assert.deepEqual([agent_id, client_context.entries.cart.data, client_functions[0].name], ["sales", 2, "look"]);
});

test("a widget that is destroyed while loading never starts", async (t) => {
  const { page, server, wasm } = await openWithSlowWasm(t);
  await page.evaluate(() => {
    const sent = widget.sendMessage("Hi");
    widget.destroy();
    return sent;
  });
  wasm.open();
  await page.evaluate(() => Sago.load().then(() => {}));
  assert.deepEqual([server.requests, await page.evaluate(() => sessionStorage.length)], [[], 0]);
});

test("a closed launcher costs nothing until it is used", async (t) => {
  const { page, server, context } = await openPage(t);
  await page.evaluate(() => {
    window.shifts = [];
    new PerformanceObserver((list) => shifts.push(...list.getEntries())).observe({ type: "layout-shift" });
  });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await mount(page, { placement: "bubble" });
  await page.evaluate(() => {
    widget.client.on("message:complete", () => {});
    widget.client.updateConfig({ userEmail: "ann@example.com" });
    widget.client.enableAutoPageContext();
    JSON.stringify({ ...widget });
    return widget.stop();
  });
  await page.locator(".ago-chat-widget-teaser").waitFor();
  assert.deepEqual([requests, server.files, await context.cookies()], [[], ["/sago.js"], []]);
  assert.deepEqual(await page.evaluate(() => [localStorage.length, sessionStorage.length, shifts.length]), [0, 0, 0]);
  await page.locator(".ago-chat-widget-launcher").hover();
  await eventually(() => server.sent(/conversations$/).length, 1);
});

test("`sago-chat/widget` imports with no DOM, and mounts in a page", async (t) => {
  assert.equal(typeof (await import(new URL("widget.mjs", dist))).mountChatWidget, "function");
  const { page } = await openPage(t, { html: '<!doctype html><div id="chat"></div>' });
  await page.evaluate(async () => {
    const { mountChatWidget } = await import(`${SAGO_URL}/widget.mjs`);
    mountChatWidget("#chat", { config: { baseUrl: SAGO_URL } }).sendMessage("Hi");
  });
  await chatOf(page).shows(["Hi", "Echo: Hi"]);
});
