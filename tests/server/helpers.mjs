import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { startModel, startRecorder } from "../support/model.mjs";
import { startServer } from "../support/server.mjs";

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);
export const DOCS = { "shipping.md": "# Shipping\n\n## Delivery times\n\nParcels arrive within three days.\n" };
export const NEVER = new Promise(() => {});

/** A server that stops when the test ends. */
export async function serve(t, options) {
  const server = await startServer(options);
  t.after(async () => {
    await server.stop();
    assert.doesNotMatch(server.log(), /panicked/);
  });
  // A test that makes the server use memory without bound then fails, and harms nothing else.
  if (process.platform === "linux") execFileSync("prlimit", [`--pid=${server.pid}`, `--data=${1 << 30}`]);
  return server;
}

/** A server with a scripted model, and a visitor. `config` continues the agent's table. */
export async function serveModel(t, script, { config = "", ...options } = {}) {
  const model = await startModel(script);
  t.after(model.stop);
  const server = await serve(t, { ...options, config: model.config + config });
  return { model, server, me: visitor(server) };
}

export const say = (delta, messageId = "m") => ({ type: "TEXT_MESSAGE_CHUNK", messageId, delta });

/** An upstream that plays `events`, between its own RUN_STARTED and RUN_FINISHED. */
export async function serveUpstream(t, events) {
  const upstream = await startRecorder(({ body }, response) => {
    const ids = { threadId: body.threadId, runId: body.runId };
    const all = [{ type: "RUN_STARTED", ...ids, input: body }, ...events(body), { type: "RUN_FINISHED", ...ids }];
    response.end(all.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  t.after(upstream.stop);
  const config = `[[agents]]\nid = "up"\nkind = "ag-ui"\nurl = "${upstream.url}"\nkey_env = "KEY"`;
  const server = await serve(t, { config, env: { KEY: "upstream-key" } });
  return { upstream, server, me: visitor(server) };
}

export function scratch(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "sago-"));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** The first truthy value of `check`. */
export async function until(check) {
  for (let tries = 0; tries < 6000; tries++) {
    const value = await check();
    if (value) return value;
    await setTimeout(20);
  }
  assert.fail(`never true: ${check}`);
}

export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

export function multipart(fields, files = []) {
  const form = new FormData();
  for (const [key, value] of Object.entries(fields)) {
    form.set(key, typeof value === "string" ? value : JSON.stringify(value));
  }
  for (const file of files) form.append("files", file);
  return form;
}

/** The JSON of each frame, as it arrives. */
export async function* frames(response) {
  if (response.status !== 200) assert.fail(`${response.status}: ${await response.text()}`);
  let rest = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    rest += text;
    if (!text.includes("\n")) continue;
    const parts = rest.split("\n\n");
    rest = parts.pop();
    for (const part of parts) if (!part.startsWith(":")) yield JSON.parse(part.slice("data: ".length));
  }
}

/** Reads frames into an answer, to the end or until `enough(answer)`, which drops the connection. */
export async function collect(response, enough = () => false) {
  const answer = { text: "", calls: [], sources: [], frames: [] };
  for await (const frame of frames(response)) {
    answer.frames.push(frame);
    if (frame.tool_call_data) {
      answer.calls = [...answer.calls.filter((call) => call.id !== frame.id), frame];
    } else {
      answer.id ??= frame.message_id;
      answer.thread ??= frame.thread?.id;
      answer.text = frame.full_content ?? answer.text + (frame.content ?? "");
      answer.sources = frame.knowledge_sources?.map((source) => source.knowledge_document) ?? answer.sources;
      answer.status = frame.status ?? answer.status;
      answer.error = frame.error;
    }
    if (enough(answer)) break;
  }
  return answer;
}

/** The wire, spoken by hand. `server.url` is read at each call. */
export function visitor(server, headers = {}) {
  const identity = { "x-user-anon-id": randomUUID(), ...headers };
  const url = (path) => server.url + (path.startsWith("/") ? path : `/api/sdk/v1/${path}`);
  const get = (path) => fetch(url(path), { headers: identity });
  const post = (path, body) => {
    const isJson = body && !(body instanceof FormData) && typeof body !== "string";
    return fetch(url(path), { method: "POST", headers: identity, body: isJson ? JSON.stringify(body) : body });
  };
  const send = (content, fields = {}, files) =>
    post("messages", files ? multipart({ content, ...fields }, files) : { content, ...fields });
  return {
    identity,
    get,
    post,
    send,
    ask: async (...question) => collect(await send(...question)),
    messages: async (thread) => (await (await get(`conversations/${thread}`)).json()).messages,
    ticket: (fields, files) => post("tickets", multipart({ subject: "Help", body: "Please", ...fields }, files)),
    submit: (id, formData) => post(`tool-calls/${id}/submit`, { formData }),
  };
}

/** Asserts a refusal in the wire's format, and returns its `error`. */
export async function refused(request, status, code) {
  const response = await request;
  const text = await response.text();
  assert.equal(response.status, status, text);
  const { error } = JSON.parse(text);
  assert.equal(error.code, code);
  return error;
}
