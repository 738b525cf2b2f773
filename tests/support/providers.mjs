// Mock model providers. Each rejects the requests that its documentation or its error messages say it
// rejects, and streams replies in its own format.
import { randomBytes } from "node:crypto";
import { startRecorder } from "./model.mjs";

export const PROVIDER_KEY = "provider-key-0123456789";

const listCalls = (body) => body.messages.flatMap((message) => message.tool_calls ?? []);
const listImages = (body) =>
  body.messages.flatMap(({ content }) => (Array.isArray(content) ? content : [])).filter((part) => part.image_url);
const isBlank = (content) => typeof content === "string" && !content.trim();

/** Every schema within the request's tools. */
function listSchemas(body) {
  const visit = (schema) => [
    schema,
    ...[...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items]
      .filter(Boolean)
      .flatMap(visit),
  ];
  return (body.tools ?? []).flatMap((tool) => visit(tool.function.parameters));
}

// A rule returns the provider's error message for a request that breaks it.

function requirePairedResults({ messages }) {
  let pendingIds = [];
  for (const message of messages) {
    if (message.role === "tool") {
      if (!pendingIds.includes(message.tool_call_id)) return "a tool message must answer a preceding tool call";
      pendingIds = pendingIds.filter((id) => id !== message.tool_call_id);
    } else if (pendingIds.length) {
      break;
    } else {
      pendingIds = (message.tool_calls ?? []).map(({ id }) => id);
    }
  }
  return pendingIds.length > 0 && "each tool call must be followed by its tool message";
}

export function requireAlternatingRoles({ messages }) {
  const successors = {
    system: ["user"],
    user: ["assistant"],
    assistant: ["user", "tool"],
    tool: ["tool", "assistant"],
  };
  const index = messages.findIndex(({ role }, at) => at > 0 && !successors[messages[at - 1].role].includes(role));
  if (index > 0) return `Unexpected role '${messages[index].role}' after role '${messages[index - 1].role}'`;
  return messages.at(-1).role === "assistant" && "Expected last role User or Tool";
}

const requireToolNames = (pattern) => (body) =>
  [...(body.tools ?? []), ...listCalls(body)].some((entry) => !pattern.test(entry.function.name)) &&
  `a function name does not match ${pattern}`;

const requireCallIds = (pattern) => (body) =>
  listCalls(body).some(({ id }) => !pattern.test(id)) && `a tool call id does not match ${pattern}`;

const requireObjectParameters = ({ tools = [] }) =>
  tools.some(({ function: { parameters } }) => parameters.type !== "object" || parameters.anyOf || parameters.oneOf) &&
  "parameters must have type 'object', and no alternatives at the top level";

const requireArrayItems = (body) =>
  listSchemas(body).some((schema) => schema.type === "array" && !schema.items) && "array schema missing items";

const rejectOptions =
  (...names) =>
  (body) => {
    const name = names.find((option) => option in body);
    return name && `Unsupported parameter: '${name}'`;
  };

/** `getField` reads the field that must come back from an assistant message with calls. */
const requireReturnedField = (name, getField, expected) => (body) =>
  body.messages
    .slice(body.messages.findLastIndex(({ role }) => role === "user"))
    .some((message) => message.tool_calls && JSON.stringify(getField(message)) !== JSON.stringify(expected)) &&
  `${name} must be passed back unchanged`;

const GEMINI_KEYWORDS = new Set(
  "type description enum properties required items anyOf minimum maximum minItems maxItems minLength maxLength".split(
    " ",
  ),
);
const SIGNATURE = { google: { thought_signature: "QUJD" } };
const REASONING_BLOCK = { type: "reasoning.text", index: 0, text: "I need a tool.", signature: "c2ln" };

const OPENAI = {
  path: "/v1/chat/completions",
  rules: [
    requireToolNames(/^[a-zA-Z0-9_-]{1,64}$/),
    requireCallIds(/^.{1,40}$/),
    requireObjectParameters,
    requireArrayItems,
    rejectOptions("max_tokens", "temperature"),
    (body) => body.tools && body.reasoning_effort !== "none" && "To use function tools, set reasoning_effort to 'none'",
  ],
};

/**
 * By the heading of its section in docs/providers.md. `reasoning` has the deltas that precede a reply, and
 * `formatCall` turns a whole call into its deltas.
 */
export const PROVIDERS = {
  OpenAI: OPENAI,
  "Azure OpenAI": {
    ...OPENAI,
    path: "/openai/v1/chat/completions",
    isAuthorized: (headers) => headers["api-key"] === PROVIDER_KEY && !headers.authorization,
    firstChunk: { choices: [], prompt_filter_results: [] },
  },
  Anthropic: {
    path: "/v1/chat/completions",
    rules: [
      requireToolNames(/^[a-zA-Z0-9_-]{1,64}$/),
      requireCallIds(/^[a-zA-Z0-9_-]+$/),
      requireObjectParameters,
      (body) =>
        listSchemas(body)
          .flatMap((schema) => Object.keys(schema.properties ?? {}))
          .some((key) => !/^[a-zA-Z0-9_.-]{1,64}$/.test(key)) && "Property keys should match pattern",
      (body) => body.messages.some(({ content }) => isBlank(content)) && "text content blocks must be non-empty",
      (body) => listImages(body).some((part) => part.image_url.url.length > 5 << 20) && "image exceeds 5 MB maximum",
    ],
  },
  Gemini: {
    path: "/v1beta/openai/chat/completions",
    rules: [
      requireToolNames(/^[a-zA-Z_][a-zA-Z0-9_.:-]{0,63}$/),
      requireArrayItems,
      (body) => listSchemas(body).some((schema) => schema.enum?.includes("")) && "enum cannot be empty",
      (body) => listSchemas(body).some((schema) => Array.isArray(schema.type)) && "Proto field is not repeating",
      (body) => {
        const keywords = listSchemas(body).flatMap(Object.keys);
        return keywords.some((keyword) => !GEMINI_KEYWORDS.has(keyword)) && "Unknown name: Cannot find field";
      },
      requireReturnedField("thought_signature", (message) => message.tool_calls[0].extra_content, SIGNATURE),
    ],
    formatCall: (call, index) => [{ id: "", function: call, extra_content: index === 0 ? SIGNATURE : undefined }],
    finishReason: "stop",
  },
  Mistral: {
    path: "/v1/chat/completions",
    rules: [
      requireAlternatingRoles,
      requireToolNames(/^[a-zA-Z0-9_-]{1,64}$/),
      requireCallIds(/^[a-zA-Z0-9]{9}$/),
      rejectOptions("max_completion_tokens"),
      (body) => listImages(body).length > 8 && "Total number of images exceeds the maximum allowed of 8",
      (body) => /"(reasoning_content|extra_content)"/.test(JSON.stringify(body)) && "Extra inputs are not permitted",
    ],
    reasoning: [{ content: [{ type: "thinking", thinking: [{ type: "text", text: "I need a tool." }] }] }],
    formatCall: (call, index) => [{ index, id: randomBytes(5).toString("hex").slice(1), function: call }],
  },
  OpenRouter: {
    path: "/api/v1/chat/completions",
    rules: [
      requireToolNames(/^[a-zA-Z0-9_-]{1,64}$/),
      requireReturnedField("reasoning_details", (message) => message.reasoning_details, [REASONING_BLOCK]),
    ],
    reasoning: [{ text: "I need " }, { text: "a tool." }, { signature: "c2ln" }].map((fragment) => ({
      content: "",
      reasoning: fragment.text ?? null,
      reasoning_details: [{ type: "reasoning.text", index: 0, ...fragment }],
    })),
  },
  Ollama: {
    path: "/v1/chat/completions",
    isAuthorized: () => true,
    rules: [],
    reasoning: [{ content: "", reasoning: "I need a tool." }],
    formatCall: (call, index) => [{ index, id: `call_${randomBytes(4).toString("hex")}`, function: call }],
  },
  "llama.cpp": {
    path: "/v1/chat/completions",
    isAuthorized: () => true,
    // The chat templates of Gemma and Mistral models have this rule.
    rules: [requireAlternatingRoles],
    reasoning: [{ role: "assistant", content: null }, { reasoning_content: "I need a tool." }],
  },
};

function splitCall({ name, arguments: text }, index) {
  const id = `call_${randomBytes(12).toString("hex")}`;
  return [
    { index, id, type: "function", function: { name, arguments: "" } },
    { index, function: { arguments: text } },
  ];
}

/**
 * `script(body)` returns the reply: its text, or a list of `{name, args}` calls.
 * `rejections` has the message of each request that broke a rule.
 */
export async function startProvider(name, script) {
  const {
    path,
    rules,
    isAuthorized = (headers) => headers.authorization === `Bearer ${PROVIDER_KEY}`,
    firstChunk,
    reasoning = [],
    formatCall = splitCall,
    finishReason = "tool_calls",
  } = PROVIDERS[name];
  const rejections = [];
  const mock = await startRecorder(({ url, headers, body }, response) => {
    const reject = (status, message) => {
      rejections.push(message);
      response.writeHead(status).end(JSON.stringify({ error: { message } }));
    };
    if (url !== path) return reject(404, `no route ${url}`);
    if (!isAuthorized(headers)) return reject(401, "invalid key");
    const violation = [requirePairedResults, ...rules].map((rule) => rule(body)).find(Boolean);
    if (violation) return reject(400, violation);

    const reply = script(body);
    const hasCalls = Array.isArray(reply);
    const formatDeltas = (call, index) => formatCall({ name: call.name, arguments: JSON.stringify(call.args) }, index);
    const deltas = hasCalls
      ? reply.flatMap(formatDeltas).map((delta) => ({ tool_calls: [delta] }))
      : [{ content: reply }];
    const chunks = [
      firstChunk,
      ...[...reasoning, ...deltas].map((delta) => ({ choices: [{ index: 0, delta }] })),
      { choices: [{ index: 0, delta: {}, finish_reason: hasCalls ? finishReason : "stop" }] },
    ];
    const frames = chunks.filter(Boolean).map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`);
    response.end(`${frames.join("")}data: [DONE]\n\n`);
  });
  return Object.assign(mock, { rejections });
}
