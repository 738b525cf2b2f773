// Reloads, other tabs and other visitors.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatOf, eventually, mount, openChat, openPage, secondTab, stored } from "../support/browser.mjs";
import { PNG } from "../support/files.mjs";
import { jwt } from "../support/jwt.mjs";

async function reload(page, options) {
  await page.reload();
  await mount(page, options);
}

for (const [persistConversation, afterReload, inNewTab] of [
  [undefined, true, false],
  [true, true, true],
  [false, false, false],
]) {
  test(`with persistConversation ${persistConversation}, the draft lasts wherever the thread does`, async (t) => {
    const options = { persistConversation };
    const first = await openChat(t, options);
    await first.say("Hi");
    await first.shows(["Hi", "Echo: Hi"]);
    await first.input.fill("Half a thought");
    const check = async (tab, isKept) => {
      assert.equal(await tab.input.inputValue(), isKept ? "Half a thought" : "");
      if (isKept) await tab.shows(["Hi", "Echo: Hi"]);
      else await tab.page.getByText("How can I help").waitFor();
    };
    await reload(first.page, options);
    await check(first, afterReload);
    await check(await secondTab(first, options), inNewTab);
    if (persistConversation === false) assert.equal(await stored(first.page), "[{},{}]");
  });
}

test("an answer is picked up after a reload, even under a closed launcher, and can be stopped", async (t) => {
  const { page, server, say, shows, button } = await openChat(t, { placement: "bubble", defaultOpen: true });
  server.reply = (turn) => turn.write("One.");
  await say("Count");
  await shows(["Count", "One."]);
  await reload(page, { placement: "bubble" });
  await eventually(() => server.sent(/stream$/).length, 1);
  server.turns[0].write(" Two.");
  await button("Open Chat").click();
  await shows(["Count", "One. Two."]);
  await button("Stop generating").click();
  await eventually(() => server.turns[0].message.status, "CANCELED");
});

test("a server that cannot be rejoined is asked again until its answer is whole", async (t) => {
  const { page, server, say, shows } = await openChat(t);
  server.override(/stream$/, { status: 404 }, Infinity);
  server.reply = (turn) => turn.write("One.");
  await say("Count");
  await shows(["Count", "One."]);
  await reload(page);
  await eventually(() => server.sent(/stream$/).length > 0);
  server.turns[0].end(" Two.");
  await shows(["Count", "One. Two."]);
  await page.locator("[role=log][aria-busy=false]").waitFor();
});

test("over AG-UI a reload in mid-answer keeps the text, with Retry", async (t) => {
  const { page, server } = await openPage(t);
  const { say, shows, button } = chatOf(page);
  const options = { config: { agUiUrl: `${server.url}/api/agent` } };
  const run =
    (text, ending) =>
    ({ body: { threadId, runId } }) => {
      const events = [
        { type: "RUN_STARTED", threadId, runId },
        { type: "TEXT_MESSAGE_CHUNK", messageId: runId, role: "assistant", delta: text },
        ...ending.map((type) => ({ type, threadId, runId })),
      ];
      const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
      return { type: "text/event-stream", body, staysOpen: !ending.length };
    };
  server.override(/agent$/, run("So far", []));
  server.override(/agent$/, run("All of it", ["RUN_FINISHED"]));
  await mount(page, options);
  await say("Hi");
  await shows(["Hi", "So far"]);
  await reload(page, options);
  await button("Retry").waitFor();
  await shows(["Hi", "So far"]);
  await button("Retry").click();
  await shows(["Hi", "All of it"]);
  assert.deepEqual(
    server.requests.at(-1).body.messages.map(({ content }) => content),
    ["Hi"],
  );
  await reload(page, options);
  await shows(["Hi", "All of it"]);
});

test("a turn that is paused on a navigation resumes on the next page", async (t) => {
  const { page, server, say, shows, url } = await openChat(t);
  const register = () => {
    // On the first page it never returns: the page goes first.
    const go = ({ page }) => location.pathname === `/${page}` || new Promise(() => location.assign(`/${page}`));
    widget.client.registerFunction("go", go, { description: "", parameters: {} });
  };
  const call = { id: "k", type: "client_function", status: "waiting_input", function_name: "go" };
  server.reply = (turn) => {
    if (turn.message.content) turn.end(" Here.");
    else
      turn
        .write("Going.")
        .call({ ...call, arguments: { page: "cart" } })
        .pause("k");
  };
  await page.evaluate(register);
  await say("My cart");
  await page.waitForURL(`${url}/cart`);
  await mount(page);
  await shows(["My cart", "Going."]);
  await page.evaluate(register);
  await shows(["My cart", "Going. Here."]);
});

test("a question that never left is still there after a reload", async (t) => {
  const { page, server, say, shows, button } = await openChat(t);
  server.override(/messages$/, "drop");
  await say("Lost?");
  await button("Retry").waitFor();
  await reload(page);
  await button("Retry").click();
  await shows(["Lost?", "Echo: Lost?"]);
  assert.equal(new Set(server.sent(/messages$/).map(({ body }) => body.idempotency_key)).size, 1);
});

test("the files of a question that never left are named after a reload, and the visitor is told", async (t) => {
  const options = { allowFiles: true };
  const { page, server, say, shows, button, questions, input } = await openChat(t, options);
  const fail = async (text) => {
    server.override(/messages$/, "drop");
    await page.locator("[type=file]").setInputFiles({ name: "a.png", mimeType: "image/png", buffer: PNG });
    await say(text);
    await button("Retry").waitFor();
    for (const _ of ["once", "twice"]) await reload(page, options);
    assert.match(await page.getByRole("alert").textContent(), /files of this message were not kept/);
    await questions.getByText("a.png").waitFor();
  };
  await fail("");
  assert.equal(await button("Retry").count(), 0);
  await button("Edit message").click();
  await fail("Look");
  await button("Edit message").click();
  assert.equal(await input.inputValue(), "Look");
  await fail("Look");
  await button("Retry").click();
  await shows(["Look", "Echo: Look"]);
  assert.equal(await questions.getByText("a.png").count(), 0);
});

test("a thread that cannot be loaded is kept, and one that is gone is forgotten", async (t) => {
  const { page, server, say, shows, button } = await openChat(t);
  await say("Hi");
  await shows(["Hi", "Echo: Hi"]);
  server.override(/conversations\//, "drop");
  await reload(page);
  await button("Retry").click();
  await shows(["Hi", "Echo: Hi"]);
  server.threads.clear();
  await reload(page);
  await page.getByText("How can I help").waitFor();
  await say("Again");
  await shows(["Again", "Echo: Again"]);
  assert.equal(server.sent(/messages$/)[1].body.conversation_id, undefined);
});

test("two tabs stay in step, and a function runs only in the tab that asked", async (t) => {
  const options = { persistConversation: true };
  const first = await openChat(t, options);
  const { server } = first;
  await first.say("One");
  await first.shows(["One", "Echo: One"]);
  const second = await secondTab(first, options);
  await second.shows(["One", "Echo: One"]);
  for (const { page } of [first, second]) {
    await page.evaluate(() =>
      widget.client.registerFunction("look", () => (window.ran = true), { description: "", parameters: {} }),
    );
  }

  const next = server.nextTurn();
  await second.say("Two");
  const turn = (await next).write("Half");
  await first.shows(["One", "Echo: One", "Two", "Half"]);
  await eventually(() => turn.streams.size, 2);
  server.reply = (turn) => turn.end(" done");
  turn.call({ id: "k", type: "client_function", status: "waiting_input", function_name: "look" }).pause("k");
  await first.shows(["One", "Echo: One", "Two", "Half done"]);
  assert.deepEqual(await Promise.all([first, second].map(({ page }) => page.evaluate(() => window.ran))), [
    undefined,
    true,
  ]);

  await first.input.fill("Three");
  await first.button("Send").click();
  await second.shows(["One", "Echo: One", "Two", "Half done", "Three", "done"]);
});

for (const [what, before, after] of [
  ["a token is dropped", { userJwt: jwt({ sub: "ann", iat: 1 }) }, { userJwt: "" }],
  ["another token is set", { userJwt: jwt({ sub: "ann", iat: 1 }) }, { userJwt: jwt({ sub: "bob", iat: 1 }) }],
  ["an email is dropped", { userEmail: "ann@example.com" }, { userEmail: null }],
]) {
  test(`when ${what}, nothing of the last visitor is left, in any tab`, async (t) => {
    const options = { config: before, persistConversation: true, allowFiles: true };
    const first = await openChat(t, options);
    const { page, server, say, shows, input } = first;
    await say("Secret one");
    await shows(["Secret one", "Echo: Secret one"]);
    const second = await secondTab(first, options);
    await second.shows(["Secret one", "Echo: Secret one"]);
    server.override(/messages$/, "drop");
    await say("Secret two");
    await first.button("Retry").waitFor();
    await input.fill("Secret three");
    await page.locator("input[type=file]").setInputFiles({ name: "Secret.png", mimeType: "image/png", buffer: PNG });

    await page.evaluate((config) => widget.client.updateConfig(config), after);
    await Promise.all([shows([]), second.shows([])]);
    assert.doesNotMatch(
      (await page.evaluate(() => widget.element.shadowRoot.firstChild.innerHTML)) + (await stored(page)),
      /Secret|"c1"/,
    );
    assert.equal(await input.inputValue(), "");
    await say("Hello");
    await shows(["Hello", "Echo: Hello"]);
    const [old, , fresh] = server.sent(/messages$/);
    assert.deepEqual([fresh.body.conversation_id, fresh.body.files], [undefined, undefined]);
    assert.notEqual(fresh.headers["x-user-anon-id"], old.headers["x-user-anon-id"]);
  });
}

test("a visitor who signs out between two pages leaves nothing, and a renewed token loses nothing", async (t) => {
  const { page, server, say, shows, input } = await openChat(t, { config: { userJwt: jwt({ sub: "ann", iat: 1 }) } });
  await say("Secret");
  await shows(["Secret", "Echo: Secret"]);
  await input.fill("Secret draft");
  await reload(page, { config: { userJwt: jwt({ sub: "ann", iat: 2 }) } });
  await shows(["Secret", "Echo: Secret"]);
  assert.equal(await input.inputValue(), "Secret draft");

  await reload(page, { config: { userEmail: "bob@example.com" } });
  assert.doesNotMatch((await input.inputValue()) + (await stored(page)), /Secret/);
  await page.evaluate(() => widget.sendMessage("Bob's"));
  await reload(page);
  await page.evaluate(() => widget.sendMessage("Anyone's"));
  await shows(["Anyone's", "Echo: Anyone's"]);
  const [, bobs, anyones] = server.sent(/messages$/).map(({ headers }) => headers["x-user-anon-id"]);
  assert.notEqual(bobs, anyones);
});

test("signing out clears storage under a launcher that was never opened on this page", async (t) => {
  const options = { placement: "bubble", config: { userEmail: "ann@example.com" } };
  const { page, input } = await openChat(t, { ...options, defaultOpen: true });
  await input.fill("Secret");
  await reload(page, options);
  assert.match(await stored(page), /Secret/);
  await page.evaluate(() => widget.client.updateConfig({ userEmail: "" }));
  await eventually(async () => (await stored(page)).includes("Secret"), false);
});
