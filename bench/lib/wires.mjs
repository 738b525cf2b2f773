// Each contestant's HTTP format. A POST route returns the SSE events around and for each token.

const CREATED = "2025-01-01T00:00:00Z";
export const THREAD_ID = "bench-thread";

const textEvents = () => ({ token: (text) => ({ text }) });

function agoEvents(_body, { turn, calls = [] }) {
  const ids = { message_id: `answer-${turn}`, thread: { id: THREAD_ID } };
  return {
    before: [{ ...ids, status: "IN_PROGRESS" }],
    token: (content) => ({ content }),
    after: [...calls.map((call) => ({ tool_call_data: true, ...call })), { ...ids, status: "DONE" }],
  };
}

function agUiEvents({ threadId, runId }, { turn }) {
  const messageId = `answer-${turn}`;
  return {
    before: [
      { type: "RUN_STARTED", threadId, runId },
      { type: "TEXT_MESSAGE_START", messageId, role: "assistant" },
    ],
    token: (delta) => ({ type: "TEXT_MESSAGE_CONTENT", messageId, delta }),
    after: [
      { type: "TEXT_MESSAGE_END", messageId },
      { type: "RUN_FINISHED", threadId, runId },
    ],
  };
}

export const streams = {
  "POST /api/sdk/v1/messages": agoEvents,
  "POST /ag-ui": agUiEvents,
  "POST /text": textEvents,
};

export const documents = {
  "GET /history": ({ history }) => history,
  "GET /api/sdk/v1/config": ({ ticketForm }) => ({ permissions: ticketForm ? [{ ticket_form: ticketForm }] : [] }),
  "GET /api/sdk/v1/conversations": () => ({ data: [], has_more: false, next_cursor: null }),
  [`GET /api/sdk/v1/conversations/${THREAD_ID}`]: ({ history }) => ({
    id: THREAD_ID,
    title: "Benchmark",
    created_at: CREATED,
    last_message_at: CREATED,
    messages: history.map((message) => ({ ...message, status: "DONE", created_at: CREATED })),
  }),
  // The payload-only contestants get their answer in one piece.
  "POST /n8n": ({ answer }) => ({ output: answer.markdown }),
  "GET /api/v1/chatflows-streaming/bench": () => ({ isStreaming: false }),
  "GET /api/v1/public-chatbotConfig/bench": () => ({}),
  "POST /api/v1/prediction/bench": ({ answer }) => ({
    text: answer.markdown,
    chatId: "bench",
    chatMessageId: "answer",
  }),
};
