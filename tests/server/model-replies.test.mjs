// What the OpenAI-compatible agent makes of each provider's replies and errors.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { openChat } from "../support/browser.mjs";
import { requireAlternatingRoles } from "../support/providers.mjs";
import { startServer } from "../support/server.mjs";
import { collect, DOCS, NEVER, serveModel, until } from "./helpers.mjs";

const toStream = (...chunks) => ({
  raw: `${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`,
});
const toChunk = (delta, finish_reason) => ({ choices: [{ delta, finish_reason }] });
const toCallChunk = (name, text, fields) =>
  toChunk({ tool_calls: [{ function: { name, arguments: text }, ...fields }] });
const toError = (status, error) => ({ status, body: JSON.stringify({ error }) });
const OFFER = { client_functions: [{ name: "getCart" }, { name: "getUser" }], client_functions_mode: "pause" };

/** Submits a result for each call that `paused` waits for, and returns the continued answer. */
async function continueAnswer(me, paused) {
  for (const id of paused.frames.at(-1).waiting_tool_call_ids) await me.submit(id, { result: "ok" });
  return collect(await me.post(`messages/${paused.id}/continue`, OFFER));
}

for (const reason of ["error", "insufficient_system_resource", "content_filter: RECITATION"]) {
  test(`the finish reason ${reason} fails the answer and preserves its text`, async (t) => {
    const { me, model, server } = await serveModel(t, () => ["To get a refund, do not", toStream(toChunk({}, reason))]);
    const [, stored] = await me.messages((await me.ask("How?")).thread);
    assert.deepEqual([stored.status, stored.content, model.requests.length], ["ERROR", "To get a refund, do not", 1]);
    await until(() => server.log().includes(reason));
  });
}

for (const reason of ["length", "stop", "function_call_filter: MALFORMED_FUNCTION_CALL"]) {
  test(`an empty reply after a search, with the finish reason ${reason}, fails the answer`, async (t) => {
    const steps = [[{ call: "search_docs", args: { query: "parcels" } }], [toStream(toChunk({}, reason))]];
    const { me } = await serveModel(t, () => steps.shift(), { docs: DOCS });
    assert.equal((await me.ask("When?")).status, "ERROR");
  });
}

test("an empty reply after a page function ends the answer, unless a length limit caused it", async (t) => {
  const { me, model } = await serveModel(t);
  for (const [reason, expected] of Object.entries({ stop: "DONE", length: "ERROR" })) {
    const steps = [[{ call: "getCart" }], [toStream(toChunk({}, reason))]];
    model.script = () => steps.shift();
    assert.equal((await continueAnswer(me, await me.ask("Go", OFFER))).status, expected);
  }
});

test("a call that a length limit ends before its arguments does not run", async (t) => {
  const { me } = await serveModel(t, () => [toStream(toCallChunk("getCart", ""), toChunk({}, "length"))]);
  const answer = await me.ask("Go", OFFER);
  assert.deepEqual([answer.status, answer.calls], ["ERROR", []]);
});

test("an error inside a 200 gets the retries of its status", async (t) => {
  const { me, model } = await serveModel(t);
  for (const [reply, expectedStatus, requestCount] of [
    [[toStream({ error: { code: 429 } })], "DONE", 2],
    [[toStream(toChunk({ role: "assistant", reasoning: "Hm" }), { choices: [{ error: { code: 502 } }] })], "DONE", 2],
    [[toStream({ error: { type: "overloaded_error" } })], "DONE", 2],
    [[toStream({ error: { code: "tool_use_failed", status_code: 400 } })], "DONE", 2],
    [[{ raw: '[{"error": {"code": 503}}]' }], "DONE", 2],
    [[toStream({ error: { code: 402 } })], "ERROR", 1],
    [["Half", toStream({ error: { code: 429 } })], "ERROR", 1],
  ]) {
    const steps = [reply, ["Recovered."]];
    model.script = () => steps.shift();
    const { status } = await me.ask("Hi");
    assert.deepEqual([status, model.requests.splice(0).length], [expectedStatus, requestCount], JSON.stringify(reply));
  }
  model.script = () => [toStream({ error: { code: 429 } })];
  assert.deepEqual([(await me.ask("Hi")).error.code, model.requests.length], ["agent_busy", 3]);
});

test("a JSON error body under 200 is logged with its message", async (t) => {
  const { me, server } = await serveModel(t, () => [{ raw: '{\n"error": {"message": "Insufficient credits"}\n}' }]);
  assert.equal((await me.ask("Hi")).status, "ERROR");
  await server.stop("SIGTERM");
  assert.match(server.log(), /Insufficient credits/);
});

test("Retry-After may be an HTTP date", async (t) => {
  const { me, model } = await serveModel(t);
  for (const [offsetMs, requestCount] of [
    [3_600_000, 1],
    [-3_600_000, 3],
  ]) {
    model.script = () => [{ status: 429, headers: { "retry-after": new Date(Date.now() + offsetMs).toUTCString() } }];
    assert.deepEqual([(await me.ask("Hi")).error.code, model.requests.splice(0).length], ["agent_busy", requestCount]);
  }
});

test("the body of a 403 is logged, without any form of the key", async (t) => {
  const script = () => [toError(403, { message: "Input was flagged. Key: sk-or-v***6789, sk-or-v1-0123456789" })];
  const { me, server } = await serveModel(t, script, {
    config: 'key_env = "KEY"',
    env: { KEY: "sk-or-v1-0123456789" },
  });
  await me.ask("Hi");
  await server.stop("SIGTERM");
  assert.match(server.log(), /403.*Input was flagged\. Key: \[key\], \[key\]/);
});

test("the key can go in another header, beside fixed headers", async (t) => {
  const config = 'key_env = "KEY"\nkey_header = "Ocp-Apim-Subscription-Key"\nheaders = { X-Title = "Shop" }';
  const { me, model } = await serveModel(t, undefined, { config, env: { KEY: "secret" } });
  await me.ask("Hi");
  const { headers } = model.requests[0];
  assert.deepEqual(
    [headers["ocp-apim-subscription-key"], headers["x-title"], headers.authorization],
    ["secret", "Shop", undefined],
  );
});

test("an invalid header setting stops the server and names the key", async () => {
  for (const [setting, expected] of [
    ['key_header = "api-key"', /`key_header` needs `key_env`/],
    ['key_env = "KEY"\nkey_header = "api key"', /must be HTTP header names/],
    ['headers = { a = "b\\nc" }', /`headers` contains a control character/],
  ]) {
    const config = `[[agents]]\nid = "a"\nkind = "ag-ui"\nurl = "http://127.0.0.1:1"\n${setting}`;
    assert.match(
      String(await startServer({ config, env: { KEY: "k" } }).then((server) => server.stop(), String)),
      expected,
    );
  }
});

test("a delta with a new name starts a call, also with no id and no index", async (t) => {
  const { me, model } = await serveModel(t);
  for (const [deltas, expected] of [
    [
      [
        ["getCart", "{}"],
        ["getUser", '{"a":'],
        [undefined, "1}"],
      ],
      ["getCart {}", 'getUser {"a":1}'],
    ],
    [
      [
        ["getCart", '{"a":1}'],
        ["getCart", { a: 2 }],
      ],
      ['getCart {"a":1}', 'getCart {"a":2}'],
    ],
    [
      [
        ["getCart", '{"a":'],
        ["getCart", "{}"],
        ["getCart", "}"],
      ],
      ['getCart {"a":{}}'],
    ],
  ]) {
    model.script = () => [toStream(...deltas.map(([name, text]) => toCallChunk(name, text)))];
    const { calls } = await me.ask("Go", OFFER);
    assert.deepEqual(
      calls.map((call) => `${call.tool_name} ${JSON.stringify(call.arguments)}`),
      expected,
    );
  }
});

test("roles alternate after a failed, an empty and a stopped answer, and no question is lost", async (t) => {
  const steps = [["First."], [], [{ status: 402 }], [NEVER], ["Last."]];
  const script = ({ body }) => (requireAlternatingRoles(body) ? [{ status: 400 }] : steps.shift());
  const { me, model } = await serveModel(t, script);
  const { thread } = await me.ask("One");
  for (const question of ["Two", "Three"]) await me.ask(question, { conversation_id: thread });
  const { id } = await collect(await me.send("Four", { conversation_id: thread }), () => true);
  await until(() => model.requests.length === 4);
  await me.post(`messages/${id}/stop`);
  assert.equal((await me.ask("Five", { conversation_id: thread })).text, "Last.");
  assert.equal(model.requests[4].body.messages.at(-1).content, "Two\n\nThree\n\nFour\n\nFive");
});

const SIGNATURE = { google: { thought_signature: "QUJD" } };

/** A search and a page function, each with its own reasoning and signature, a call with neither, and text. */
const createReasoningSteps = () => [
  [
    toStream(
      toChunk({ reasoning_content: "I need the docs." }),
      toCallChunk("search_docs", "{}", { extra_content: SIGNATURE }),
    ),
  ],
  [
    toStream(
      ...["I need ", "the cart.", null].map((text) => toChunk({ reasoning_content: text })),
      toCallChunk("getCart", "{}", { extra_content: SIGNATURE }),
    ),
  ],
  [{ call: "search_docs" }],
  [toStream(toChunk({ reasoning_content: "I need nothing." }), toChunk({ content: "Two mugs." }))],
  ["Bye."],
];

function assertReasoningReturned(request) {
  const replies = request.body.messages.filter(({ role }) => role === "assistant");
  assert.deepEqual(
    replies.map((message) => [message.reasoning_content, message.tool_calls?.[0].extra_content]),
    [
      ["I need the docs.", SIGNATURE],
      ["I need the cart.", SIGNATURE],
      [undefined, undefined],
      [undefined, undefined],
    ],
  );
}

test("signatures and reasoning go back with their calls in later requests and turns", async (t) => {
  const steps = createReasoningSteps();
  const { me, model } = await serveModel(t, () => steps.shift(), { docs: DOCS });
  const paused = await me.ask("My cart?", OFFER);
  const answer = await continueAnswer(me, paused);
  await me.ask("Thanks", { conversation_id: paused.thread });
  assertReasoningReturned(model.requests[4]);
  assert.equal(answer.text, "Two mugs.");
  assert.doesNotMatch(JSON.stringify([paused, answer]), /I need/);
});

test("an AG-UI client carries signatures and reasoning back, and cannot read them", async (t) => {
  const steps = createReasoningSteps();
  const { server, model } = await serveModel(t, () => steps.shift(), { docs: DOCS });
  const agent = new HttpAgent({
    url: `${server.url}/ag-ui`,
    initialMessages: [{ id: "u", role: "user", content: "My cart?" }],
  });
  const tools = [{ name: "getCart", description: "", parameters: {} }];
  const { newMessages } = await agent.runAgent({ tools });
  agent.addMessage({ id: "r", role: "tool", toolCallId: newMessages.at(-1).toolCalls[0].id, content: "ok" });
  await agent.runAgent({ tools });
  agent.addMessage({ id: "v", role: "user", content: "Thanks" });
  await agent.runAgent();
  assertReasoningReturned(model.requests[4]);
  assert.doesNotMatch(JSON.stringify(agent.messages), /I need|QUJD/);
});

test("of a list of content parts, only the top-level text is the answer", async (t) => {
  const contents = [
    [{ type: "thinking", thinking: [{ type: "text", text: "Check stock." }] }],
    [
      { type: "text", text: "It is " },
      { type: "reference", reference_ids: [1] },
    ],
    "in stock.",
  ];
  const { me } = await serveModel(t, () => [toStream(...contents.map((content) => toChunk({ content })))]);
  const answer = await me.ask("Is it?");
  assert.deepEqual([answer.status, answer.text], ["DONE", "It is in stock."]);
});

test("reasoning in tags reaches neither the visitor nor a later turn, and a later tag is text", async (t) => {
  const steps = [
    ["<think>\nThe coupon may ", "be expired.\n</th", "ink>\n\nTry the code again."],
    ["Write `", "<think>`."],
  ];
  const { me, model } = await serveModel(t, () => steps.shift());
  const answer = await me.ask("Why?");
  assert.equal(answer.text, "Try the code again.");
  assert.equal((await me.ask("How?", { conversation_id: answer.thread })).text, "Write `<think>`.");
  assert.doesNotMatch(JSON.stringify(answer) + model.requests[1].text, /coupon|think/);
});

for (const [provider, error] of Object.entries({
  "llama.cpp": { code: 400, type: "exceed_context_size_error" },
  OpenAI: { code: "context_length_exceeded" },
  Anthropic: { message: "prompt is too long: 9000 tokens > 8000 maximum" },
  Gemini: { message: "The input token count (9000) exceeds the maximum number of tokens allowed (8000)." },
})) {
  test(`after ${provider}'s error for an exceeded context, the oldest turns are left out`, async (t) => {
    const { me, model, server } = await serveModel(t, ({ text }) => [
      text.length > 8000 ? toError(400, error) : "a".repeat(3000),
    ]);
    const { thread } = await me.ask("One");
    for (const question of ["Two", "Three", "Four"]) {
      assert.equal((await me.ask(question, { conversation_id: thread })).status, "DONE");
    }
    assert.deepEqual(
      model.requests
        .at(-1)
        .body.messages.slice(1)
        .map(({ content }) => content.slice(0, 5)),
      ["Three", "aaaaa", "Four"],
    );
    await until(() => server.log().includes("without the oldest turns"));
  });
}

test("a question that alone exceeds the context fails with that reason, and the next one works", async (t) => {
  const script = ({ text }) => [text.length > 8000 ? toError(400, { code: "context_length_exceeded" }) : "Yes."];
  const { me, model } = await serveModel(t, script);
  const { error, thread } = await me.ask("a".repeat(9000));
  assert.deepEqual([error.code, model.requests.length], ["context_exceeded", 1]);
  assert.equal((await me.ask("Shorter", { conversation_id: thread })).text, "Yes.");
});

test("a retry after a page function has run continues from its result", async (t) => {
  const steps = [["Paying.", { call: "getCart" }], ["Half", toStream(toChunk({}, "error"))], ["Paid."]];
  const { me, model } = await serveModel(t, () => steps.shift());
  const ask = () => me.ask("Pay", { ...OFFER, idempotency_key: "k" });
  const paused = await ask();
  assert.equal((await continueAnswer(me, paused)).status, "ERROR");
  const answer = await ask();
  assert.deepEqual(model.requests[2].body.messages, model.requests[1].body.messages);
  assert.deepEqual([answer.id, answer.status, answer.text], [paused.id, "DONE", "Paying.\n\nPaid."]);
  assert.deepEqual(
    answer.calls.map(({ status }) => status),
    ["completed"],
  );
});

test("the widget's Retry does not run a page function again", async (t) => {
  // Like a model, it calls the function unless the history has its result.
  const failures = [[{ status: 402 }]];
  const script = ({ body }) =>
    body.messages.at(-1).role === "tool" ? (failures.shift() ?? ["Paid."]) : [{ call: "pay" }];
  const { server } = await serveModel(t, script);
  const { page, say, button, shows } = await openChat(t, {}, { server });
  await page.evaluate(() => {
    window.paymentCount = 0;
    widget.client.registerFunction({
      name: "pay",
      description: "Pays",
      parameters: { type: "object" },
      handler: () => ++window.paymentCount,
    });
  });
  await say("Pay");
  await button("Retry").click();
  await shows(["Pay", "Paid."]);
  assert.equal(await page.evaluate(() => window.paymentCount), 1);
});

test("the deepest schema that a request may have reaches the model", async (t) => {
  const nestArrays = (depth, items) => (depth ? nestArrays(depth - 1, { type: ["array", "null"], items }) : items);
  const parameters = {
    $defs: { deep: nestArrays(118, {}) },
    properties: { list: nestArrays(30, { $ref: "#/$defs/deep" }) },
  };
  const { me, model } = await serveModel(t);
  assert.equal((await me.ask("Hi", { client_functions: [{ name: "find", parameters }] })).status, "DONE");
  assert.equal(model.requests[0].text.match(/"array"/g).length, 148);
});
