// What `<sago-chat>` keeps when its options change.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatOf, eventually, hasFocus, openPage, stored, styleOf } from "../support/browser.mjs";
import { gate, startMock } from "../support/mock.mjs";

/** Opens a page whose element has `options`, a page function and a context entry. */
async function openElement(t, options, server) {
  const html = '<!doctype html><sago-chat id="chat"></sago-chat><script src="{{sago}}/sago.js"></script>';
  const opened = await openPage(t, { html, server });
  const { page } = opened;
  const setOptions = (changes) =>
    page.evaluate((changes) => {
      chat.options = { config: { baseUrl: SAGO_URL }, ...chat.options, ...changes };
    }, changes);
  await setOptions(options);
  await page.evaluate(() => {
    window.client = chat.widget.client;
    client.registerFunction({ name: "getCart", description: "", parameters: {}, handler: () => 1 });
    client.setContext("cart", { data: 2 });
  });
  return { ...opened, ...chatOf(page), setOptions };
}

function assertHasPageState({ body }) {
  assert.deepEqual([body.client_functions?.[0].name, body.client_context?.entries.cart.data], ["getCart", 2]);
}

for (const persistConversation of [true, false]) {
  test(`the client, the open panel, the conversation and the draft survive, with persistConversation ${persistConversation}`, async (t) => {
    const options = { placement: "bubble", persistConversation };
    const { page, server, setOptions, say, shows, button, input } = await openElement(t, options);
    await button("Open Chat").click();
    await say("One");
    const expected = ["One", "Echo: One"];
    for (const changes of [{ colorScheme: "dark" }, { title: "Help" }, { language: "de" }, { placement: "right" }]) {
      await shows(expected);
      await input.fill("A draft");
      await setOptions(changes);
      await shows(expected);
      assert.deepEqual(
        [await input.inputValue(), await input.isVisible(), await hasFocus(input)],
        ["A draft", true, true],
      );
      await input.press("Enter");
      expected.push("A draft", "Echo: A draft");
      await shows(expected);
      assertHasPageState(server.sent(/messages$/).at(-1));
    }
    assert.equal(server.threads.size, 1);
    assert.equal(await styleOf(page.getByRole("dialog", { name: "Help" }), "color-scheme"), "dark");
    await button("Senden").waitFor();
  });
}

test("a draft's files survive an option that needs a new view", async (t) => {
  const { page, server, setOptions, say, shows } = await openElement(t, { allowFiles: true });
  await page.locator("[type=file]").setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("a") });
  await page.getByText("a.txt").waitFor();
  await setOptions({ title: "Help" });
  await page.getByText("Help", { exact: true }).waitFor();
  await page.getByText("a.txt").waitFor();
  await say("Look");
  await shows(["Look", "Echo: Look"]);
  assert.equal(server.sent(/messages$/)[0].body.files[0].name, "a.txt");
});

test("calls that were queued before the wasm ran survive, and so does the client that took them", async (t) => {
  const server = await startMock(t);
  const wasm = gate();
  server.override(/\.wasm$/, () => wasm);
  const { page, setOptions, shows } = await openElement(t, {}, server);
  await setOptions({ title: "Help" });
  wasm.open();
  await page.evaluate(() => chat.widget.sendMessage("Hi"));
  await shows(["Hi", "Echo: Hi"]);
  assertHasPageState(server.sent(/messages$/)[0]);
  assert.equal(await page.evaluate(() => client.getRegisteredFunctions().length), 1);
});

test("a running answer continues in the new view", async (t) => {
  const { page, server, setOptions, say, shows } = await openElement(t, { persistConversation: false });
  server.reply = (turn) => turn.write("One");
  await say("Count");
  await shows(["Count", "One"]);
  const rejoined = page.waitForResponse(/\/stream$/);
  await setOptions({ title: "Help" });
  await rejoined;
  server.turns[0].end(" two");
  await shows(["Count", "One two"]);
});

test("a running AG-UI answer ends before the view is replaced", async (t) => {
  const server = await startMock(t);
  const finish = gate();
  server.override(/ag-ui$/, async ({ body: { threadId, runId } }) => {
    await finish;
    const events = [
      { type: "RUN_STARTED", threadId, runId },
      { type: "TEXT_MESSAGE_CHUNK", messageId: "answer", role: "assistant", delta: "Done" },
      { type: "RUN_FINISHED", threadId, runId },
    ];
    return { type: "text/event-stream", body: events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("") };
  });
  const config = { agUiUrl: `${server.url}/api/ag-ui` };
  const { page, setOptions, say, shows } = await openElement(t, { config }, server);
  await say("Hi");
  await eventually(() => server.sent(/ag-ui$/).length, 1);
  await setOptions({ title: "Help", placement: "right", defaultOpen: true });
  finish.open();
  await page.getByRole("dialog", { name: "Help" }).waitFor();
  await shows(["Hi", "Done"]);
});

test("another agent keeps the client but starts a conversation, and another server gets a new client", async (t) => {
  const { page, server, setOptions, say, shows } = await openElement(t, {});
  await say("One");
  await shows(["One", "Echo: One"]);
  await setOptions({ config: { baseUrl: server.url, agent: "sales" } });
  await say("Two");
  await shows(["Two", "Echo: Two"]);
  assertHasPageState(server.sent(/messages$/)[1]);
  assert.equal(server.sent(/messages$/)[1].body.agent_id, "sales");

  await page.evaluate(() => client.updateConfig({ userJwt: "token" }));
  await setOptions({ config: { baseUrl: `${server.url}/api/other` } });
  assert.equal(await page.evaluate(() => chat.widget.client.getUserIdentity().hasJwt), false);
});

test("a sign-out that comes with another change clears the conversation and the draft", async (t) => {
  const server = await startMock(t);
  const config = { baseUrl: server.url, userEmail: "ann@example.com" };
  const { page, setOptions, say, shows, input } = await openElement(t, { config }, server);
  await say("Hi");
  await shows(["Hi", "Echo: Hi"]);
  await input.fill("A draft");
  await setOptions({ config: { baseUrl: server.url }, title: "Help" });
  await page.getByRole("region", { name: "Help" }).locator("[role=log][aria-busy=false]").waitFor();
  await shows([]);
  assert.equal(await input.inputValue(), "");
});

test("a callback inside another option is the latest that was given", async (t) => {
  const { page, server, say, shows } = await openElement(t, {});
  for (const token of ["stale", "fresh"]) {
    await page.evaluate((token) => {
      chat.options = { config: { baseUrl: SAGO_URL, getUserJwt: () => token } };
    }, token);
  }
  server.override(/messages$/, { status: 401 });
  await say("Hi");
  await shows(["Hi", "Echo: Hi"]);
  assert.equal(server.sent(/messages$/)[1].headers.authorization, "Bearer fresh");
});

test("turning `persistConversation` on and off keeps the client, and storage follows the option", async (t) => {
  const { page, server, setOptions, say, shows } = await openElement(t, { persistConversation: false });
  const sendAndReadStorage = async (text) => {
    await say(text);
    await shows([text, `Echo: ${text}`]);
    const request = server.sent(/messages$/).at(-1);
    assertHasPageState(request);
    return (await stored(page)).includes(request.headers["x-user-anon-id"]);
  };
  assert.equal(await sendAndReadStorage("One"), false);
  await setOptions({ persistConversation: true });
  assert.equal(await sendAndReadStorage("Two"), true);
  await setOptions({ persistConversation: false });
  assert.equal(await sendAndReadStorage("Three"), false);
});
