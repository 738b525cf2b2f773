// Options, callbacks and the handle.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatOf, eventually, mount, openChat, openPage } from "../support/browser.mjs";

test("a bad target, config or placement throws at once and leaves nothing behind", async (t) => {
  const { page } = await openPage(t);
  const errors = await page.evaluate(() => {
    const config = { baseUrl: SAGO_URL };
    const calls = [
      ["#none", { config }],
      ["#chat"],
      ["#chat", { config: { baseUrl: " " } }],
      ["#chat", { config, placement: "top" }],
    ];
    return calls.map((args) => {
      try {
        return Sago.mountChatWidget(...args);
      } catch (error) {
        return error.code ?? error.message;
      }
    });
  });
  assert.match(errors.join("|"), /#none.*\|config_missing_base_url\|config_missing_base_url\|.*placement/);
  assert.equal(await page.locator(".ago-chat-widget").count(), 0);
});

test("`sendMessage` keeps its order, skips blanks, resolves at the end and never throws a failure", async (t) => {
  const options = () => {
    window.calls = [[], []];
    return { onMessageSent: (text) => calls[0].push(text), onMessageReceived: (message) => calls[1].push(message) };
  };
  const { page, server, shows, input } = await openChat(t, options);
  await input.fill("My draft");
  await page.evaluate(() => Promise.all([" One ", " ", "Two"].map((text) => widget.sendMessage(text))));
  assert.equal(server.threads.size, 1);
  server.override(/messages$/, "drop");
  await page.evaluate(() => widget.sendMessage("Three", [new File(["x"], "x.txt")]));
  await shows(["One", "Echo: One", "Two", "Echo: Two", "Three", ""]);
  const [one, two] = server.turns.map(({ message: { id, content } }) => ({ id, content }));
  assert.deepEqual(await page.evaluate(() => calls), [
    ["One", "Two", "Three"],
    [one, two],
  ]);
  assert.equal(await input.inputValue(), "My draft");
});

test("`newConversation` stops the turn and clears the thread, the draft and what is stored", async (t) => {
  const { page, server, say, shows, input } = await openChat(t, { persistConversation: true });
  server.reply = (turn) => turn.write("Slow");
  await say("Hi");
  await shows(["Hi", "Slow"]);
  assert.equal(await page.evaluate(() => widget.session.getLastActiveThread()), server.turns[0].thread.id);
  await input.fill("Draft");
  await page.getByRole("button", { name: "New chat" }).waitFor();
  await page.evaluate(() => widget.newConversation());
  await shows([]);
  await eventually(() => server.turns[0].message.status, "CANCELED");
  assert.equal(await input.inputValue(), "");
  assert.equal(await page.evaluate(() => widget.session.getLastActiveThread()), null);
});

test("callbacks may throw, send and destroy", async (t) => {
  const options = () => ({
    onMessageSent(text) {
      if (text === "Last") widget.destroy();
      throw new Error("The page's own fault");
    },
    onMessageReceived: ({ content }) => widget.sendMessage(content === "Echo: First" ? "Second" : "Last"),
  });
  const { page, server, say } = await openChat(t, options, { allow: [/page's own fault/] });
  await say("First");
  await page.locator(".ago-chat-widget").waitFor({ state: "detached" });
  await page.evaluate(async () => {
    widget.destroy();
    widget.open();
    await Promise.all([widget.sendMessage("Too late"), widget.stop(), widget.ready]);
  });
  assert.deepEqual(
    server.sent(/messages$/).map(({ body }) => body.content),
    ["First", "Second"],
  );
});

test("follow-ups stand under the last answer only, and a page may take or disable their clicks", async (t) => {
  const { page, server, say, shows, button } = await openChat(t, { showAgentName: true });
  server.reply = (turn) => turn.end("Sure", { follow_up_replies: [`After ${turn.request.body.content}`] });
  await say("A");
  await button("After A").click();
  await shows(["A", "Sure", "After A", "Sure"]);
  await eventually(() => page.locator(".ago-message__followup-btn").allTextContents(), ["After After A"]);
  assert.deepEqual(await page.locator(".ago-message__agent").allTextContents(), ["Support", "Support"]);

  await mount(page, () => ({ onFollowUpClick: (reply) => (window.clicked = reply) }));
  await button("After After A").click();
  assert.equal(await page.evaluate(() => clicked), "After After A");
  await mount(page, { onFollowUpClick: false });
  assert.ok(await button("After After A").isDisabled());
  assert.equal(server.turns.length, 2);
});

test("a static welcome shows only while the thread is empty", async (t) => {
  const { page, say, shows } = await openChat(t, { welcomeMessage: "Hello **you**", placeholder: "Go on" });
  assert.equal(await page.locator(".ago-chat-widget__welcome strong").textContent(), "you");
  await page.getByPlaceholder("Go on").waitFor();
  await say("Hi");
  await shows(["Hi", "Echo: Hi"]);
  assert.equal(await page.locator(".ago-chat-widget__welcome").count(), 0);
});

test("a streaming welcome is typed a word at a time, ends on a send, and skips a resumed thread", async (t) => {
  const { page } = await openPage(t);
  const { say, shows, button } = chatOf(page);
  const welcomeMessage = { message: "One two three", mode: "streaming", followUpReplies: ["Go"] };
  // The test decides when each word is due.
  await page.evaluate(() => {
    window.setInterval = (tick) => Object.assign(window, { tick }) && 0;
  });
  await mount(page, { welcomeMessage });
  await shows([""]);
  for (const text of ["One", "One two", "One two three", "One two three"]) {
    assert.equal(await button("Go").count(), 0);
    await page.evaluate(() => tick());
    await shows([text]);
  }
  await button("Go").waitFor();
  await page.evaluate(() => widget.newConversation());
  await shows([""]);
  await say("Hi");
  await shows(["One two three", "Hi", "Echo: Hi"]);
  await mount(page, { welcomeMessage });
  await shows(["Hi", "Echo: Hi"]);
});

test("a borrowed client outlives the widget, and the module mounts one with no wait", async (t) => {
  const { page, server } = await openPage(t);
  const seen = await page.evaluate(async () => {
    const { AgoClient, mountChatWidget } = await Sago.load();
    const client = new AgoClient({ baseUrl: SAGO_URL });
    const heard = [];
    client.on("message:complete", ({ content }) => heard.push(content));
    const borrower = Sago.mountChatWidget("#chat", { client });
    await borrower.sendMessage("One");
    borrower.destroy();
    await client.sendMessage("Two");
    const owner = mountChatWidget("#chat", { config: { baseUrl: SAGO_URL } });
    return [heard, borrower.client === client, owner.client instanceof AgoClient, owner.session];
  });
  assert.deepEqual(seen, [["Echo: One", "Echo: Two"], true, true, undefined]);
  assert.equal(server.files.filter((name) => /^\/sago-[\da-f]+\.wasm$/.test(name)).length, 1);
});

test("the session and an owned client use one id", async (t) => {
  const widgetId = "an-id-that-the-page-chose";
  const { page, server } = await openChat(t, { persistConversation: { widgetId }, loadThreads: true });
  await page.evaluate(() => widget.sendMessage("Hi"));
  await eventually(() => page.evaluate(() => widget.threads.map(({ title }) => title)), ["Hi"]);
  assert.deepEqual([...new Set(server.requests.map(({ headers }) => headers["x-user-anon-id"]))], [widgetId]);
});
