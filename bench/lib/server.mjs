// One loopback server per page visit: the host page, the contestant's files and the mock agent.
import { createHash } from "node:crypto";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { CACHE } from "./setup.mjs";
import { tokens } from "./text.mjs";
import { documents, streams } from "./wires.mjs";

const TICK_MS = 5;
const TYPES = {
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

async function brotli(raw) {
  const file = path.join(CACHE, "brotli", createHash("sha256").update(raw).digest("hex"));
  if (fs.existsSync(file)) return fs.readFileSync(file);
  const packed = await promisify(zlib.brotliCompress)(raw); // quality 11
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.${process.pid}`, packed);
  fs.renameSync(`${file}.${process.pid}`, file);
  return packed;
}

/** Sends one event per token on a fixed schedule, whether or not the page keeps up. */
async function pace(response, wire, markdown, bytesPerSecond) {
  const frames = (events = []) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  const queue = tokens(markdown);
  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
  response.write(frames(wire.before));
  const start = performance.now();
  for (let next = 0, sent = 0; next < queue.length && !response.destroyed;) {
    await sleep(TICK_MS);
    const allowed = ((performance.now() - start) / 1000) * bytesPerSecond;
    const due = [];
    for (; next < queue.length && sent < allowed; sent += Buffer.byteLength(queue[next++]))
      due.push(wire.token(queue[next]));
    if (due.length) response.write(frames(due));
  }
  response.end(frames(wire.after));
}

/** `site` comes from `build`. `scene` is `{ answer, bytesPerSecond, history, compress, calls, ticketForm }`. */
export async function serve(site, scene) {
  const files = [];
  const unknown = [];
  const questionBytes = [];
  let pending = 0;
  let lastActivity = performance.now();
  let markAnswered;
  const answered = new Promise((resolve) => (markAnswered = resolve));

  async function sendFile(response, pathname) {
    const [, mount, ...rest] = decodeURIComponent(pathname).split("/");
    const root = Object.hasOwn(site.mounts, mount) ? site.mounts[mount] : undefined;
    const file = root && path.join(root, ...rest);
    if (!file?.startsWith(root + path.sep) || !fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
      unknown.push(pathname);
      return response.writeHead(404).end();
    }
    const raw = fs.readFileSync(file);
    const body = scene.compress ? await brotli(raw) : raw;
    files.push({ path: pathname, raw: raw.length, bytes: body.length });
    response.writeHead(200, {
      "content-type": TYPES[path.extname(file)] ?? "application/octet-stream",
      "content-length": body.length,
      "cache-control": "max-age=3600",
      ...(scene.compress && { "content-encoding": "br" }),
    });
    response.end(body);
  }

  async function handle(request, response) {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const route = `${request.method} ${pathname}`;
    if (pathname === "/") return response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(site.html);
    if (streams[route]) {
      const body = await buffer(request);
      const isJson = !request.headers["content-type"]?.startsWith("multipart/");
      const wire = streams[route](isJson && JSON.parse(body), { ...scene, turn: questionBytes.push(body.length) });
      await pace(response, wire, scene.answer.markdown, scene.bytesPerSecond);
    } else if (documents[route])
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(documents[route](scene)));
    else return sendFile(response, pathname);
    if (request.method === "POST") markAnswered();
  }

  const server = http.createServer(async (request, response) => {
    pending++;
    await handle(request, response).catch(() => response.destroy());
    pending--;
    lastActivity = performance.now();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));

  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    files,
    unknown,
    questionBytes,
    answered,
    /** Resolves once nothing has been asked for during `ms`. */
    async quiet(ms) {
      lastActivity = performance.now();
      while (pending || performance.now() - lastActivity < ms) await sleep(50);
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
