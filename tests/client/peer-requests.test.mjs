// Requests outside a turn, errors, config, storage and helpers, beside `@useago/sdk`.
import { call, cut, refuse, reply } from "./support/backend.mjs";
import { agree, outcome } from "./support/compare.mjs";
import { memoryStorage, tool, useGlobals } from "./support/harness.mjs";

const AT = "2026-09-03T09:00:00Z";
const message = (id, more) => ({ id, content: id, role: "assistant", status: "DONE", created_at: AT, ...more });

const THREAD = {
  id: "c1",
  title: "Parcel",
  created_at: AT,
  last_message_at: "2026-09-03T09:05:00+02:00",
  messages: [
    message("m1", {
      role: "user",
      attachments: [
        { id: 7, name: "a.png", content_type: "image/png", file_size: 3, file_url: "/a", is_safe_image: true },
        { id: "8", name: null, is_safe_image: "true" },
      ],
    }),
    message("m2", { tool_call_data: [call("k1", "f", { a_b: 1 }), { id: "t1" }], follow_up_replies: ["More"] }),
    message("m3", { hidden: true, tool_call_data: [], attachments: [], follow_up_replies: [] }),
    message("m4", { content: "" }),
    message("m5", { status: "IN_PROGRESS" }),
  ],
};

agree("the list of threads", () => ({
  routes: {
    "GET /conversations": {
      data: [{ id: "c1", title: null, created_at: AT }, { id: "c2", title: "T", last_message_at: AT }, { id: "c3" }],
      has_more: true,
      total: 9,
    },
  },
  async run({ client }) {
    const pages = [undefined, { page: 2, pageSize: 5 }, { pageSize: 1 }];
    const lists = [];
    for (const page of pages) lists.push(await client.getConversations(page));
    return lists.map(({ data, hasMore, total }) => ({ data, hasMore, total }));
  },
}));

agree("one thread", () => ({
  routes: { "GET /conversations/c1": THREAD },
  run: async ({ client }) => [await client.getConversation("c1"), await client.getMessages("c1")],
}));

agree("tool calls and relayed forms", () => ({
  routes: {
    "POST /tool-calls/t1/submit": { status: "completed", result: { a_b: null }, resume: { ready: true } },
    "POST /api/tool-calls/t1/confirm/": reply(204),
    "POST /api/tool-calls/t1/reject/": { ok: true },
    "GET /forms/a%20b": { name: "a b", description: "D", schema: { properties: { a_b: {} } }, submit: null },
    "POST /forms/submit": { status: "completed", result: 1 },
  },
  run: async ({ client }) => [
    await client.submitToolCallForm("t1", { first_name: "A" }),
    await client.confirmToolCall("t1"),
    await client.rejectToolCall("t1"),
    await client.getFormCollector("a b"),
    await client.submitFormCollector("demo", { seats: 3 }),
  ],
}));

agree("feedback", () => ({
  routes: {
    "POST /messages/m2/feedback": reply(204),
    "GET /conversations/c1": THREAD,
    "GET /conversations/c2": { ...THREAD, messages: [] },
  },
  async run({ client, events }) {
    const results = [
      await client.submitFeedback("m2", "positive", { reasons: [], comment: " " }),
      await client.submitFeedback("m2", "negative", {
        reasons: ["incomplete", "inaccurate", "incomplete"],
        comment: " x ",
      }),
      await client.submitConversationFeedback("c1", "negative", { comment: "y" }),
      await client.submitConversationFeedback("c9", "positive", { lastMessageId: "m2" }),
      await outcome(() => client.submitConversationFeedback("c2", "positive")),
    ];
    // The peer announces the thread that it looked up, which is a fault of its own.
    events.length = 0;
    return results;
  },
}));

agree("refusals and network failures", () => ({
  routes: {
    "GET /conversations/a": refuse(429, "rate_limited"),
    "GET /conversations/b": reply(502, "<html>Bad gateway</html>", "text/html"),
    "GET /conversations/c": reply(422, { error: { type: "t", code: "c", message: "m", param: "p", doc_url: "/doc" } }),
    "GET /conversations/d": cut,
  },
  async run({ sdk, client }) {
    const errors = [];
    for (const id of "abcd") errors.push(await outcome(() => client.getConversation(id)));
    const [limited, , documented, broken] = errors;
    return [
      errors,
      errors.map((error) => [error instanceof sdk.AgoError, error instanceof sdk.AgoApiError]),
      limited.message,
      documented.message.includes("/doc"),
      broken.originalError instanceof Error,
    ];
  },
}));

agree("error classes and bad configs", () => ({
  async run({ sdk, client }) {
    const made = [
      new sdk.AgoError("m", "c", 400),
      new sdk.AgoApiError("m", "c", 422, "t", "p", "d"),
      new sdk.AgoNetworkError("m", new Error("o")),
      new sdk.AgoStreamError("m"),
      new sdk.AgoStreamError("m", "stream_no_body"),
      new sdk.AgoFunctionError("m", "f"),
    ];
    const refused = [];
    for (const baseUrl of [undefined, "", "  ", 3]) refused.push(await outcome(() => new sdk.AgoClient({ baseUrl })));
    refused.push(await outcome(() => client.updateConfig({ baseUrl: "", userEmail: "x@shop.test" })));
    refused.push(await outcome(() => sdk.createAgo()));
    refused.push(await outcome(() => client.registerFunction(tool("f"))));
    await outcome(() => client.getConversations());
    return [made, made.map((error) => [error.message, error.originalError?.message]), refused, sdk.FEEDBACK_REASONS];
  },
}));

agree("the config that a page spells out", (t) => ({
  run({ sdk }) {
    const element = (attributes) => attributes && { getAttribute: (name) => attributes[name] ?? null };
    const detect = ({ AGO, meta = {}, body = {}, script }, overrides) => {
      const querySelector = (selector) => {
        const content = meta[selector.match(/^meta\[name="(.*)"\]$/)?.[1]];
        return element(content && { content }) ?? null;
      };
      const querySelectorAll = () => (script ? [element(script)] : []);
      Object.assign(globalThis, {
        window: { AGO },
        document: { body: element(body), querySelector, querySelectorAll },
      });
      const { baseUrl, widgetId, agent, permission, userEmail, userJwt } = sdk.autoDetectConfig(overrides) ?? {};
      return { baseUrl, widgetId, agent, permission, userEmail, userJwt };
    };
    const none = sdk.autoDetectConfig();
    useGlobals(t, { window: undefined, document: undefined });
    const AGO = { basepath: "/w", defaultAgent: "w", email: "w@shop.test", jwt: "j", widgetId: "", permission: "p" };
    const meta = { "ago-base-url": "/m", "ago-agent-id": "m", "ago-widget-id": "m" };
    const body = { "data-ago-base-url": "/b", "data-ago-permission": "b" };
    const script = { "data-ago-base-url": "/s", "data-ago-agent": "s", "data-ago-user-email": "s@shop.test" };
    return [
      none,
      detect({}),
      detect({ AGO, meta, body, script }, { agent: "o", baseUrl: "" }),
      detect({ meta, body, script }),
      detect({ body, script }),
    ];
  },
}));

agree("events by hand", () => ({
  async run({ sdk, client }) {
    const emitter = new sdk.EventEmitter();
    const heard = [];
    const twice = (value) => heard.push(["twice", value]);
    emitter.on("a", twice);
    emitter.on("a", () => heard.nothing.here);
    emitter.once("a", (value) => heard.push(["once", value]));
    emitter.on("a", twice);
    const next = emitter.waitFor("a", { timeout: 0 });
    emitter.emit("a", 1);
    emitter.emit("a", 2);
    emitter.off("a", twice);
    emitter.emit("a", 3);
    emitter.on("b", twice);
    emitter.removeAllListeners("b");
    emitter.emit("b", 4);
    return [heard, await next, await outcome(() => client.waitFor("message:start", { timeout: 1 }))];
  },
}));

agree("stores", () => ({
  run({ sdk }) {
    const storage = memoryStorage({ saved: '{"n":5}', bad: "{" });
    const heard = [];
    const store = sdk.createStore({ n: 0 }, { key: "fresh", storage });
    const remove = store.subscribe((state) => heard.push([state, storage.items.fresh]));
    store.set({ n: 1 });
    store.set(store.get());
    remove();
    store.set({ n: 2 });
    const failing = { getItem: () => heard.no.storage, setItem: () => heard.no.storage };
    const inMemory = sdk.createStore(1, { key: "k", storage: failing });
    inMemory.set(2);
    const loaded = ["saved", "bad"].map((key) => sdk.createStore({ n: 0 }, { key, storage }).get());
    return [heard, storage.items, loaded, inMemory.get(), sdk.createStore("plain").get()];
  },
}));

agree("sessions and their stored formats", (t) => ({
  run({ sdk }) {
    t.mock.timers.enable({ apis: ["Date"], now: 10_000_000 });
    const steps = [];
    const open = (items, options) => {
      const storage = memoryStorage({ ago_widget_id: "stored", ...items });
      const session = sdk.createConversationSession({ storage, ...options });
      const note = () =>
        steps.push([session.widgetId, session.key, session.getLastActiveThread(), { ...storage.items }]);
      note();
      return { session, note };
    };
    const thread = (lastMessageAt) => ({ ago_last_thread: JSON.stringify({ value: "c1", lastMessageAt }) });
    for (const at of [9_000_000, 2_800_000, 2_799_999, null]) open(thread(at));
    open(thread(1), { ttlMs: Infinity, widgetId: "given" });
    const { session, note } = open({ mine: "own" }, { key: "mine", threadKey: "last", ttlMs: 10 });
    for (const at of [new Date(9_999_995), 5, undefined]) {
      session.setActiveThread("c2", at);
      note();
    }
    session.clear();
    note();
    const fresh = memoryStorage();
    const { widgetId } = sdk.createConversationSession({ storage: fresh });
    return [
      steps,
      /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(widgetId),
      Object.keys(fresh.items),
    ];
  },
}));

agree("attachment helpers", () => ({
  run({ sdk }) {
    const urls = ["https://a.test/x", "/x", "//a.test", "blob:x", "", undefined, "data:,x", "\u0001 Java\nScript:x"];
    const image = { isSafeImage: true, contentType: "image/png", url: "/x" };
    const changes = [
      {},
      { isSafeImage: "true" },
      { contentType: "text/html" },
      { contentType: undefined },
      { url: "data:," },
    ];
    return [
      urls.map(sdk.safeAttachmentUrl),
      changes.map((change) => sdk.canInlineImage({ ...image, ...change })),
      [undefined, -1, 0, 1023, 1024, 1280, 1536, 1048575, 5 * 2 ** 20, 2 ** 33].map(sdk.formatFileSize),
    ];
  },
}));
