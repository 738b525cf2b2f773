// Seeded AG-UI response bodies. No text has a blank line, which a client would add between messages.

const TOKENS = [" the", " order", " ship", "ped", ",", " and", " café", " **", " 42", ' "q"', ".", "。", " 😀"];

/**
 * One long message, or rounds of text, a backend call with its result, and a patch of the state.
 * @param {"text" | "mixed"} kind
 * @param {number} count roughly how many events
 * @param {number} seed
 * @returns {string}
 */
export function body(kind, count, seed) {
  let state = seed;
  /** @type {(below: number) => number} */
  const random = (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
  const ids = { threadId: "thread", runId: "run" };
  /** @type {object[]} */
  const events = [
    { type: "RUN_STARTED", ...ids },
    { type: "STATE_SNAPSHOT", snapshot: { done: [] } },
  ];
  while (events.length < count) {
    const number = String(events.length).padStart(12, "0");
    const [messageId, toolCallId] = [`3baf5263-5515-4596-9a2e-${number}`, `call_${number}`];
    events.push({ type: "TEXT_MESSAGE_START", messageId, role: "assistant" });
    for (let left = kind === "text" ? count - 4 : 20 + random(40); left > 0; left--) {
      events.push({ type: "TEXT_MESSAGE_CONTENT", messageId, delta: TOKENS[random(TOKENS.length)] });
    }
    events.push({ type: "TEXT_MESSAGE_END", messageId });
    if (kind === "text") break;
    events.push(
      { type: "TOOL_CALL_START", toolCallId, toolCallName: "search", parentMessageId: messageId },
      ...['{"query', '": "tea ', `${random(1000)}"}`].map((delta) => ({ type: "TOOL_CALL_ARGS", toolCallId, delta })),
      { type: "TOOL_CALL_END", toolCallId },
      { type: "TOOL_CALL_RESULT", messageId: `result_${number}`, toolCallId, content: "Three kinds are in stock." },
      { type: "STATE_DELTA", delta: [{ op: "add", path: "/done/-", value: toolCallId }] },
    );
  }
  events.push({ type: "RUN_FINISHED", ...ids });
  return events.map((event, index) => `data: ${JSON.stringify({ ...event, timestamp: 18e11 + index })}\n\n`).join("");
}
