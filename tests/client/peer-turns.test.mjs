// Sending, stopping and client functions, beside `@useago/sdk`.
import { call, DONE, hold, inTurn, pause, READY, START, STOPPING, stream } from "./support/backend.mjs";
import { agree, outcome } from "./support/compare.mjs";
import { deferred, quiet, tool } from "./support/harness.mjs";

const SEND = "POST /messages";
const STOP = "POST /messages/m1/stop";
const CONTINUE = "POST /messages/m1/continue";
const SUBMIT = "POST /tool-calls/k1/submit";
const RESUMED = stream(START, { content: "Sent." }, DONE);

const source = (id, external) => ({
  position: 1,
  knowledge_document: {
    id,
    title: `Doc ${id}`,
    use_external_link: external,
    external_link_url: "https://out.test",
    internal_link_url: "/in",
  },
});

const STREAMS = {
  "agent, sources, title and follow-ups": [
    { ...START, agent: { id: "a1", name: "support", display_name: "Support" } },
    { content: "It left " },
    ": heartbeat\n\n",
    { content: "today. é😀" },
    { knowledge_sources: [source("d1", true), source("d2", false)] },
    DONE,
    { title: "Parcel 42", follow_up_replies: ["Track it"] },
  ],
  "replaced text": [START, { content: "a" }, { full_content: "B" }, { content: "c" }, DONE, DONE],
  "text before the ids": [{ content: "a" }, { message_id: "m1" }, { content: "b" }, START, { content: "c" }, DONE],
  "a second message id": [START, { message_id: "m2", content: "a" }, DONE],
  "all in one frame": [{ ...START, content: "a", status: "DONE", follow_up_replies: ["b"], title: "T" }],
  "other text and event lines": [START, "data: oops\n\n", 'event: x\ndata: {"content":"a"}\n\n', DONE],
  "the status ERROR": [START, { content: "a" }, { status: "ERROR" }],
  "the status CANCELED": [START, { content: "a" }, { status: "CANCELED" }],
  "tool calls and their updates": [
    START,
    {
      tool_call_data: true,
      type: "progress_indicator",
      id: "t1",
      tool_name: "search",
      status: "running",
      message: "…",
    },
    { tool_call_data: true, type: "form", id: "t2", form_schema: { type: "object", properties: { first_name: {} } } },
    { tool_call_data: true, type: "progress_indicator", id: "t1", tool_display_name: "Search", data: { a_b: null } },
    { status: "IN_PROGRESS" },
    DONE,
  ],
};

for (const [title, steps] of Object.entries(STREAMS)) {
  agree(`a stream with ${title}`, () => ({
    routes: { [SEND]: stream(...steps) },
    async run({ client, events }) {
      client.on("stream:message", (frame) => events.push(["frame", frame]));
      const sending = client.sendMessage(" Where is it? ");
      return [client.isGenerating(), await sending, client.isGenerating()];
    },
  }));
}

for (const [title, steps] of Object.entries({ body: [], answer: [START, { content: " " }, DONE] })) {
  agree(`an empty ${title}`, () => ({
    routes: { [SEND]: stream(...steps) },
    async run({ client, events, printed }) {
      for (let round = 0; round < 2; round++) {
        events.push(["resolved", await client.sendMessage("Hi")]);
        await client.waitFor("message:empty");
      }
      return printed.length;
    },
  }));
}

agree("identity, options, functions, context and files", () => ({
  routes: { [SEND]: stream(START, { content: "a" }, DONE) },
  config: { agent: "support", defaultAgentId: "old", userEmail: "a@shop.test", userJwt: "jwt", permission: "staff" },
  async run({ client }) {
    await client.sendMessage("one");
    client.register([tool("a", () => {}), tool("b", () => {}, { maxResultBytes: 5 })]);
    client.setContext("cart", { name: "Cart", data: { items: 2, gift: null }, stable: true });
    await client.sendMessage("", { conversationId: "c1", agentId: "sales", hidden: true });
    await client.sendMessage("three", { clientFunctionsMode: "placeholder", files: [] });
    client.updateConfig({ agent: "billing", permission: "", userEmail: undefined });
    const files = [new File(["x"], "a.txt", { type: "text/plain" }), new File(["y"], "é.png", { type: "image/png" })];
    return client.sendMessage("four", { files, conversationId: "c1", hidden: true });
  },
}));

agree("a pause and its resume", () => {
  const paused = deferred();
  return {
    routes: {
      [SEND]: stream(START, call("k1", "find", { id: "42" }), pause("k1")),
      [SUBMIT]: READY,
      [CONTINUE]: RESUMED,
    },
    async run({ client, server }) {
      const gated = [];
      client.registerFunction("find", (args) => paused.promise.then(() => ({ ...args, state: "sent" })), tool("find"));
      client.registerResumeGate((ids) => gated.push(ids, server.lines()));
      const first = await client.sendMessage("Where?");
      const generating = client.isGenerating();
      client.setContext("late", { data: { a: 1 } });
      paused.resolve();
      await client.waitFor("message:complete");
      await quiet(client);
      return [first, gated, generating, client.isGenerating(), client.getRecentActivity()];
    },
  };
});

const HANDLERS = {
  "returns nothing": () => {},
  "returns null": () => null,
  throws: () => Promise.reject(new Error("no stock")),
  "returns too much": () => ({ text: "é".repeat(30_000) }),
  "is unknown": undefined,
};

for (const [title, handler] of Object.entries(HANDLERS)) {
  agree(`a result that beats the pause, from a function that ${title}`, () => {
    const answered = deferred();
    return {
      routes: {
        [SEND]: stream(START, call("k1", "f"), answered.wait, pause("k1")),
        [SUBMIT]: READY,
        [CONTINUE]: RESUMED,
      },
      async run({ client }) {
        if (handler) client.register(tool("f", handler));
        client.on("function:result", answered.resolve);
        return Promise.all([client.waitFor("message:complete"), client.sendMessage("Go")]);
      },
    };
  });
}

agree("two calls side by side, and a second pause", () => {
  const [first, second, third] = [deferred(), deferred(), deferred()];
  return {
    routes: {
      [SEND]: stream(START, call("k1", "f", { n: 0 }), call("k2", "f", { n: 1 }), pause("k1", "k2")),
      "POST /tool-calls/k2/submit": { status: "completed", resume: { message_id: "m1", ready: false } },
      [SUBMIT]: READY,
      "POST /tool-calls/k3/submit": READY,
      [CONTINUE]: inTurn(stream(START, call("k3", "f", { n: 2 }), pause("k3")), RESUMED),
    },
    async run({ client }) {
      client.register(tool("f", ({ n }) => [first, second, third][n].promise));
      await client.sendMessage("Go");
      second.resolve("second");
      await client.waitFor("function:result");
      first.resolve("first");
      await client.waitFor("message:waiting-client");
      await quiet(client);
      third.resolve("third");
      return client.waitFor("message:complete");
    },
  };
});

agree("placeholder mode, with a call sent twice", () => {
  const ended = deferred();
  const bare = { type: "client_function", function_name: "f", arguments: { a: 1 } };
  return {
    routes: { [SEND]: stream(START, call("k1", "f", { a: 1 }), bare, DONE), [SUBMIT]: { status: "completed" } },
    config: { clientFunctionsMode: "placeholder" },
    async run({ client }) {
      client.register(tool("f", ended.wait));
      const answer = await client.sendMessage("Go");
      ended.resolve(7);
      return [answer, client.isGenerating(), await client.waitFor("function:result")];
    },
  };
});

for (const decide of ["approveFunction", "rejectFunction"]) {
  for (const byPolicy of [true, false]) {
    agree(`${decide} on a call held by ${byPolicy ? "the policy" : "its definition"}`, () => ({
      routes: {
        [SEND]: stream(START, call("k1", "pay", { sum: 3 }), pause("k1")),
        [SUBMIT]: READY,
        [CONTINUE]: RESUMED,
      },
      config: { approvalPolicy: (invocation) => byPolicy && invocation.arguments.sum > 2 },
      async run({ client }) {
        client.register(tool("pay", () => "paid", { requiresApproval: !byPolicy }));
        await client.sendMessage("Pay");
        await client[decide]("unknown");
        return Promise.all([client.waitFor("message:complete"), client[decide]("k1")]);
      },
    }));
  }
}

agree("continueMessage by hand", () => ({
  routes: { [CONTINUE]: RESUMED },
  run: ({ client }) => client.continueMessage("m1"),
}));

agree("a pause picked up from history", () => ({
  routes: {
    "GET /conversations/c1": {
      id: "c1",
      title: "T",
      messages: [
        {
          id: "m1",
          content: "",
          role: "assistant",
          status: "WAITING_CLIENT",
          created_at: "2026-01-01T00:00:00Z",
          tool_call_data: [{ ...call("k0", "f"), status: "done" }, call("k1", "f", { a: 1 })],
        },
      ],
    },
    [SUBMIT]: READY,
    [CONTINUE]: RESUMED,
  },
  async run({ client }) {
    const thread = await client.getConversation("c1");
    const unregistered = await client.resumePendingClientFunctions(thread);
    client.register(tool("f", () => 1));
    const nothingPaused = await client.resumePendingClientFunctions({ ...thread, messages: [] });
    return [unregistered, nothingPaused, await client.resumePendingClientFunctions(thread)];
  },
}));

agree("stop while idle, and stopMessage", () => ({
  routes: { [STOP]: { status: "not_running", message_status: "DONE" } },
  run: async ({ client }) => [
    await client.stop(),
    await client.stopMessage("m1"),
    await outcome(() => client.stopMessage("other")),
  ],
}));

for (const [title, verdict] of Object.entries({ answers: STOPPING, fails: undefined })) {
  agree(`stop while streaming, and the server ${title}`, () => ({
    routes: { [SEND]: stream(START, { content: "Part" }, hold), [STOP]: verdict },
    async run({ client }) {
      const sending = client.sendMessage("Go");
      await client.waitFor("message:chunk");
      return [await client.stop(), await sending, client.isGenerating()];
    },
  }));
}

agree("stop before the answer is named", () => ({
  routes: { [SEND]: stream(hold) },
  async run({ client, server }) {
    const sending = client.sendMessage("Go", { conversationId: "c1" });
    await server.seen(SEND);
    return [await client.stop(), await sending, client.isGenerating()];
  },
}));

agree("stop while paused", () => {
  const stopped = deferred();
  return {
    routes: { [SEND]: stream(START, call("k1", "f"), pause("k1")), [STOP]: STOPPING, [SUBMIT]: READY },
    async run({ client }) {
      client.register(tool("f", stopped.wait));
      await client.sendMessage("Go");
      const verdict = await client.stop();
      stopped.resolve("late");
      await client.waitFor("function:result");
      await quiet(client);
      return [verdict, client.isGenerating()];
    },
  };
});

agree("stop while resuming", () => ({
  routes: { [CONTINUE]: stream(hold), [STOP]: STOPPING },
  async run({ client, server }) {
    const resuming = client.continueMessage("m1");
    await server.seen(CONTINUE);
    return [await client.stop(), await resuming];
  },
}));

agree("destroy in mid-answer", () => ({
  routes: { [SEND]: stream(START, { content: "Part" }, hold) },
  async run({ client }) {
    client.register(tool("f", () => {}));
    client.setContext("a", { name: "A" });
    const sending = client.sendMessage("Go");
    await client.waitFor("message:chunk");
    client.destroy();
    return [await sending, client.isGenerating(), client.getRegisteredFunctions(), client.getContextSnapshot()];
  },
}));

agree("createMessageStream through a pause, and the on* helpers", () => {
  const paused = deferred();
  const status = { tool_call_data: true, type: "status_message", id: "t1" };
  return {
    routes: {
      [SEND]: stream(START, call("k1", "f"), pause("k1")),
      [SUBMIT]: READY,
      [CONTINUE]: stream(START, status, { content: "a" }, DONE),
    },
    async run({ sdk, client, server }) {
      const seen = [];
      for (const helper of ["onMessage", "onMessageChunk", "onMessageStart", "onToolCall", "onFunctionInvoke"]) {
        sdk[helper](client, (payload) => seen.push([helper, payload]));
        sdk[helper](client, () => seen.push("removed"))();
      }
      client.register(tool("f", paused.wait));
      client.on("message:waiting-client", () => quiet(client).then(() => paused.resolve(1)));
      const generator = sdk.createMessageStream(client, "Go", { conversationId: "c1" });
      const yielded = [server.requests.length, client.isGenerating()];
      for await (const event of generator) yielded.push(event);
      return { seen, yielded };
    },
  };
});
