// The main job against the real server, from a script tag on a second origin.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, mount, openChat } from "../support/browser.mjs";
import { PNG, SVG } from "../support/files.mjs";
import { gate } from "../support/mock.mjs";
import { startModel } from "../support/model.mjs";
import { FAULTS, startProxy } from "../support/proxy.mjs";
import { startServer } from "../support/server.mjs";

const docs = { "returns.md": "# Returns\n\nYou can return a parcel within **thirty days**.\n" };

async function realServer(t, config) {
  const server = await startServer({ docs, config });
  t.after(() => server.stop());
  return server;
}

test("an answer with sources, a real image inline, impostors as downloads, and one ticket", async (t) => {
  const server = await realServer(t);
  const { page, say, answers, questions, button } = await openChat(t, { allowFiles: true }, { server });

  await page.locator(".ago-chat-input input[type=file]").setInputFiles([
    { name: "real.png", mimeType: "image/png", buffer: PNG },
    { name: "fake.png", mimeType: "image/png", buffer: Buffer.from("<script>alert(1)</script>") },
    { name: "drawing.svg", mimeType: "image/svg+xml", buffer: SVG },
  ]);
  await say("How do I return a parcel?");
  await answers.locator("strong", { hasText: "thirty days" }).waitFor();
  assert.match(await answers.locator(".ago-message__sources").textContent(), /^1Returns/);

  const images = () =>
    questions.locator("img").evaluateAll((all) => all.map((it) => [it.alt, it.src.slice(0, 5), it.naturalWidth]));
  await eventually(images, [["real.png", "http:", 1]]);
  const downloads = await questions.locator("a[download]").evaluateAll((all) => all.map((it) => it.download));
  assert.deepEqual(downloads, ["fake.png", "drawing.svg"]);

  await button("Send").waitFor();
  await say("I want to talk to a person");
  await page.getByLabel("Your Email").fill("visitor@example.com");
  await page.getByLabel("Subject").fill("A dented parcel");
  await page.getByLabel("Detailed context").fill("It came with a dent.");
  await button("Submit").dblclick();
  await page.locator(".ago-ticket-form__success").waitFor();
  const tickets = await server.inbox("tickets.csv");
  assert.equal(tickets.match(/A dented parcel/g).length, 1);
  assert.match(tickets, /visitor@example\.com/);
});

test("a stopped answer keeps its text, also after a reload", async (t) => {
  const model = await startModel(async function* () {
    yield "The first half";
    yield gate();
  });
  t.after(() => model.stop());
  const server = await realServer(t, model.config);
  const { page, say, shows, button } = await openChat(t, {}, { server });

  await say("Tell me everything");
  await shows(["Tell me everything", "The first half"]);
  const told = page.waitForResponse((response) => response.url().endsWith("/stop"));
  await button("Stop generating").click();
  await told;
  await model.requests[0].closed;
  await button("Send").waitFor();

  await page.reload();
  await mount(page);
  await shows(["Tell me everything", "The first half"]);
  await page.getByText("Stopped").waitFor();
});

test("when a stop never arrives, the next question is still answered", async (t) => {
  let turns = 0;
  const model = await startModel(async function* () {
    yield ++turns === 1 ? "The first half" : "Short";
    if (turns === 1) yield gate();
  });
  t.after(() => model.stop());
  const proxy = await startProxy(t, await realServer(t, model.config));
  const { say, shows, button } = await openChat(t, {}, { server: proxy });

  await say("Tell me everything");
  await shows(["Tell me everything", "The first half"]);
  await Promise.all([proxy.spoil(/stop$/, FAULTS["never arrives"]), button("Stop generating").click()]);
  await say("Less");
  await shows(["Tell me everything", "The first half", "Less", "Short"]);
});
