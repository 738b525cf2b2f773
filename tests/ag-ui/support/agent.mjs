// A scripted AG-UI agent on loopback, and a client of it.
import { inTurn, stream } from "../../client/support/backend.mjs";
import { setUp } from "../../client/support/harness.mjs";

export const STARTED = { type: "RUN_STARTED", threadId: "t", runId: "r" };
export const finished = (outcome) => ({ type: "RUN_FINISHED", threadId: "t", runId: "r", outcome });
export const interrupted = (...interrupts) => finished({ type: "interrupt", interrupts });

export const open = (messageId) => ({ type: "TEXT_MESSAGE_START", messageId });
export const delta = (messageId, delta) => ({ type: "TEXT_MESSAGE_CONTENT", messageId, delta });
export const close = (messageId) => ({ type: "TEXT_MESSAGE_END", messageId });
export const say = (id, ...pieces) => [open(id), ...pieces.map((piece) => delta(id, piece)), close(id)];

export const call = (toolCallId, toolCallName, args = "{}") => [
  { type: "TOOL_CALL_START", toolCallId, toolCallName },
  { type: "TOOL_CALL_ARGS", toolCallId, delta: args },
  { type: "TOOL_CALL_END", toolCallId },
];
export const result = (toolCallId, content) => ({
  type: "TOOL_CALL_RESULT",
  messageId: `result-${toolCallId}`,
  toolCallId,
  content,
});

/** A whole run. It finishes plainly unless its last step does. */
export const run = (...steps) =>
  stream(STARTED, ...steps.flat(), ...(steps.at(-1)?.type === "RUN_FINISHED" ? [] : [finished()]));

/** Answers each run with new text, under a new id. */
export const echo = (response, { body }) => run(say(body.runId, `re: ${body.messages.at(-1).content}`))(response);

/** A client whose agent answers each request with the next of `runs`, and with the last from then on. */
export async function connect(t, runs, config = {}) {
  const parts = await setUp(t, { "POST /": inTurn(...runs) });
  const { client, server, sdk } = parts;
  const agUiUrl = `${server.url}/`;
  client.updateConfig({ agUiUrl, ...config });
  return {
    ...parts,
    inputs: () => server.requests.map(({ body }) => body),
    /** The same visitor after a reload, or in another tab. */
    reopen(more) {
      const other = new sdk.AgoClient({ agUiUrl, widgetId: "visitor-1", ...config, ...more });
      t.after(() => other.destroy());
      return other;
    },
  };
}

/** Does `action`, and gives the answer with which its turn ends. */
export async function completed(client, action) {
  const failed = client.waitFor("message:error").then(({ error }) => Promise.reject(new Error(error)));
  return (await Promise.all([Promise.race([client.waitFor("message:complete"), failed]), action()]))[0];
}

/** A history in short: one string for each message. */
export const outline = (messages) =>
  messages.map(({ role, content, toolCalls = [] }) =>
    [`${role}:`, content, ...toolCalls.map((call) => `${call.function.name}(${call.function.arguments})`)]
      .filter(Boolean)
      .join(" "),
  );
