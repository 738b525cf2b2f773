// A scripted AGO server that also serves dist/. A test decides each frame, and when it is sent.
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { buffer } from "node:stream/consumers";

const DIST = path.resolve(import.meta.dirname, "../../dist");
const TYPES = {
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
  ".html": "text/html",
};
const CORS = { "access-control-allow-origin": "*", "access-control-allow-headers": "*, authorization" };
const now = () => new Date().toISOString();

/** One answer. What it writes is stored, and goes to every stream that follows it. */
class Turn {
  streams = new Set();

  constructor(request, thread, message) {
    Object.assign(this, { request, thread, message });
  }

  /** Any frame, as it is. */
  frame(frame) {
    for (const stream of this.streams) stream.write(`data: ${JSON.stringify(frame)}\n\n`);
    return this;
  }

  write(content) {
    this.message.content += content;
    return this.frame({ content });
  }

  /** A tool call, with the wire's keys. */
  call(call) {
    const others = this.message.tool_call_data.filter(({ id }) => id !== call.id);
    this.message.tool_call_data = [...others, { ...call }];
    return this.frame({ tool_call_data: true, ...call });
  }

  /** Each is `{title, url}`. */
  cite(...sources) {
    this.message.sources = sources;
    const document = ({ title, url }) => ({ id: title, title, use_external_link: true, external_link_url: url });
    return this.frame({ knowledge_sources: sources.map((source) => ({ knowledge_document: document(source) })) });
  }

  /** `last` is merged into the last frame, as in `{status: "ERROR"}` or `{follow_up_replies}`. */
  end(content = "", last = {}) {
    this.message.content += content;
    Object.assign(this.message, { status: "DONE", ...last });
    // In one frame, so that a test which has seen the text knows that the turn is over.
    this.frame({ content, status: "DONE", ...last });
    for (const stream of this.streams) stream.end();
    this.streams.clear();
  }

  pause(...waiting) {
    this.end("", { status: "WAITING_CLIENT", waiting_tool_call_ids: waiting });
  }

  /** Closes the connections with no last frame. The answer stays in progress. */
  cut() {
    for (const stream of this.streams) stream.end();
    this.streams.clear();
  }

  attach(response) {
    const { id, content, status, tool_call_data: calls } = this.message;
    const send = (frame) => response.write(`data: ${JSON.stringify(frame)}\n\n`);
    response.writeHead(200, { ...CORS, "content-type": "text/event-stream" });
    const agent = { id: "a", name: "support", display_name: "Support" };
    send({ message_id: id, thread: { id: this.thread.id }, agent, ...(content && { full_content: content }) });
    for (const call of calls.filter(({ status }) => status !== "done")) send({ tool_call_data: true, ...call });
    send({ status });
    if (status !== "IN_PROGRESS") return response.end();
    this.streams.add(response);
    response.on("close", () => this.streams.delete(response));
  }
}

class Mock extends EventEmitter {
  /** API requests, as `{route, headers, body}`. A route reads `POST /messages`; a multipart body has `files`. */
  requests = [];
  /** The paths of the files that were served. */
  files = [];
  threads = new Map();
  turns = [];
  config = { permissions: [{ ticket_form: { id: "help", show_priority: false, show_typology: false } }] };
  /** Called with each new or continued turn, unless `nextTurn` is waiting for it. */
  reply = (turn) => turn.end(`Echo: ${turn.request.body.content}`);
  #overrides = [];
  #ids = 0;

  /** Promises the next turn, for the test to write. Call it before the send. */
  async nextTurn() {
    return (await once(this, "turn"))[0];
  }

  /**
   * Answers the next `times` requests whose route matches: with `{status, body, type, staysOpen}`, by dropping the
   * connection for `"drop"`, or with what a function promises. If that is nothing, the usual answer follows.
   */
  override(pattern, answer, times = 1) {
    this.#overrides.push({ pattern, answer, times });
  }

  sent(pattern) {
    return this.requests.filter(({ route }) => pattern.test(route));
  }

  /** Stores a thread. A message may be just its text: they then alternate, the visitor first. */
  addThread(messages, fields = {}) {
    const thread = { id: `c${++this.#ids}`, title: "", last_message_at: now(), messages: [], ...fields };
    for (const [index, message] of messages.entries()) {
      const role = index % 2 ? "assistant" : "user";
      this.#store(thread, typeof message === "string" ? { role, content: message } : { role, ...message });
    }
    this.threads.set(thread.id, thread);
    return thread;
  }

  #store(thread, fields) {
    const defaults = { content: "", status: "DONE", created_at: now(), tool_call_data: [] };
    thread.messages.push({ id: `m${++this.#ids}`, ...defaults, ...fields });
    return thread.messages.at(-1);
  }

  async handle(incoming, response) {
    if (incoming.method === "OPTIONS") return response.writeHead(204, CORS).end();
    const { pathname } = new URL(incoming.url, "http://mock");
    const route = `${incoming.method} ${pathname.replace(/^\/api(\/sdk\/v1)?/, "")}`;
    const request = { route, headers: incoming.headers, body: await bodyOf(incoming) };
    const isApi = pathname.startsWith("/api/");
    if (isApi) this.requests.push(request);
    else this.files.push(pathname);

    const override = this.#overrides.find(({ pattern, times }) => times > 0 && pattern.test(route));
    if (override) override.times--;
    let answer = typeof override?.answer === "function" ? await override.answer(request) : override?.answer;
    // A browser would quietly repeat a request whose socket just closed.
    if (answer === "drop")
      return response.socket.end("HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n");
    answer ??= isApi ? this.#answer(request, response) : file(pathname);
    if (!answer) return;
    const { status = 200, body = {}, type = "application/json", staysOpen } = answer;
    response.writeHead(status, { ...CORS, "content-type": type });
    if (staysOpen) return void response.write(body);
    response.end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  }

  #answer(request, response) {
    const [, kind, id, action] = request.route.split("/");
    const turn = this.turns.find(({ message }) => message.id === id);
    const found = (body) =>
      body ? { body } : { status: 404, body: { error: { code: "not_found", message: "Not found." } } };
    if (kind === "config") return { body: this.config };
    if (kind === "tickets") return { body: { id: "81", url: "https://desk.test/81" } };
    if (kind === "conversations" && id) return found(this.threads.get(id));
    if (kind === "conversations") return { body: { data: [...this.threads.values()].reverse() } };
    if (kind === "tool-calls") return { body: this.#complete(id, action, request.body.formData) };
    if (kind === "messages" && !id) return this.#begin(request, response);
    if (action === "feedback") return {};
    if (!turn) return found();
    if (action === "stop") {
      turn.end("", { status: "CANCELED" });
      return { body: { status: "stopping" } };
    }
    if (action === "continue") turn.message.status = "IN_PROGRESS";
    turn.attach(response);
    if (action === "continue" && !this.emit("turn", turn)) this.reply(turn);
  }

  #begin(request, response) {
    const { content, conversation_id: id, idempotency_key: key } = request.body;
    const repeated = key && this.turns.find((turn) => turn.request.body.idempotency_key === key);
    if (repeated && repeated.message.status !== "ERROR") return void repeated.attach(response);
    const thread = repeated?.thread ?? this.threads.get(id) ?? this.addThread([], { title: content });
    if (!repeated) this.#store(thread, { role: "user", content });
    const turn = new Turn(request, thread, this.#store(thread, { role: "assistant", status: "IN_PROGRESS" }));
    this.turns.push(turn);
    turn.attach(response);
    if (!this.emit("turn", turn)) this.reply(turn);
  }

  #complete(id, action, formData) {
    const messages = [...this.threads.values()].flatMap((thread) => thread.messages);
    const message = messages.findLast(({ tool_call_data: calls }) => calls.some((call) => call.id === id));
    const call = message?.tool_call_data.find((call) => call.id === id) ?? {};
    // As on Sago's server, the first reply stands.
    if (!/rejected|completed/.test(call.status)) {
      call.status = action === "reject" ? "rejected" : call.type === "client_function" ? "done" : "completed";
    }
    if (formData?.ticket_id) call.data = { success: true, ticket: formData };
    const isPaused = message?.status === "WAITING_CLIENT" || call.type === "client_function";
    const ready = message?.tool_call_data.every(({ status }) => status !== "waiting_input");
    return { status: "completed", ...(isPaused && { resume: { message_id: message?.id, ready } }) };
  }
}

async function bodyOf(incoming) {
  const [bytes, type = ""] = [await buffer(incoming), incoming.headers["content-type"]];
  if (!type.startsWith("multipart/")) return JSON.parse(bytes.toString() || "{}");
  const form = await new Response(bytes, { headers: { "content-type": type } }).formData();
  return { ...Object.fromEntries(form), files: form.getAll("files") };
}

export function file(pathname) {
  const found = path.join(DIST, pathname);
  if (!fs.statSync(found, { throwIfNoEntry: false })?.isFile()) return { status: 404 };
  return { body: fs.readFileSync(found), type: TYPES[path.extname(found)] };
}

export async function startMock(t) {
  const mock = new Mock();
  const server = http.createServer((request, response) =>
    mock.handle(request, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  mock.url = `http://127.0.0.1:${server.address().port}`;
  return mock;
}

/** The frame that offers the ticket form. */
export const ticketCall = (fields) => ({
  id: "ticket-1",
  type: "form",
  tool_name: "ago_ticketing",
  status: "waiting_input",
  display_mode: "display",
  ...fields,
});

/** A promise with its `open`, for holding an answer back. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = () => resolve();
  });
  return Object.assign(opened, { open });
}
