// A stream that breaks at each kind of boundary, on both wires, as the visitor sees it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, finished, result, STARTED, say as text } from "../ag-ui/support/agent.mjs";
import { chatOf, eventually, installClock, mount, openPage } from "../support/browser.mjs";
import { startMock } from "../support/mock.mjs";
import { startProxy, upTo } from "../support/proxy.mjs";

const WHOLE = "First.Café.Last.";

/** Each gives its options, the route of a send, and the questions that its server now holds. */
const WIRES = {
  AGO(mock) {
    mock.reply = (turn) => {
      turn.write("First.").write("Café.").call({ id: "c", type: "status_message", tool_name: "look_up" });
      turn.write("Last.").end();
    };
    const stored = (question) =>
      [...mock.threads.values()].flatMap(({ messages }) => messages).filter(({ content }) => content === question);
    return { config: {}, route: /POST .*messages$/, stored };
  },
  "AG-UI"(mock, url) {
    const run = ({ body: { runId: id } }) => {
      const events = [STARTED, ...text(id, "First.", "Café."), ...call(`c${id}`, "look_up"), result(`c${id}`, "1")];
      events.push(...text(`${id}+`, "Last."), finished());
      return { type: "text/event-stream", body: events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("") };
    };
    mock.override(/agent$/, run, Infinity);
    const stored = () => mock.requests.at(-1).body.messages.filter(({ role }) => role === "user");
    return { config: { agUiUrl: `${url}/api/agent` }, route: /agent$/, stored };
  },
};

const frameEnd = (bytes, mark) => bytes.indexOf("\n\n", bytes.indexOf(mark)) + 2;

/** Where it breaks, and the text that has come by then. */
const BOUNDARIES = {
  "before the first byte": [() => 0, ""],
  "inside the first frame": [() => 20, ""],
  "after the ids": [(bytes) => frameEnd(bytes, "data"), ""],
  "between two texts": [(bytes) => frameEnd(bytes, "First."), "First."],
  "inside a character": [(bytes) => bytes.indexOf("é") + 1, "First."],
  "inside a frame's blank line": [(bytes) => frameEnd(bytes, "Café.") - 1, "First."],
  "inside a tool call": [(bytes) => bytes.indexOf("look_up"), "First.Café."],
  "before the last frame": [(bytes) => bytes.lastIndexOf("data: "), WHOLE],
};

const BREAKS = {
  cut: (response) => response.end(),
  reset: (response) => response.destroy(),
  stalled: () => {},
  corrupted: (response, rest) =>
    response.end(Buffer.concat([Buffer.from("\n\ndata: \0<html>\xff\n\n", "latin1"), rest])),
};

for (const [wire, setUp] of Object.entries(WIRES)) {
  test(`over ${wire}, a broken stream recovers, or keeps its text and recovers on Retry`, async (t) => {
    const mock = await startMock(t);
    const proxy = await startProxy(t, mock);
    const { config, route, stored } = setUp(mock, proxy.url);
    const { page } = await openPage(t, { server: proxy });
    await installClock(page);
    await mount(page, { config });
    const { say, questions, answers, input } = chatOf(page);
    const shown = async () => (await answers.locator(".ago-message__content").textContent()).replace(/\s/g, "");
    const retry = page.getByRole("alert").getByRole("button", { name: "Retry" });
    const isIdle = () => page.locator("[role=log][aria-busy=false] .ago-message--assistant").isVisible();

    for (const [how, then] of Object.entries(BREAKS)) {
      for (const [where, [end, arrived]] of Object.entries(BOUNDARIES)) {
        const name = `${how} ${where}`;
        await t.test(name, async () => {
          await page.evaluate(() => widget.newConversation());
          const hasArrived = () => eventually(async () => (await shown()).slice(0, arrived.length), arrived);
          // A browser drops what it has not yet handed over when a connection is reset.
          const fault = upTo(end, (...rest) => hasArrived().then(() => then(...rest)));
          await Promise.all([proxy.spoil(route, fault), say(name)]);
          await input.fill("A draft");
          if (how === "stalled") await eventually(() => page.clock.fastForward("05:00").then(isIdle));
          await eventually(isIdle);
          await hasArrived();
          if (await retry.isVisible()) {
            await retry.click();
            await retry.waitFor({ state: "detached" });
          }
          await eventually(isIdle);
          await eventually(shown, WHOLE);
          assert.deepEqual(
            [
              await questions.count(),
              stored(name).length,
              await page.getByRole("alert").count(),
              await input.inputValue(),
            ],
            [1, 1, 0, "A draft"],
          );
        });
      }
    }
  });
}
