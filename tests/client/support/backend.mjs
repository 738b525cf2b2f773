// A scripted AGO backend on loopback.
import { once } from "node:events";
import http from "node:http";
import { buffer } from "node:stream/consumers";

export const START = { message_id: "m1", thread: { id: "c1" }, status: "IN_PROGRESS" };
export const DONE = { status: "DONE" };
export const READY = { status: "completed", resume: { message_id: "m1", ready: true } };
export const STOPPING = { status: "stopping", message_status: "IN_PROGRESS" };

export const call = (id, name, args = {}) => ({
  tool_call_data: true,
  type: "client_function",
  status: "waiting_input",
  id,
  function_name: name,
  arguments: args,
});
export const pause = (...ids) => ({ status: "WAITING_CLIENT", waiting_tool_call_ids: ids });

/** Streams each step: a frame, raw text, or a function of the response that is awaited. */
export const stream =
  (...steps) =>
  async (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.flushHeaders();
    for (const step of steps) {
      if (typeof step === "function") await step(response);
      else await new Promise((sent) => response.write(typeof step === "string" ? step : frame(step), sent));
    }
    response.end();
  };
export const frame = (value) => `data: ${JSON.stringify(value)}\n\n`;

/** A step that lasts until the client hangs up. */
export const hold = (response) => response.destroyed || once(response, "close");
export const cut = (response) => response.destroy();
export const reply =
  (status, body = "", type = "application/json") =>
  (response) =>
    response.writeHead(status, { "content-type": type }).end(typeof body === "string" ? body : JSON.stringify(body));
export const refuse = (status, code) =>
  reply(status, { error: { type: "invalid_request_error", code, message: code } });

/** Answers each request with the next of `answers`, and with the last from then on. */
export const inTurn =
  (...answers) =>
  (response, request) =>
    respond(answers.length > 1 ? answers.shift() : answers[0], response, request);

const respond = (answer, response, request) =>
  (typeof answer === "function" ? answer : reply(200, answer))(response, request);

async function readBody(request) {
  const bytes = await buffer(request);
  const type = request.headers["content-type"] ?? "";
  if (!type.startsWith("multipart/")) return bytes.length ? JSON.parse(bytes) : undefined;
  const parts = { files: [] };
  for (const [name, value] of await new Response(bytes, { headers: { "content-type": type } }).formData()) {
    if (typeof value !== "string") parts[name].push([value.name, value.type, await value.text()]);
    else parts[name] = /^(client_functions|client_context|custom_fields)$/.test(name) ? JSON.parse(value) : value;
  }
  return parts;
}

/** `routes` maps "METHOD path", less the API root and the query, to an answer or a handler. */
export async function backend(t, routes = {}) {
  const requests = [];
  const server = http.createServer(async (incoming, response) => {
    const line = `${incoming.method} ${incoming.url.replace("/api/sdk/v1", "")}`;
    const headers = Object.entries(incoming.headers).filter(([name]) => /^(x-|authorization)/.test(name));
    const request = { line, headers: Object.fromEntries(headers), body: await readBody(incoming).catch(String) };
    requests.push(request);
    server.emit(line, request);
    await respond(routes[line.split("?")[0]] ?? refuse(404, "not_found"), response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    lines: () => requests.map(({ line }) => line),
    /** The first such request, past or future. */
    seen: async (line) => requests.find((request) => request.line === line) ?? (await once(server, line))[0],
  };
}
