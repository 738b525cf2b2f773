// A proxy that spoils one exchange, before or after the server has acted on it.
import { once } from "node:events";
import http from "node:http";
import { buffer } from "node:stream/consumers";

const CORS = { "access-control-allow-origin": "*" };
/** A browser would quietly repeat a request whose socket just closed. It does not after this. */
const BROKEN_HEAD = "HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n";

/** Each is given the response to write, and `forward`, which lets the server act and promises its whole answer. */
export const FAULTS = {
  "is refused by a gateway": (response) => response.writeHead(503, CORS).end("<h1>Busy</h1>"),
  "never arrives": (response) => response.socket.end(BROKEN_HEAD),
  "meets a captive portal": (response) => response.writeHead(200, CORS).end("<h1>Sign in to the Wi-Fi</h1>"),
  "is stored, and its reply lost": (response, forward) => forward().then(() => response.socket.end(BROKEN_HEAD)),
  stalls: () => {},
};

/** Stands in for `server`, which is anything with a `url`. */
export async function startProxy(t, server) {
  const armed = [];
  const proxy = http.createServer((request, response) => {
    const { method, url, headers } = request;
    const send = async () =>
      (await once(request.pipe(http.request(server.url + url, { method, headers })), "response"))[0];
    const pass = async () => {
      const answer = await send();
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      response.on("close", () => answer.destroy());
    };
    const spoil = async ({ fault, struck }) => {
      await fault(response, async () => buffer(await send()));
      struck();
    };
    const index = armed.findIndex(({ pattern }) => method !== "OPTIONS" && pattern.test(`${method} ${url}`));
    (index < 0 ? pass() : spoil(armed.splice(index, 1)[0])).catch(() => response.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${proxy.address().port}`,
    /** Applies `fault` to the next request that matches, as in `POST /api/sdk/v1/messages`. Resolves once it has. */
    spoil: (pattern, fault) => new Promise((struck) => armed.push({ pattern, fault, struck })),
  };
}

/** Gives the browser the start of the server's stream, up to `end(bytes)`, and then does `then(response, rest)`. */
export const upTo = (end, then) => async (response, forward) => {
  const bytes = await forward();
  const at = end(bytes);
  response.writeHead(200, { ...CORS, "content-type": "text/event-stream" }).flushHeaders();
  await new Promise((written) => response.write(bytes.subarray(0, at), written));
  await then(response, bytes.subarray(at));
};
