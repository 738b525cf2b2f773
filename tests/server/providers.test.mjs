// The configurations in docs/providers.md, each against a mock that enforces its provider's rules.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { PROVIDER_KEY, PROVIDERS, startProvider } from "../support/providers.mjs";
import { collect, DOCS, PNG, serve, visitor } from "./helpers.mjs";

const readFile = (path) => fs.readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

/** The first TOML block of each section under "Providers", by its heading. */
const CONFIGS = Object.fromEntries(
  [
    ...readFile("docs/providers.md")
      .match(/^## Providers\n(.*?)^## /ms)[1]
      .matchAll(/^### (.+?)\n.*?```toml\n(.*?)```/gms),
  ].map(([, heading, config]) => [heading, config]),
);

/** Starts the mock of `name` and a server with `config`, whose URLs all get the mock's origin. */
async function serveProvider(t, name, config, script) {
  const provider = await startProvider(name, script);
  t.after(provider.stop);
  const env = Object.fromEntries(
    [...config.matchAll(/key_env = "(\w+)"/g)].map(([, variable]) => [variable, PROVIDER_KEY]),
  );
  const server = await serve(t, { config: config.replace(/https?:\/\/[^/"]+/g, provider.url), env, docs: DOCS });
  return { provider, server, me: visitor(server) };
}

const ADD_TO_CART = {
  name: "cart.add",
  description: "Adds an item",
  parameters: {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    $defs: { address: { type: "object", properties: { 住所: { type: ["string", "null"] } } } },
    type: "object",
    additionalProperties: false,
    required: ["prénom"],
    properties: {
      prénom: { type: "string" },
      colour: { type: "string", enum: ["red", ""] },
      address: { $ref: "#/$defs/address" },
      tags: { type: "array" },
    },
  },
};
const OFFER = { client_functions: [ADD_TO_CART], client_functions_mode: "pause" };

/** Like a model, it knows only the names in the request. */
function callAddToCart({ tools }) {
  const { name, parameters } = tools.find((tool) => tool.function.description.startsWith("Adds")).function;
  const [firstName] = parameters.required;
  const [street] = Object.keys(parameters.properties.address.properties ?? {});
  return {
    name,
    args: { [firstName]: "Zoé", colour: parameters.properties.colour.enum.at(-1), address: { [street]: "1-2" } },
  };
}

test("the page has a configuration for every mock", () => {
  assert.deepEqual(Object.keys(CONFIGS), Object.keys(PROVIDERS));
});

for (const [name, config] of Object.entries(CONFIGS)) {
  test(`the documented configuration for ${name} carries a whole conversation`, async (t) => {
    const searchFor = (query) => ({ name: "search_docs", args: { query } });
    const replies = [
      () => [searchFor("parcels"), searchFor("delivery")],
      (body) => [callAddToCart(body)],
      () => "Added.",
      () => [{ name: "ago_ticketing", args: { subject: "Late" } }],
      () => "",
      () => "Goodbye.",
    ];
    const { provider, me } = await serveProvider(t, name, config, (body) => replies.shift()(body));

    const paused = await me.ask("Add this", OFFER, [new File([PNG], "a.png")]);
    assert.deepEqual([provider.rejections, paused.status], [[], "WAITING_CLIENT"]);
    const call = paused.calls.at(-1);
    assert.deepEqual(
      paused.calls.map((each) => each.tool_name),
      ["search_docs", "search_docs", "cart.add"],
    );
    assert.deepEqual(call.arguments, { prénom: "Zoé", colour: "", address: { 住所: "1-2" } });
    await me.submit(call.id, { result: "ok" });
    const answer = await collect(await me.post(`messages/${paused.id}/continue`, OFFER));
    assert.deepEqual([provider.rejections, answer.status, answer.text], [[], "DONE", "Added."]);
    const { body } = provider.requests.at(-1);
    const { name: calledName, args } = callAddToCart(body);
    assert.deepEqual(body.messages.at(-2).tool_calls[0].function, {
      name: calledName,
      arguments: JSON.stringify(args),
    });

    // The page no longer offers the function that the history names.
    const statuses = [];
    for (const question of ["I want a person", "Never mind", "Bye"]) {
      statuses.push((await me.ask(question, { conversation_id: paused.thread })).status);
    }
    assert.deepEqual([provider.rejections, statuses], [[], ["DONE", "ERROR", "DONE"]]);
    assert.doesNotMatch(JSON.stringify(await me.messages(paused.thread)), /I need a tool/);
  });
}

test("the model in sago.example.toml works with OpenAI", async (t) => {
  const [config] = readFile("crates/server/sago.example.toml").match(/^\[\[agents\]\]\n.*?\n\n/ms);
  const { provider, me } = await serveProvider(t, "OpenAI", config, () => "Hello.");
  const answer = await me.ask("Hi");
  assert.deepEqual([provider.rejections, answer.text], [[], "Hello."]);
});

test("a conversation moves to another provider without the first one's ids and reasoning", async (t) => {
  const first = await startProvider("llama.cpp", ({ messages }) =>
    messages.at(-1).role === "tool" ? "Three days." : [{ name: "search_docs", args: { query: "parcels" } }],
  );
  const second = await startProvider("Mistral", () => "Yes.");
  for (const mock of [first, second]) t.after(mock.stop);
  const formatAgent = (id, { url }) =>
    `[[agents]]\nid = "${id}"\nkind = "openai"\nurl = "${url}/v1"\nmodel = "${id}"\nkey_env = "KEY"\n`;
  const config = formatAgent("first", first) + formatAgent("second", second);
  const me = visitor(await serve(t, { config, env: { KEY: PROVIDER_KEY }, docs: DOCS }));
  const { thread } = await me.ask("When?");
  const answer = await me.ask("Sure?", { conversation_id: thread, agent_id: "second" });
  assert.deepEqual([second.rejections, answer.text], [[], "Yes."]);
});

test("any history from an AG-UI client is put into an order that Mistral accepts", async (t) => {
  const { provider, me } = await serveProvider(t, "Mistral", CONFIGS.Mistral, () => "Yes.");
  const toolCalls = ["a.1", "a.2"].map((id) => ({ id, type: "function", function: { name: "find", arguments: "{" } }));
  const messages = [
    { role: "user", content: "One" },
    { role: "tool", toolCallId: "unknown", content: "Orphan" },
    { role: "assistant", content: "Two" },
    { role: "assistant", toolCalls },
    { role: "assistant", content: "Three" },
    { role: "tool", toolCallId: "a.2", content: "Found" },
  ].map((message, index) => ({ id: `m${index}`, ...message }));
  await collect(await me.post("/ag-ui", { threadId: "t", runId: "r", messages, tools: [{ name: "find" }] }));
  assert.deepEqual(provider.rejections, []);
  assert.deepEqual(
    provider.requests[0].body.messages.slice(1).map(({ content }) => content),
    ["One", "Two", "[The call has no result.]", "Found", "Three", "[The visitor wrote nothing.]"],
  );
});
