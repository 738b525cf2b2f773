// The OpenAI-compatible agent.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DOCS, NEVER, PNG, serveModel, until } from "./helpers.mjs";

const sse = (...chunks) => ({ raw: chunks.map((chunk) => `data: ${chunk}\r\n\r\n`).join("") });
const delta = (json) => `{"choices":[{"delta":${json}}]}`;

test("the model gets the key, the instructions, the passages and the tools", async (t) => {
  const config = 'key_env = "KEY"\ninstructions = "Be brief."\noptions = { temperature = 0 }';
  const { me, model } = await serveModel(t, undefined, { docs: DOCS, config, env: { KEY: "sk-test" } });
  const answer = await me.ask("When do parcels arrive?");
  const [{ url, headers, body }] = model.requests;
  assert.deepEqual([url, headers.authorization], ["/v1/chat/completions", "Bearer sk-test"]);
  assert.deepEqual([body.model, body.stream, body.temperature], ["scripted", true, 0]);
  assert.match(body.messages[0].content, /^Be brief\..*within three days/s);
  assert.deepEqual(
    body.tools.map((tool) => tool.function.name),
    ["ago_ticketing", "search_docs"],
  );
  assert.equal(answer.sources[0].title, "Shipping");
});

test("the model can search for itself, and recover from its own bad calls", async (t) => {
  const steps = [
    [{ call: "made_up" }],
    [{ call: "find", args: '{"id": ' }],
    [{ call: "search_docs", args: { query: "delivery" } }],
    ["Three days."],
  ];
  const { me, model } = await serveModel(t, () => steps.shift(), { docs: DOCS });
  const answer = await me.ask("Quand?", { client_functions: [{ name: "find" }], client_functions_mode: "pause" });
  assert.deepEqual([answer.status, answer.text, answer.sources[0].title], ["DONE", "Three days.", "Shipping"]);
  assert.deepEqual(
    answer.calls.map((call) => `${call.tool_name} ${call.status}`),
    ["made_up done", "search_docs done"],
  );
  const { messages } = model.requests[3].body;
  const results = messages.filter(({ role }) => role === "tool");
  assert.match(results.map(({ content }) => content).join("|"), /no such tool.*not a JSON object.*three days/s);
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  assert.equal(new Set(calls.map(({ id }) => id)).size, 3);
  assert.equal(calls[1].function.arguments, "{}");
});

test("images and text files reach the model, and other files by name", async (t) => {
  const { me, model } = await serveModel(t);
  const files = [new File([PNG], "a.png"), new File(["line 9"], "log.txt"), new File([Buffer.of(255)], "a.zip")];
  await me.ask("See", {}, files);
  const [text, image] = model.requests[0].body.messages[1].content;
  assert.match(text.text, /^See\n.*log\.txt.*line 9.*a\.zip, which you cannot open/s);
  assert.equal(image.image_url.url, `data:image/png;base64,${PNG.toString("base64")}`);
});

test("a model that refuses images is asked again without them", async (t) => {
  const { me, model } = await serveModel(t, ({ text }) => [text.includes("image_url") ? { status: 400 } : "No eyes."]);
  assert.equal((await me.ask("See", {}, [new File([PNG], "a.png")])).text, "No eyes.");
  assert.match(model.requests[1].body.messages[1].content, /a\.png, which you cannot open/);
});

test("old turns are left out of a long history", async (t) => {
  const { me, model } = await serveModel(t, () => ["ok"], { config: "history_chars = 25" });
  const { thread } = await me.ask("a".repeat(10));
  for (const letter of "bc") await me.ask(letter.repeat(10), { conversation_id: thread });
  assert.deepEqual(
    model.requests[2].body.messages.slice(1).map(({ content }) => content[0]),
    ["b", "o", "c"],
  );
});

test("a history that fits is sent whole", async (t) => {
  const { me, model } = await serveModel(t, () => ["ok"], { config: "history_chars = 100" });
  const { thread } = await me.ask("000");
  for (let turn = 1; turn <= 25; turn++) await me.ask("abc", { conversation_id: thread });
  assert.deepEqual(
    model.requests.map(({ body }) => body.messages.length / 2),
    Array.from({ length: 26 }, (_, turn) => Math.min(turn + 1, 20)),
  );
});

test("chunks are read as providers really send them", async (t) => {
  const pieces = [
    '{"role":"assistant","content":null}',
    '{"content":"Hi \\ud83d"}',
    '{"content":"\\ude00","tool_calls":null}',
  ];
  const ending = ['{"choices":[{"delta":{},"finish_reason":"stop"}]}', '{"choices":[],"usage":{}}'];
  const { me } = await serveModel(t, () => [sse("", ...pieces.map(delta), ...ending)]);
  const answer = await me.ask("Hi");
  assert.deepEqual([answer.status, answer.text], ["DONE", "Hi 😀"]);
});

test("a 429 or a 5xx is tried again", async (t) => {
  const steps = [[{ status: 429, headers: { "retry-after": "0" } }], [{ status: 503 }], ["At last."]];
  const { me } = await serveModel(t, () => steps.shift());
  assert.equal((await me.ask("Hi")).text, "At last.");
});

const now = { "retry-after": "0" };
for (const [fault, script, code, requests, logged] of [
  ["a lasting 429", [{ status: 429, headers: now }], "agent_busy", 3, "429"],
  ["a 429 with a long wait", [{ status: 429, headers: { "retry-after": "9" } }], "agent_busy", 1, "429"],
  ["a lasting 500", [{ status: 500, headers: now, body: "bad sk-test" }], "agent_failed", 3, "bad [key]"],
  ["a refused key", [{ status: 401, body: "bad key sk-te***" }], "agent_failed", 1, "check `key_env`"],
  ["silence", [NEVER], "agent_timeout", 1, "timeout_seconds"],
  ["a stall", ["Half", NEVER], "agent_timeout", 1, "timeout_seconds"],
  ["an error in the stream", [sse('{"error":{"message":"overloaded"}}')], "agent_failed", 1, "overloaded"],
  ["an empty reply", [], "agent_failed", 1, "reply is empty"],
  ["a web page", [{ raw: "<html>" }], "agent_failed", 1, "ended before"],
]) {
  test(`${fault} gives a failed answer, and the cause in the log`, async (t) => {
    const config = `key_env = "KEY"\ntimeout_seconds = ${code === "agent_timeout" ? 1 : 60}`;
    const { me, model, server } = await serveModel(t, () => script, { config, env: { KEY: "sk-test" } });
    const answer = await me.ask("Hi");
    assert.deepEqual([answer.status, answer.error.code], ["ERROR", code]);
    assert.equal((await me.messages(answer.thread))[1].status, "ERROR");
    await until(() => server.log().includes(logged));
    if (code !== "agent_timeout") assert.equal(model.requests.length, requests);
    assert.doesNotMatch(server.log() + JSON.stringify(answer), /sk-te/);
  });
}

test("an outage never costs an image, and a refusal of one is logged", async (t) => {
  const { me, model, server } = await serveModel(t);
  const ask = () => me.ask("What is this?", {}, [new File([PNG], "a.png")]);
  for (const outage of [{ status: 503 }, { status: 500, body: '<link rel="icon" type="image/png">' }]) {
    model.script = () => [{ ...outage, headers: { "retry-after": "0" } }];
    assert.equal((await ask()).status, "ERROR");
    assert.deepEqual(
      model.requests.splice(0).map(({ text }) => text.includes("image_url")),
      [true, true, true],
    );
  }

  for (const body of ["image input is not supported", "Image: unknown format"]) {
    model.script = ({ text }) => [text.includes("image_url") ? { status: 500, body } : "No eyes."];
    assert.equal((await ask()).text, "No eyes.");
  }
  await until(() => /without the images: it answered 500/.test(server.log()));
});

test("an answer that the provider cuts short shows it, and is logged", async (t) => {
  const { me, model, server } = await serveModel(t);
  for (const [reason, status, text, line] of [
    ["length", "DONE", "Do not […]", /cut short.*max_tokens/],
    ["content_filter", "ERROR", "Do not", /content filter/],
  ]) {
    model.script = () => ["Do not", sse(`{"choices":[{"finish_reason":"${reason}"}]}`, "[DONE]")];
    const [, stored] = await me.messages((await me.ask("May I?")).thread);
    assert.deepEqual([stored.status, stored.content], [status, text]);
    await until(() => line.test(server.log()));
  }
});

test("a UTF-16 upload reaches the model as text", async (t) => {
  const { me, model } = await serveModel(t);
  await me.ask("Read", {}, [new File([Buffer.from("\uFEFFÉchec 42\r\n", "utf16le")], "log.txt")]);
  assert.equal(model.requests[0].body.messages[1].content, "Read\n[The visitor attached log.txt:]\nÉchec 42\n");
});
