// What the widget makes of the server's turns.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, mount, openChat } from "../support/browser.mjs";
import { gate, NEVER, scratch, serve, serveModel } from "./helpers.mjs";

test("a page that reloads in mid-answer joins it, and streams the rest", async (t) => {
  const [second, third] = [gate(), gate()];
  const { server, model } = await serveModel(t, () => ["One", second.opened, " two", third.opened, " three."]);
  const { page, say, shows, button } = await openChat(t, {}, { server });
  await say("Count");
  await shows(["Count", "One"]);
  await page.reload();
  const rejoined = page.waitForResponse(/\/stream$/);
  await mount(page);
  await rejoined;
  second.open();
  await shows(["Count", "One two"]);
  third.open();
  await shows(["Count", "One two three."]);
  await button("Send").waitFor();
  assert.equal(model.requests.length, 1);
});

test("after a crash in mid-answer, Retry gives one question and one answer", async (t) => {
  const data = scratch(t);
  const { server, model } = await serveModel(t, () => ["Half", NEVER], { data });
  const { say, shows, button, answers } = await openChat(t, {}, { server });
  await say("Count");
  await shows(["Count", "Half"]);
  await server.stop("SIGKILL");
  model.script = () => ["Whole."];
  const again = await serve(t, { data, config: model.config, port: new URL(server.url).port });
  await button("Retry").click();
  await eventually(async () => (await answers.last().textContent()).includes("Whole."));
  const stored = async () => (await again.inbox("conversations.csv")).match(/"(user|assistant)".*"/g);
  await eventually(stored, ['"user","DONE","Count"', '"assistant","DONE","Whole."']);
});
