// The widget in Chromium, against the recipes of examples/ag-ui on real pydantic-ai and LangGraph servers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "../support/axe.mjs";
import { chatOf, eventually, mount, openPage, startHost, strictPolicy } from "../support/browser.mjs";
import { startMock } from "../support/mock.mjs";
import { startFramework } from "./support/frameworks.mjs";

const said = (text) => `You said ${text}, café 😀.`;
const ASKED = "I need your approval.";
const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
  "base64",
);

for (const [framework, paths] of [
  ["pydantic-ai", [""]],
  ["langgraph", ["", "outcome/"]],
]) {
  test(framework, async (t) => {
    // The mock only serves Sago's files.
    const server = await startMock(t);
    const policy = strictPolicy(server.url).replace("connect-src", "connect-src http://127.0.0.1:*");
    const site = await startHost(t, server.url, { policy });
    const agent = await startFramework(framework, site);
    t.after(() => agent.stop());
    const lastCall = async () => (await agent.modelCalls()).at(-1);

    async function open(t, options = {}, path = "") {
      const { page } = await openPage(t, { server });
      const load = async () => {
        await page.goto(site);
        await mount(page, { ...options, config: { agUiUrl: agent.url + path } });
      };
      await load();
      const chat = chatOf(page);
      const isIdle = () => eventually(() => page.evaluate(() => widget.client.isGenerating()), false);
      return { page, load, isIdle, ...chat };
    }

    await t.test("text streams as Markdown, and the model gets the history and the page's context", async (t) => {
      const { page, say, shows, answers, isIdle } = await open(t);
      await page.evaluate(() => widget.client.setContext("cart", { name: "Cart", data: { items: 2 } }));
      await say("hello");
      await shows(["hello", said("hello")]);
      assert.equal(await answers.locator("strong").textContent(), "hello");
      await isIdle();
      await say("again");
      await shows(["hello", said("hello"), "again", said("again")]);
      const { messages, instructions } = await lastCall();
      assert.deepEqual(messages, [
        ["user", "hello"],
        ["assistant", said("**hello**")],
        ["user", "again"],
      ]);
      assert.match(instructions, /Cart: {"items":2}/);
    });

    await t.test("a function of the page runs once", async (t) => {
      const { page, say, shows, isIdle } = await open(t);
      await page.evaluate(() => {
        window.calls = [];
        const parameters = { type: "object", properties: { id: { type: "string" } } };
        const handler = (args) => calls.push(args) && "in Lyon";
        widget.client.registerFunction({ name: "findParcel", description: "Finds a parcel", parameters, handler });
      });
      await say("my parcel");
      await shows(["my parcel", "Let me look.The result was: in Lyon"]);
      await isIdle();
      assert.deepEqual(await page.evaluate(() => calls), [{ id: "42" }]);
    });

    for (const path of paths) {
      await t.test(`an approval at /${path} survives a reload, and is given, refused or left`, async (t) => {
        const { page, load, say, shows, button, answers, isIdle } = await open(t, { persistConversation: true }, path);
        await say("a refund");
        await button("Confirm").waitFor();
        await assertAccessible(page);
        await load();
        await button("Confirm").click();
        await shows(["a refund", `${ASKED}The result was: refunded A-7`]);
        await isIdle();

        await say("another refund");
        await button("Reject").click();
        await answers
          .last()
          .getByText(/The result was: .*denied/)
          .waitFor();
        await isIdle();

        await say("a third refund");
        await button("Confirm").waitFor();
        await say("never mind");
        await answers.last().getByText(said("never mind")).waitFor();
        assert.equal(await button("Confirm").count(), 0);
        const results = (await lastCall()).messages.filter(([role]) => role === "tool");
        assert.deepEqual(
          results.map(([, text]) => text === "refunded A-7"),
          [true, false, false],
        );
      });
    }

    await t.test("a stop in the middle of a call keeps the text, and the next run is accepted", async (t) => {
      const { page, say, shows, button } = await open(t);
      await page.evaluate(() => {
        widget.client.on("stream:message", ({ type }) => {
          window.isCalling ||= type === "TOOL_CALL_START";
        });
      });
      await say("stall in a call");
      await eventually(() => page.evaluate(() => window.isCalling));
      await button("Stop generating").click();
      await say("hello");
      await shows(["stall in a call", "Once upon a time", "hello", said("hello")]);
      assert.deepEqual((await lastCall()).messages, [
        ["user", "stall in a call"],
        ["assistant", "Once upon a time"],
        ["user", "hello"],
      ]);
      assert.equal(await page.getByRole("alert").count(), 0);
    });

    await t.test("an error keeps the text, and Retry asks once more", async (t) => {
      const { page, say, shows, button } = await open(t);
      await say("fail");
      await page.getByRole("alert").getByText("The model is out of order.").waitFor();
      await shows(["fail", "So far so good."]);
      await button("Retry").click();
      await shows(["fail", said("fail")]);
      assert.deepEqual((await lastCall()).messages, [["user", "fail"]]);
    });

    await t.test("an attached image reaches the model", async (t) => {
      const { page, say, shows } = await open(t, { allowFiles: true });
      await page.locator("input[type=file]").setInputFiles({ name: "dot.png", mimeType: "image/png", buffer: PIXEL });
      await say("see");
      await shows(["see", said("see image/png")]);
    });

    await t.test("a site that the agent does not allow is told of CORS, with a link", async (t) => {
      const { page } = await openPage(t, { server, policy, allow: [/blocked by CORS policy/] });
      await mount(page, { config: { agUiUrl: agent.url } });
      await chatOf(page).say("hello");
      const alert = page.getByRole("alert").filter({ hasText: "CORS" });
      assert.match(await alert.getByRole("link").getAttribute("href"), /^https:.*CORS/);
    });
  });
}
