// Functions, context, navigation, page state and forms, beside `@useago/sdk`.
import { call, DONE, inTurn, pause, READY, reply, START, stream } from "./support/backend.mjs";
import { agree, outcome } from "./support/compare.mjs";
import { deferred, pageAt, quiet, tool, useGlobals } from "./support/harness.mjs";

const ANSWER = stream(START, { content: "a" }, DONE);
const ROUTES = [
  { name: "home", path: "/", description: "Home" },
  { name: "order", path: "/orders/:id", description: "An order" },
  { name: "new", path: "/orders/new", description: "New order" },
  { name: "orders", path: "/orders", description: "Orders" },
  { name: "line", path: "/orders/:id/lines/:line", description: "A line" },
  { name: "docs", path: "/docs", description: "Docs" },
];

agree("registries", () => ({
  config: { maxFunctionResultBytes: 10 },
  async run({ sdk, client }) {
    const echo = (args) => args.value;
    client.register([tool("a", () => 1), tool("b", echo), tool("big", echo, { maxResultBytes: Infinity })]);
    client.registerFunction(sdk.withHandler(sdk.defineFunction(tool("a", () => 2)), () => 3));
    const functions = new sdk.FunctionRegistry({ maxResultBytes: 3 });
    functions.register(tool("f", echo, { requiresApproval: true }));
    const context = new sdk.ClientContextRegistry();
    context.set("k", { name: "K" });
    context.addDynamicProvider("d", () => ({ name: "D" }));
    return [
      client.getRegisteredFunctions(),
      await client.executeClientFunction("a", {}),
      await client.executeClientFunction("b", { value: "12345678" }),
      await client.executeClientFunction("b", { value: "1234567é" }),
      await client.executeClientFunction("big", { value: "1234567890" }),
      [client.unregisterFunction("a"), client.unregisterFunction("a")],
      await outcome(() => client.executeClientFunction("a", {})),
      [functions.size, functions.has("f"), functions.get("f"), functions.getSchemas()],
      [await functions.execute("f", { value: 1234 }), functions.clear(), functions.size],
      [
        context.getSnapshot(),
        context.remove("k"),
        context.removeDynamicProvider("k"),
        context.clear(),
        context.getSnapshot(),
      ],
    ];
  },
}));

agree("context and activity", (t) => ({
  routes: { "POST /messages": ANSWER },
  config: { maxActivityEntries: 2 },
  async run({ client }) {
    useGlobals(t, pageAt("/cart"));
    const before = client.getContextSnapshot();
    client.setContext("a", { name: "Static" });
    client.addDynamicContext("a", () => ({ name: "Dynamic" }));
    client.addDynamicContext("none", () => null);
    client.addDynamicContext("broken", () => before.no.entry);
    client.enableAutoPageContext();
    const removed = [client.removeContext("x"), client.removeDynamicContext("a"), client.removeContext("a")];
    for (const name of "abc")
      client.recordActivity({ name, summary: "s", data: { text: "x".repeat(1001), list: Array(51).fill(0) } });
    client.notifyContextChanged();
    await client.sendMessage("Hi");
    return [before, removed, client.getRecentActivity(), client.clearActivity(), client.getContextSnapshot()];
  },
}));

agree("navigation", (t) => ({
  async run({ client }) {
    const results = [];
    client.registerNavigationFunction((path) => results.push(path), ROUTES);
    results.push(client.getRegisteredFunctions(), client.getContextSnapshot());
    for (const args of [
      { page: "home" },
      { page: "order", id: "a/b c?é!" },
      { page: "line", id: 7, params: { id: 8, line: 0 } },
      { page: "order", params: '{"id":"9"}' },
      { page: "order", id: "" },
      { page: "order", params: "{" },
      { page: "nowhere" },
    ]) {
      results.push(await client.executeClientFunction("navigateToPage", args));
    }
    useGlobals(t, pageAt("/"));
    for (const path of [
      "/",
      "/orders",
      "/orders/new",
      "/orders/7",
      "/orders/7/",
      "/orders/7/lines/1",
      "/docs/a/b",
      "/x",
    ]) {
      Object.assign(globalThis, pageAt(path));
      results.push(client.getContextSnapshot());
    }
    client.unregisterNavigationFunction();
    return [results, client.getRegisteredFunctions()];
  },
}));

function controls(state) {
  const control = (name, schema, more) => ({
    name,
    description: name,
    schema,
    get: () => state[name],
    set(value) {
      state[name] = value;
    },
    ...more,
  });
  return [
    control("sort", { type: "string", enum: ["new", "old"] }),
    control("search", { type: "string", enum: ["hat"] }, { clearable: true }),
    control("price", { type: "number" }),
    control("tags", { type: "array", items: { type: "string", enum: ["a", "b"] } }),
    control("locked", { type: "boolean" }, { get: undefined, set: () => ({ result: "rejected", reason: "Locked" }) }),
    control("same", { type: "boolean" }, { get: undefined, set: async () => ({ result: "unchanged" }) }),
  ];
}

agree("page state", () => ({
  async run({ client }) {
    const state = { sort: "new", search: "hat", price: 1, tags: ["a"] };
    client.registerPageStateFunction(controls(state));
    const results = [client.getRegisteredFunctions()];
    for (const args of [
      { sort: "old", price: 1, tags: ["a"], same: true },
      { sort: "", search: "", price: null, tags: undefined },
      { sort: "best", price: "2", tags: ["c"], locked: true, unknown: 1 },
      { price: Number.NaN, tags: [1] },
      { price: 2.5, tags: [] },
    ]) {
      results.push(await client.executeClientFunction("setPageState", args), structuredClone(state));
    }
    client.unregisterPageStateFunction();
    return [results, client.getRegisteredFunctions()];
  },
}));

agree("page data", () => ({
  async run({ client }) {
    let polls = 0;
    const rows = { description: "Rows", isLoading: () => polls++ < 2, get: async () => ({ rows: [polls > 3] }) };
    client.registerPageStateFunction(controls({}), { functionName: "setFilters", data: rows, requiresApproval: true });
    client.registerPageStateFunction([], { data: { description: "Broken", get: () => polls.no.data } });
    const results = [
      client.getRegisteredFunctions(),
      await client.executeClientFunction("setFilters", { price: 1 }),
      await client.executeClientFunction("readSetFiltersData", {}),
      (await client.executeClientFunction("readPageData", {})).data.error === "page_data_unavailable",
    ];
    client.unregisterPageStateFunction("setFilters");
    return [results, client.getRegisteredFunctions()];
  },
}));

agree("changes of page state between messages", (t) => ({
  routes: { "POST /messages": ANSWER },
  async run({ client }) {
    useGlobals(t, pageAt("/orders"));
    const state = { sort: "new", price: 1, tags: ["a"] };
    client.registerNavigationFunction(() => {}, ROUTES);
    client.registerPageStateFunction(controls(state));
    await client.sendMessage("one");
    Object.assign(state, { sort: "old", tags: ["a"], search: "hat" });
    await client.sendMessage("two");
    await client.sendMessage("three");
    state.price = 2;
    Object.assign(globalThis, pageAt("/docs"));
    await client.sendMessage("four");
    return client.getContextSnapshot();
  },
}));

agree("auto-continue in pause mode waits for the new page", () => {
  const paused = deferred();
  return {
    routes: {
      "POST /messages": stream(START, call("k1", "navigateToPage", { page: "docs" }), pause("k1")),
      "POST /tool-calls/k1/submit": (response) => paused.promise.then(() => reply(200, READY)(response)),
      "POST /messages/m1/continue": ANSWER,
    },
    async run({ sdk, client }) {
      sdk.attachAutoContinueAfterNavigation(client, () => ({ settleMs: 1, readinessTimeoutMs: 60_000 }));
      client.registerNavigationFunction(() => {}, ROUTES);
      await client.sendMessage("Open the docs");
      paused.resolve();
      await client.waitFor("function:result");
      await quiet(client);
      client.registerPageStateFunction(controls({}));
      return client.waitFor("message:complete");
    },
  };
});

agree("auto-continue in placeholder mode sends one hidden message", () => {
  const answered = [deferred(), deferred()];
  const navigates = (n) => stream(START, call(`k${n}`, "navigateToPage", { page: "docs" }), answered[n].wait, DONE);
  return {
    routes: {
      "POST /messages": inTurn(navigates(0), navigates(1)),
      "POST /tool-calls/k0/submit": {},
      "POST /tool-calls/k1/submit": {},
    },
    config: { clientFunctionsMode: "placeholder" },
    async run({ sdk, client }) {
      client.on("function:result", ({ invocationId }) => answered[invocationId[1]].resolve());
      const detach = sdk.attachAutoContinueAfterNavigation(client, { settleMs: 0, continuationPrompt: "Go on" });
      client.registerNavigationFunction(() => {}, ROUTES);
      client.registerPageStateFunction([]);
      await client.sendMessage("Open the docs");
      const second = await client.waitFor("message:complete");
      const third = await outcome(() => client.waitFor("message:start", { timeout: 200 }));
      detach();
      return [second, third];
    },
  };
});

agree("deriveFormStatus over conditions and values", () => ({
  run({ sdk }) {
    const samples = [undefined, null, "", " ", 0, 1, 1.5, -2, "1", "1.0", " 1 ", "01", ".5", "5.", "+3", "1e1", "0x10"];
    samples.push("Infinity", "inf", "1,5", "1e", true, false, "true", "abc", [], [1], ["1", "2"], {});
    samples.push("1e999", "-1e999", "1e-999", "1e9x", "0xffffffffffffffffff", "0x", "0x+1", "\ufeff1", "\u00851");
    const leaf = { property: "a", value: 1 };
    const conditions = [{ anyOf: [] }, { allOf: [] }, { anyOf: [{ allOf: [leaf, leaf] }, { ...leaf, value: true }] }];
    for (const op of [undefined, ">=", "<=", ">", "<", "!="]) {
      for (const value of [1, "1", 0, 5, true, "abc", [1, "true"]]) conditions.push({ property: "a", op, value });
    }
    return conditions.map((requiredWhen) => {
      const schema = { properties: { c: { requiredWhen }, b: { requiredWhen }, a: {} }, required: ["b", "a", "z"] };
      const missing = samples.map((a) => `${JSON.stringify(a)}: ${sdk.deriveFormStatus(schema, { a, z: 0 }).missing}`);
      return [requiredWhen, missing];
    });
  },
}));

const DEMO = {
  name: "demo",
  description: "Book a demo.",
  schema: {
    type: "object",
    properties: {
      plan: { type: "string", enum: ["solo", "team"], description: "Plan", default: "solo" },
      seats: { type: "number", requiredWhen: { property: "plan", value: "team" } },
      urgent: { type: "boolean" },
    },
    required: ["plan"],
  },
};

agree("a form that submits itself through the server", () => ({
  routes: { "POST /forms/submit": inTurn(reply(502), { status: "completed", result: { id: 1 } }) },
  async run({ sdk, client }) {
    const form = sdk.createFormCollector({ ...DEMO, submit: { via: "backend" }, initialValues: { urgent: false } });
    const uninstall = form.install(client);
    const results = [client.getRegisteredFunctions(), await form.submit()];
    for (const patch of [
      { plan: "team", unknown: 1, urgent: "true" },
      { seats: "a few" },
      { seats: "3" },
      { urgent: null },
    ]) {
      results.push(await client.executeClientFunction("update_demo", patch), form.store.get(), form.getStatus());
    }
    form.reset();
    uninstall();
    return [results, form.store.get(), form.contextKey, form.definitionContextKey, client.getRegisteredFunctions()];
  },
}));

agree("forms that are submitted by hand, to a handler or a URL", () => ({
  routes: { "POST /hook": { id: 2 }, "GET /forms/demo": { ...DEMO, submit: null } },
  async run({ sdk, client, server }) {
    const results = [];
    const handler = async (values) => results.push(values);
    const url = `${server.url}/hook`;
    for (const submit of [{ via: "client", handler }, url, { via: "client", url: `${url}/missing` }, undefined]) {
      const form = await sdk.loadFormCollector(client, { name: "demo", submit, autoSubmit: false });
      const uninstall = form.install(client);
      form.setValues({ plan: "solo" });
      results.push(form.functions, await Promise.all([form.submit(), form.submit()]), form.store.get());
      uninstall();
    }
    return [results, (await outcome(() => sdk.createFormCollector({ ...DEMO, name: "a b" }))) instanceof Error];
  },
}));

agree("a form replayed from history", () => {
  const stored = (name, args) => ({ ...call("k", name, args), status: "done" });
  const tool_call_data = [
    stored("client__update_demo", { plan: "team" }),
    stored("update_demo", { seats: "2" }),
    stored("submit_demo"),
  ];
  const message = { id: "m1", content: "", role: "assistant", status: "DONE", created_at: "2026-01-01T00:00:00Z" };
  return {
    routes: { "GET /conversations/c1": { id: "c1", title: "T", messages: [{ ...message, tool_call_data }] } },
    async run({ sdk, client }) {
      const form = sdk.createFormCollector({ ...DEMO, submit: { via: "backend" }, autoSubmit: false });
      form.install(client);
      form.setValues({ urgent: true });
      await client.getConversation("c1");
      return form.store.get();
    },
  };
});
