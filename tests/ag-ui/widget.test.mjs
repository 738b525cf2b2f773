// What the widget does only for an AG-UI agent, in Chromium against a scripted one.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { frame } from "../client/support/backend.mjs";
import { chatOf, eventually, mount, openChat, openPage } from "../support/browser.mjs";
import { call, finished, interrupted, STARTED, say as text } from "./support/agent.mjs";

const echo = ({ messages, runId }) => [...text(runId, `re: ${messages.at(-1).content}`), finished()];

/** A page with an agent at `/agent` of Sago's server, which answers each input with the events of `script`. */
async function openAgent(t, script, options) {
  const { page, context, server, url } = await openPage(t);
  const inputs = [];
  await context.route(`${server.url}/agent`, (route) => {
    inputs.push(route.request().postDataJSON());
    const body = [STARTED, ...script(inputs.at(-1), inputs.length)].map(frame).join("");
    return route.fulfill({ body, contentType: "text/event-stream", headers: { "access-control-allow-origin": "*" } });
  });
  await mount(page, options);
  return { page, context, url, inputs, ...chatOf(page) };
}

test("a form interrupt is filled in, and its values go to the agent", async (t) => {
  const properties = {
    size: { title: "Size", type: "string", enum: ["S", "M"] },
    count: { title: "Count", type: "integer" },
  };
  const form = {
    id: "i",
    reason: "input_required",
    message: "Which ones?",
    responseSchema: { type: "object", properties, required: ["size", "count"] },
  };
  const script = (input, count) => (count === 1 ? [interrupted(form)] : echo(input));
  const { page, say, button, answers, inputs } = await openAgent(t, script, () => ({
    config: { agUiUrl: `${SAGO_URL}/agent` },
  }));
  await say("Shirts");
  await page.getByLabel("Size").selectOption("M");
  await page.getByLabel("Count").fill("2");
  await button("Submit").click();
  await answers.getByText("re: Shirts").waitFor();
  assert.deepEqual(inputs[1].resume, [{ interruptId: "i", status: "resolved", payload: { size: "M", count: 2 } }]);
});

test("thumbs and the ticket form show only with the page's callbacks, which then get them", async (t) => {
  const script = (input) =>
    input.tools.length
      ? [...text("a", "Here you go."), ...call("c", "ago_ticketing", '{"subject":"Late","body":"Very"}'), finished()]
      : echo(input);
  const { page, say, button, shows, inputs } = await openAgent(t, script, () => ({
    feedback: true,
    config: { agUiUrl: `${SAGO_URL}/agent` },
  }));
  await say("Hi");
  await shows(["Hi", "re: Hi"]);
  await button("Copy answer").waitFor({ state: "attached" });
  assert.deepEqual([await button("Helpful").count(), inputs[0].tools], [0, []]);

  await page.evaluate(() => widget.destroy());
  await mount(page, () => {
    window.got = [];
    const onTicket = ({ subject, email }) => got.push([subject, email]) && { id: "7" };
    const onFeedback = ({ rating, content }) => got.push([rating, content]);
    const ticketForm = { showPriority: false, showTypology: false };
    return {
      feedback: true,
      persistConversation: false,
      config: { agUiUrl: `${SAGO_URL}/agent`, onTicket, onFeedback, ticketForm },
    };
  });
  await say("A person, please");
  await button("Helpful").click();
  await page.getByLabel("Your Email").fill("ada@shop.test");
  await button("Submit").click();
  await page.locator(".ago-ticket-form__success").waitFor();
  assert.deepEqual(await page.evaluate(() => got), [
    ["positive", "Here you go."],
    ["Late", "ada@shop.test"],
  ]);
});

test("a kept thread is shared by two tabs with its state, and goes at sign-out", async (t) => {
  const options = () => ({
    persistConversation: true,
    config: { agUiUrl: `${SAGO_URL}/agent`, userEmail: "ada@shop.test" },
  });
  const { page, context, url, say, shows, inputs } = await openAgent(t, echo, options);
  await page.evaluate(() => widget.client.setState({ secret: 1 }));
  await say("secret 1");
  await shows(["secret 1", "re: secret 1"]);
  await eventually(() => page.evaluate(() => widget.client.isGenerating()), false);

  const other = await context.newPage();
  await other.goto(url);
  await mount(other, options);
  await chatOf(other).shows(["secret 1", "re: secret 1"]);
  // News can outrun the storage that it tells of, so the storage's own event must be enough.
  await other.evaluate(() => {
    BroadcastChannel.prototype.postMessage = () => {};
  });
  await chatOf(other).say("secret 2");
  await shows(["secret 1", "re: secret 1", "secret 2", "re: secret 2"]);
  assert.deepEqual([inputs[1].state, inputs[1].messages.length], [{ secret: 1 }, 3]);
  await other.close();

  await page.evaluate(() => widget.client.updateConfig({ userEmail: null }));
  await shows([]);
  assert.doesNotMatch(
    await page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }])),
    /secret/,
  );
});

test("a page on the AGO wire loads the AG-UI part only when its client is given an agent", async (t) => {
  const isSplit = fs.readdirSync(new URL("../../dist", import.meta.url)).some((name) => name.startsWith("sago-ag-ui"));
  if (!isSplit) return t.skip("A debug build has no parts.");
  const { page, server, say, answers } = await openChat(t);
  const loadsPart = () =>
    page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.includes("sago-ag-ui")));
  await say("Hi");
  await answers.locator(".ago-message__content").getByText(/\w/).first().waitFor();
  assert.equal(await loadsPart(), false);

  const body = [STARTED, ...text("a", "From the agent"), finished()].map(frame).join("");
  await page.route(`${server.url}/agent`, (route) =>
    route.fulfill({ body, headers: { "access-control-allow-origin": "*" } }),
  );
  const answer = await page.evaluate(() => {
    widget.client.updateConfig({ agUiUrl: `${SAGO_URL}/agent` });
    return widget.client.sendMessage("Hi");
  });
  assert.deepEqual([answer.content, await loadsPart()], ["From the agent", true]);
});
