// stored-v1.json is what the first release left in a browser, with the threads that its server had. It must keep opening.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { chatOf, eventually, installClock, mount, openPage } from "../support/browser.mjs";
import { formData } from "../tools/support.mjs";

const FIXTURE = fs.readFileSync(new URL("./stored-v1.json", import.meta.url), "utf8");

async function reopen(t, name, storages = ["localStorage", "sessionStorage"]) {
  const { page, server } = await openPage(t);
  const stored = JSON.parse(FIXTURE.replaceAll("{{sago}}", server.url))[name];
  for (const thread of stored.threads) server.threads.set(thread.id, thread);
  await installClock(page);
  await page.clock.setFixedTime(stored.at);
  for (const name of storages)
    await page.evaluate(([name, it]) => void Object.assign(window[name], it), [name, stored[name]]);
  await mount(page, stored.options);
  return { page, server, stored, ...chatOf(page) };
}

test("a tab's thread, draft and failed question come back, and the question keeps its key", async (t) => {
  const { server, stored, shows, input, button } = await reopen(t, "failed");
  await shows(["Hi", "Echo: Hi", "Lost?", ""]);
  assert.equal(await input.inputValue(), "Half a thought é");
  await button("Retry").click();
  await shows(["Hi", "Echo: Hi", "Lost?", "Echo: Lost?"]);
  const [{ body, headers }] = server.sent(/messages$/);
  const [{ key }] = JSON.parse(Object.values(stored.sessionStorage)[0]).questions;
  assert.deepEqual([body.idempotency_key, headers["x-user-anon-id"]], [key, stored.localStorage.ago_widget_id]);
});

test("a closed launcher picks up the turn that was running", async (t) => {
  const { server, shows, button, input } = await reopen(t, "running");
  await eventually(() => server.sent(/stream$/).length > 0);
  await button("Open Chat").click();
  await shows(["Count", "One."]);
  assert.equal(await input.inputValue(), "Next");
});

test("a new tab finds the kept thread and draft", async (t) => {
  const { shows, button, input } = await reopen(t, "running", ["localStorage"]);
  await button("Open Chat").click();
  await shows(["Count", "One."]);
  assert.equal(await input.inputValue(), "Next");
});

test("a new tab completes the call of a ticket that was made", async (t) => {
  const { page, server } = await reopen(t, "ticket", ["localStorage"]);
  await page.locator(".ago-ticket-form__success").waitFor();
  await eventually(() => formData(server).map(({ ticket_id, subject }) => [ticket_id, subject]), [["81", "Late"]]);
  assert.deepEqual(server.sent(/tickets/), []);
});
