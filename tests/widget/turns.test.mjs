// Stopping, failing and retrying.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, hasFocus, openChat } from "../support/browser.mjs";
import { PNG } from "../support/files.mjs";
import { gate } from "../support/mock.mjs";

const SEND = /^POST \/messages$/;
const refusal = (status, message) => ({ status, body: { error: { code: "refused", message } } });

test("a proxy's error page gives a clear message, and Retry sends the question once", async (t) => {
  const { page, server, say, shows, button } = await openChat(t);
  server.override(SEND, { status: 502, type: "text/html", body: "<h1>nginx is unhappy</h1>" });
  await say("Hello");
  const alert = await page.getByRole("alert").textContent();
  assert.match(alert, /Something went wrong.*502/);
  assert.doesNotMatch(alert, /nginx/);
  await button("Retry").click();
  await shows(["Hello", "Echo: Hello"]);
  const [first, second] = server.sent(SEND).map(({ body }) => body.idempotency_key);
  assert.ok(first.length >= 16 && first === second);
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a cut stream that cannot be rejoined keeps its text and is marked as failed", async (t) => {
  const { page, server, say, shows, button } = await openChat(t);
  server.override(/\/stream$/, { status: 404 });
  server.reply = (turn) => turn.write("One. Two.").cut();
  await say("Count");
  assert.match(await page.getByRole("alert").textContent(), /connection was lost/);
  await shows(["Count", "One. Two."]);
  await button("Retry").click();
  await button("Stop generating").waitFor();
  await eventually(() => server.turns[0].streams.size, 1);
  server.turns[0].end(" Three.");
  await shows(["Count", "One. Two. Three."]);
});

test("a function that had started when the connection dropped is not run again by the rejoin", async (t) => {
  const { page, server, say, shows } = await openChat(t);
  await page.evaluate(() => {
    window.payments = [];
    const pay = () => new Promise((resolve) => payments.push(resolve));
    widget.client.registerFunction("pay", pay, { description: "", parameters: {} });
  });
  const next = server.nextTurn();
  await say("Pay");
  const turn = (await next).call({ id: "k", type: "client_function", status: "waiting_input", function_name: "pay" });
  await eventually(() => page.evaluate(() => payments.length), 1);
  turn.cut();
  await eventually(() => turn.streams.size, 1);
  turn.write("Paying.").pause("k");
  await shows(["Pay", "Paying."]);
  server.reply = (turn) => turn.end(" Paid.");
  assert.equal(await page.evaluate(() => payments.map((settle) => settle("receipt")).length), 1);
  await shows(["Pay", "Paying. Paid."]);
  assert.equal(server.sent(/submit$/).length, 1);
});

test("a dropped connection is picked up by itself, and the answer can still be stopped", async (t) => {
  const { page, server, say, shows, button } = await openChat(t);
  server.override(/\/stream$/, "drop");
  server.reply = (turn) => {
    turn.write("One.").cut();
    turn.write(" Two.");
  };
  await say("Count");
  await shows(["Count", "One. Two."]);
  await button("Stop generating").click();
  await eventually(() => server.turns[0].message.status, "CANCELED");
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.equal(server.sent(SEND).length, 1);
});

test("an answer that was given up on is picked up when the network is back", async (t) => {
  const { page, server, say, shows, button } = await openChat(t);
  server.override(/\/stream$/, "drop", 4);
  server.reply = (turn) => turn.write("One.").cut();
  await say("Count");
  await button("Retry").waitFor();
  server.turns[0].write(" Two.");
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await shows(["Count", "One. Two."]);
  await button("Stop generating").waitFor();
});

test("an answer that ends in ERROR, or empty, is an alert with Retry", async (t) => {
  const { page, server, say, shows, button } = await openChat(t, { config: { warnOnEmptyReply: false } });
  server.reply = (turn) => turn.end("So far", { status: "ERROR" });
  await say("Hello");
  assert.match(await page.getByRole("alert").textContent(), /could not be finished/);
  await shows(["Hello", "So far"]);
  server.reply = (turn) => turn.end();
  await button("Retry").click();
  await shows(["Hello", ""]);
  server.reply = (turn) => turn.end("At last");
  await button("Retry").click();
  await shows(["Hello", "At last"]);
});

test("after a stop, the next answer streams at once and late frames change nothing", async (t) => {
  const { page, server, say, shows, button, input } = await openChat(t);
  const verdict = gate();
  server.override(/\/stop$/, () => verdict);
  server.reply = (turn) => turn.write(`About ${turn.request.body.content}`);
  await say("cats");
  await shows(["cats", "About cats"]);
  await button("Stop generating").click();
  assert.ok(await hasFocus(input));
  await say("dogs");
  await shows(["cats", "About cats", "dogs", "About dogs"]);
  server.turns[0].write(" late");
  verdict.open();
  await eventually(() => server.turns[0].message.status, "CANCELED");
  server.turns[1].write(" too");
  await shows(["cats", "About cats", "dogs", "About dogs too"]);
  assert.ok(await button("Stop generating").isVisible());
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a stopped answer with no text is removed, and without `allowStop` there is no Stop", async (t) => {
  const { page, server, say, shows, button } = await openChat(t, { allowStop: false });
  server.reply = () => {};
  await say("Hello");
  assert.ok(await button("Writing an answer").isDisabled());
  await page.evaluate(() => widget.stop());
  await shows(["Hello"]);
});

test("a failed send keeps its text and files, and what was typed meanwhile", async (t) => {
  const { page, server, say, shows, button, input, questions } = await openChat(t, { allowFiles: true });
  const failure = gate();
  server.override(SEND, () => failure.then(() => refusal(500, "The upload failed.")));
  const files = ["a.png", "b.png"].map((name) => ({ name, mimeType: "image/png", buffer: PNG }));
  await page.locator("input[type=file]").setInputFiles(files);
  await say("Look");
  await input.pressSequentially("and also");
  failure.open();
  assert.match(await page.getByRole("alert").textContent(), /The upload failed\./);
  assert.equal(await questions.locator("img").count(), 2);
  await button("Retry").dblclick();
  await shows(["Look", "Echo: Look"]);
  assert.equal(await input.inputValue(), "and also");
  assert.equal(server.sent(SEND).length, 2);
  assert.deepEqual(
    server.sent(SEND)[1].body.files.map(({ name }) => name),
    ["a.png", "b.png"],
  );
});

test("a refused message can be taken back into the composer", async (t) => {
  const { page, server, say, shows, button, input } = await openChat(t, { allowFiles: true });
  server.override(SEND, refusal(413, "Too large."));
  await page.locator("input[type=file]").setInputFiles({ name: "a.png", mimeType: "image/png", buffer: PNG });
  await say("Look");
  await input.fill("more");
  await button("Edit message").click();
  await shows([]);
  assert.equal(await input.inputValue(), "Look\nmore");
  await button("Remove a.png").waitFor();
});

test("a 401 is repeated once with a fresh token, and a second one is an error", async (t) => {
  const options = () => ({ config: { userJwt: "stale", getUserJwt: async () => "fresh" } });
  const { page, server, say, shows } = await openChat(t, options);
  server.override(SEND, refusal(401, "Please sign in again."));
  await say("One");
  await shows(["One", "Echo: One"]);
  assert.deepEqual(
    server.sent(SEND).map(({ headers }) => headers.authorization),
    ["Bearer stale", "Bearer fresh"],
  );
  server.override(SEND, refusal(401, "Please sign in again."), Infinity);
  await say("Two");
  assert.match(await page.getByRole("alert").textContent(), /Please sign in again/);
  assert.equal(server.sent(SEND).length, 4);
});

test("Enter keeps the draft during an answer, and sends while only follow-ups are pending", async (t) => {
  const { server, say, shows, input, button } = await openChat(t);
  server.reply = (turn) => turn.write("Text");
  await say("One");
  await shows(["One", "Text"]);
  await say("Two");
  assert.equal(await input.inputValue(), "Two");
  server.turns[0].frame({ status: "DONE" });
  await button("Send").click();
  await shows(["One", "Text", "Two", "Text"]);
});

test("text from before a function call stays, and a visitor who is asked something may type instead", async (t) => {
  const { page, server, say, shows, button } = await openChat(t);
  await page.evaluate(() => widget.client.registerFunction("look", () => 1, { description: "", parameters: {} }));
  const waiting = { status: "waiting_input", arguments: {} };
  server.reply = (turn) => {
    if (turn.request.body.content === "No") return turn.end("Fine");
    if (turn.message.content)
      return turn
        .write(" Found.")
        .call({ id: "ask", type: "confirmation_input", ...waiting })
        .pause("ask");
    turn
      .write("Looking.")
      .call({ id: "k", type: "client_function", function_name: "look", ...waiting })
      .pause("k");
  };
  await say("Find it");
  await shows(["Find it", "Looking. Found."]);
  await page.locator("textarea").first().fill("No");
  await button("Send").click();
  await shows(["Find it", "Looking. Found.", "No", "Fine"]);
});

test("turns that the page starts land in the open thread only if they belong to it", async (t) => {
  const { page, server, say, shows } = await openChat(t);
  await say("Mine");
  await shows(["Mine", "Echo: Mine"]);
  await page.evaluate(async (conversationId) => {
    await widget.client.sendMessage("Elsewhere");
    await widget.client.sendMessage("Here", { conversationId });
  }, server.turns[0].thread.id);
  await shows(["Mine", "Echo: Mine", "Here", "Echo: Here"]);
});
