// Seeded random runs that are mostly in order, over few ids, so that ids collide in every way.

/** Gives numbers as `Math.random` does. */
export function generator(seed) {
  let state = seed * 2654435761;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export function randomRun(seed) {
  const random = generator(seed);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const sometimes = (value, chance = 0.3) => (random() < chance ? value : undefined);
  const some = (make, most) => Array.from({ length: Math.floor(random() * (most + 1)) }, make);
  const distinct = (list) => [...new Map(list.map((item) => [item.id, item])).values()];

  const id = (prefix) => prefix + pick(1, 2, 3);
  const text = () => pick("a", "b ", "", "é");
  const metadata = () => sometimes({ [pick("k", "l")]: pick(1, null, { m: 2 }) }, 0.15);
  const call = (callId) => ({ id: callId, type: "function", function: { name: "f", arguments: text() } });
  const message = () => {
    const number = pick(1, 2, 3);
    return pick(
      { id: `u${number}`, role: "user", content: text() },
      {
        id: `m${number}`,
        role: "assistant",
        content: sometimes(text(), 0.7),
        toolCalls: sometimes([call(`c${number}`)], 0.5),
      },
      { id: `t${number}`, role: "tool", content: text(), toolCallId: `c${number}`, error: sometimes("e") },
      { id: `r${number}`, role: "reasoning", content: text() },
      { id: `a${number}`, role: "activity", activityType: pick("x", "y"), content: { list: [] } },
    );
  };
  const path = () => pick("/list/-", "/list/0", "/n", "/o", "/o/p", "/a~1b");
  const operation = () =>
    pick(
      { op: pick("add", "add", "replace", "test"), path: path(), value: pick(1, null, {}) },
      { op: "add", path: path(), value: 2 },
      { op: "remove", path: pick("/list/0", "/n", "/o") },
      { op: pick("copy", "move"), from: pick("/n", "/list"), path: pick("/q", "/z") },
    );
  const scope = () => sometimes({ "@ag-ui/client": { authoritativeActivityTypes: pick(null, [], ["x"]) } });

  const block = (start, content, end, key, opener) => {
    const subagentRunId = sometimes("s", 0.1);
    const event = (type, more) => ({ type, ...key, subagentRunId, metadata: metadata(), ...more });
    return [event(start, opener), ...some(() => event(content, { delta: text() }), 3), event(end)];
  };
  const chunks = (type, key, opener) => {
    const subagentRunId = sometimes("s", 0.1);
    const chunk = (more) => ({ type, subagentRunId, delta: sometimes(text(), 0.8), metadata: metadata(), ...more });
    return [chunk({ ...key, ...opener }), ...some(() => chunk(sometimes(key, 0.5)), 2)];
  };
  const textOpener = () => ({ role: sometimes(pick("assistant", "user", "system")), name: sometimes("n", 0.1) });
  const callOpener = () => ({ toolCallName: pick("f", "g"), parentMessageId: sometimes(id(pick("m", "m", "u")), 0.7) });
  const makers = [
    () => block("TEXT_MESSAGE_START", "TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_END", { messageId: id("m") }, textOpener()),
    () => block("TOOL_CALL_START", "TOOL_CALL_ARGS", "TOOL_CALL_END", { toolCallId: id("c") }, callOpener()),
    () =>
      block(
        ...["START", "CONTENT", "END"].map((phase) => `REASONING_MESSAGE_${phase}`),
        { messageId: id("r") },
        { role: "reasoning" },
      ),
    () => chunks("TEXT_MESSAGE_CHUNK", { messageId: id("m") }, textOpener()),
    () => chunks("TOOL_CALL_CHUNK", { toolCallId: id("c") }, callOpener()),
    () => chunks("REASONING_MESSAGE_CHUNK", { messageId: id("r") }),
    () => [
      { type: "TOOL_CALL_RESULT", messageId: id("t"), toolCallId: id("c"), content: text(), metadata: metadata() },
    ],
    () => [{ type: "STATE_SNAPSHOT", snapshot: { list: [1], o: {} } }],
    () => [{ type: "STATE_DELTA", delta: some(operation, 3) }],
    () => [{ type: "MESSAGES_SNAPSHOT", messages: distinct(some(message, 6)), metadata: scope() }],
    () => [
      {
        type: "ACTIVITY_SNAPSHOT",
        messageId: id(pick("a", "a", "m")),
        activityType: pick("x", "y"),
        content: { list: [], n: 1 },
        replace: sometimes(false),
        metadata: metadata(),
      },
    ],
    () => [
      {
        type: "ACTIVITY_DELTA",
        messageId: id("a"),
        activityType: "y",
        patch: some(operation, 2),
        metadata: metadata(),
      },
    ],
    () => [
      {
        type: "REASONING_ENCRYPTED_VALUE",
        subtype: pick("message", "tool-call"),
        entityId: id(pick("r", "c", "a")),
        encryptedValue: "v",
      },
    ],
    () => ["STEP_STARTED", "STEP_FINISHED"].map((type) => ({ type, stepName: id("step") })),
    () => [pick({ type: "RAW", event: null }, { type: "CUSTOM", name: "n", value: 1 }, { type: "NEWER" })],
  ];

  const events = [];
  for (const next of some(() => pick(...makers)(), 8)) {
    // Now and then a block starts inside the one before.
    events.splice(events.length - (sometimes(1, 0.15) ?? 0), 0, ...next);
  }
  const ids = { threadId: "t", runId: "r" };
  return {
    input: { ...ids, messages: distinct(some(message, 3)), state: { list: [], n: 0 } },
    events: [{ type: "RUN_STARTED", ...ids }, ...events, { type: "RUN_FINISHED", ...ids }],
  };
}
