// Agents that number their calls from zero in every run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deferred, tool } from "../client/support/harness.mjs";
import { call, completed, connect, echo, outline, result, run } from "./support/agent.mjs";

/** Looks up each question, and repeats the result. */
function looksUp(response, request) {
  const { role, content } = request.body.messages.at(-1);
  return (role === "user" ? run(call("0", "look", JSON.stringify({ content }))) : echo)(response, request);
}

async function connectLookUps(t) {
  const parts = await connect(t, [looksUp]);
  const results = { A: deferred(), B: deferred() };
  parts.client.register(tool("look", ({ content }) => results[content].promise));
  return { ...parts, results };
}

test("a result goes to the thread that asked for it", async (t) => {
  const { client, results } = await connectLookUps(t);
  for (const id of ["A", "B"]) await client.sendMessage(id, { conversationId: id });
  for (const id of ["A", "B"]) {
    const answer = await completed(client, () => results[id].resolve(`for ${id}`));
    assert.deepEqual([answer.conversationId, answer.content], [id, `re: for ${id}`]);
  }
});

test("the late result of a stopped answer does not answer the next question", async (t) => {
  const { client, results } = await connectLookUps(t);
  await client.sendMessage("A", { conversationId: "c" });
  await client.stop();
  await client.sendMessage("B", { conversationId: "c" });
  results.A.resolve("for A");
  await client.waitFor("function:result");
  assert.equal((await completed(client, () => results.B.resolve("for B"))).content, "re: for B");
});

test("in a later round, another call under a used id runs, and a repeat does not", async (t) => {
  const { client, inputs } = await connect(t, [
    run(call("0", "find", '{"a":1,"b":2}')),
    run(call("0", "find", '{"b": 2, "a": 1}'), call("1", "find", '{"a":3}')),
    run(call("0", "cancel", '{"a":4}'), call("1", "find", '{"a":5}')),
    run(call("0", "find", '{"a":1,"b":2}'), call("1", "search"), result("1", "found")),
    echo,
  ]);
  const ran = [];
  client.register(["find", "cancel"].map((name) => tool(name, ({ a }) => ran.push(`${name} ${a}`))));
  await completed(client, () => client.sendMessage("Go", { conversationId: "c" }));
  assert.deepEqual(ran, ["find 1", "find 3", "cancel 4", "find 5"]);
  const { toolCalls } = (await client.getMessages("c"))[1];
  assert.deepEqual(
    toolCalls.map(({ toolName }) => toolName),
    ["find", "find", "cancel", "find", "search"],
  );

  await client.sendMessage("Next", { conversationId: "c" });
  const { messages } = inputs().at(-1);
  assert.deepEqual(outline(messages).slice(1, -1), [
    ...['assistant: find({"a":1,"b":2})', "tool: 1", 'assistant: find({"a":3})', "tool: 2"],
    ...['assistant: cancel({"a":4})', "tool: 3", 'assistant: find({"a":5})', "tool: 4"],
    ...["assistant: search({})", "tool: found"],
  ]);
  assert.equal(new Set(messages.map(({ toolCallId }) => toolCallId).filter(Boolean)).size, 5);
});
