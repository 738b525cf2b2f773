// Pages that mount by tag, swap their body, mount again and again, or mount two.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatOf, eventually, mount, openPage, strictPolicy } from "../support/browser.mjs";
import { startMock } from "../support/mock.mjs";
import { hostPage } from "./pages.mjs";

test("a script tag mounts a launcher from its attributes, but takes no id from them", async (t) => {
  const { page, server } = await openPage(t, { html: hostPage("self-mounting") });
  const { button, say, shows } = chatOf(page);
  await button("Open Help").click();
  await button("Attach files").waitFor();
  await say("Hi");
  await shows(["Hi", "Echo: Hi"]);
  const [{ body, headers }] = server.sent(/messages$/);
  assert.equal(body.agent_id, "sales");
  assert.match(headers["x-user-anon-id"], /^[\da-f-]{36}$/);
});

test("`data-target` mounts inline, also from a tag that comes before its target", async (t) => {
  const tag =
    '<script src="{{sago}}/sago.js" data-ago-base-url="{{sago}}" data-target="#chat" data-height="300"></script>';
  const { page } = await openPage(t, { html: `<!doctype html>${tag}<div id="chat"></div>` });
  await page.evaluate(() => Sago.widget.sendMessage("Hi"));
  await chatOf(page.locator("#chat")).shows(["Hi", "Echo: Hi"]);
  assert.equal((await page.locator("#chat").boundingBox()).height, 300);
});

test("one working widget remains when the body is swapped or morphed, or the tag runs again", async (t) => {
  const server = await startMock(t);
  // This page adds a script tag, which Trusted Types would not let it do.
  const policy = strictPolicy(server.url).replace(/; require-trusted.*/, "");
  const { page } = await openPage(t, { server, policy, html: hostPage("self-mounting") });
  const { button, say, shows, input } = chatOf(page);
  const swap = () => document.body.replaceWith(document.createElement("body"));
  const morph = () => document.body.replaceChildren(document.createElement("main"));
  const runAgain = () => {
    const tag = document.createElement("script");
    for (const { name, value } of document.querySelector("script").attributes) tag.setAttribute(name, value);
    document.body.append(tag);
    return new Promise((resolve) => tag.addEventListener("load", () => resolve()));
  };
  const texts = [];
  for (const change of [() => {}, swap, morph, runAgain, swap]) {
    await page.evaluate(change);
    await page.evaluate(() => Sago.widget.open());
    assert.equal(await page.locator(".ago-chat-widget").count(), 1);
    await shows(texts);
    await button("Attach files").waitFor();
    await say(`${texts.length}`);
    texts.push(`${texts.length}`, `Echo: ${texts.length}`);
    await shows(texts);
    await page.locator("[role=log][aria-busy=false]").waitFor();
    assert.equal(await input.inputValue(), "");
  }
  await page.evaluate(() => Sago.widget.destroy());
  await page.evaluate(morph);
  assert.equal(await page.locator(".ago-chat-widget").count(), 0);
});

test("fifty mounts, one of them in mid-answer, leave no listener, timer or request", async (t) => {
  const { page, server, context } = await openPage(t, { html: hostPage("counting") });
  const { say, shows } = chatOf(page);
  const devtools = await context.newCDPSession(page);
  const listeners = async () => {
    await devtools.send("HeapProfiler.collectGarbage");
    const counts = [];
    for (const expression of ["window", "document", "visualViewport"]) {
      const { result } = await devtools.send("Runtime.evaluate", { expression });
      counts.push(
        (await devtools.send("DOMDebugger.getEventListeners", { objectId: result.objectId })).listeners.length,
      );
    }
    return counts;
  };
  await page.locator("#chat").count();
  await page.locator("#chat").evaluate(() => {});
  const before = await listeners();

  server.reply = (turn) => turn.write("One.");
  await mount(page);
  await say("Count");
  await shows(["Count", "One."]);
  await page.evaluate(async () => {
    window.gone = [];
    for (let round = 0; round < 50; round++) {
      widget.destroy();
      gone.push(new WeakRef(widget.element));
      const placement = ["inline", "bubble", "left"][round % 3];
      widget = Sago.mountChatWidget("#chat", {
        config: { baseUrl: SAGO_URL },
        placement,
        allowFiles: true,
        defaultOpen: true,
      });
      if (round % 2) await widget.ready;
    }
    widget.destroy();
  });
  await eventually(() => server.turns[0].streams.size, 0);
  await eventually(() => page.evaluate(() => live.size), 0);
  assert.deepEqual(await listeners(), before);
  // The test's own locators hold on to the first.
  await eventually(async () => {
    await devtools.send("HeapProfiler.collectGarbage");
    return page.evaluate(() => gone.slice(1).filter((element) => element.deref()).length);
  }, 0);

  await mount(page);
  await eventually(() => server.turns[0].streams.size, 1);
  server.turns[0].end(" Two.");
  await shows(["Count", "One. Two."]);
});

test("two widgets keep their messages apart, also after a reload", async (t) => {
  const { page } = await openPage(t, { html: hostPage("two-widgets") });
  const [first, second] = [0, 1].map((index) => chatOf(page.locator("section").nth(index)));
  await page.evaluate(() => Promise.all([widgets[0].sendMessage("A"), widgets[1].sendMessage("B")]));
  await Promise.all([first.shows(["A", "Echo: A"]), second.shows(["B", "Echo: B"])]);
  await page.reload();
  await Promise.all([first.shows(["A", "Echo: A"]), second.shows(["B", "Echo: B"])]);
  await page.evaluate(() => widgets[0].destroy());
  await second.say("C");
  await second.shows(["B", "Echo: B", "C", "Echo: C"]);
});
