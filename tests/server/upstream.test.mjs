// Real AG-UI frameworks behind the server, each on a scripted model.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, describe, test } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { AgoClient } from "@useago/sdk";
import { startFramework } from "../ag-ui/support/frameworks.mjs";
import { startServer } from "../support/server.mjs";
import { collect, PNG, until, visitor } from "./helpers.mjs";

for (const framework of ["pydantic-ai", "langgraph"]) {
  describe(framework, () => {
    let upstream;
    let server;
    before(async () => {
      upstream = await startFramework(framework);
      server = await startServer({ config: `[[agents]]\nid = "up"\nkind = "ag-ui"\nurl = "${upstream.url}"` });
    });
    after(() => Promise.all([upstream.stop(), server.stop()]));
    const connect = () => new AgoClient({ baseUrl: server.url, widgetId: randomUUID() });
    const lastCall = async () => (await upstream.modelCalls()).at(-1);

    test("gains history, uploads, context and the ticket tool", async () => {
      const client = connect();
      client.setContext("cart", { data: { items: 2 } });
      const { conversationId } = await client.sendMessage("one", { files: [new File([PNG], "a.png")] });
      assert.equal((await client.sendMessage("two", { conversationId })).content, "You said **two**, café 😀.");
      const { messages, tools, instructions } = await lastCall();
      assert.deepEqual(messages, [
        ["user", "one image/png"],
        ["assistant", "You said **one image/png**, café 😀."],
        ["user", "two"],
      ]);
      assert(tools.includes("ago_ticketing") && instructions.includes('cart: {"items":2}'));
    });

    test("calls a function of the page", async () => {
      const client = connect();
      client.registerFunction({
        name: "findParcel",
        description: "Finds",
        parameters: { type: "object" },
        handler: (args) => args,
      });
      const completed = client.waitFor("message:complete");
      await client.sendMessage("my parcel");
      const answer = await completed;
      assert.equal(answer.status, "DONE");
      assert.match(answer.content, /^Let me look\.\n\nThe result was: \{"id": ?"42"\}$/);
    });

    for (const [decide, result] of [
      ["confirmToolCall", /refunded A-7$/],
      ["rejectToolCall", /denied/],
    ]) {
      test(`asks for approval, and goes on after ${decide}`, async () => {
        const client = connect();
        const paused = await client.sendMessage("a refund");
        assert.equal(paused.status, "WAITING_CLIENT");
        await client[decide](paused.toolCalls.find(({ type }) => type === "confirmation_input").id);
        assert.match((await client.continueMessage(paused.id)).content, result);
        assert.match(
          (await client.sendMessage("bye", { conversationId: paused.conversationId })).content,
          /^You said \*\*bye/,
        );
      });
    }

    test("answers a new message in place of an approval", async () => {
      const me = visitor(server);
      const { thread } = await me.ask("a refund");
      for (const word of ["no", "bye"]) {
        assert.equal(
          (await me.ask(word, { conversation_id: thread })).text,
          `You said **${word}**, café 😀.`,
          server.log(),
        );
      }
      const results = (await lastCall()).messages.filter(([role]) => role === "tool");
      assert.equal(results.length, 1, JSON.stringify(await lastCall()));
      assert.doesNotMatch(results[0][1], /refunded/);
    });

    test("is stopped in mid-call, and the thread goes on", async () => {
      const me = visitor(server);
      const { id, thread } = await collect(await me.send("stall in a call"), (answer) => answer.text);
      await me.post(`messages/${id}/stop`);
      // LangGraph lets its model run on when the connection closes.
      if (framework === "pydantic-ai") await until(async () => (await lastCall()).cancelled);
      assert.match((await me.ask("bye", { conversation_id: thread })).text, /^You said \*\*bye/, server.log());
    });

    test("fails with its text kept, and its reason in the log only", async () => {
      const answer = await visitor(server).ask("fail");
      assert.deepEqual([answer.status, answer.text], ["ERROR", "So far so good."]);
      assert.doesNotMatch(JSON.stringify(answer), /out of order/);
      await until(() => server.log().includes("agent up failed"));
    });

    test("answers an AG-UI client", async () => {
      const initialMessages = [{ id: "u", role: "user", content: "hi" }];
      const { newMessages } = await new HttpAgent({ url: `${server.url}/ag-ui`, initialMessages }).runAgent();
      assert.equal(newMessages.at(-1).content, "You said **hi**, café 😀.");
    });
  });
}
