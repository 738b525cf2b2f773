// The client in Node beside `@useago/sdk`: CPU time for one long stream, and memory over many turns and clients.
// Usage: node bench/client/run.mjs [--runs N] [--seed N]
import { fork } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { parseArgs } from "node:util";

const { values: options } = parseArgs({
  options: { runs: { type: "string", default: "7" }, seed: { type: "string", default: "1" } },
});
const TOKENS = [" the", " order", " ship", "ped", ",", " and", " café", " **", "\n", ' "q"', " 42", ".", "。", " 😀"];
const FRAMES_PER_WRITE = 200;

/** @type {(value: object) => string} */
const frame = (value) => `data: ${JSON.stringify(value)}\n\n`;

/** Answers with as many chunks as the message's text asks for. */
const server = http.createServer(async (request, response) => {
  const { content } = /** @type {{ content: string }} */ (await json(request));
  let state = Number(options.seed);
  let batch = frame({ message_id: "m1", thread: { id: "c1" }, status: "IN_PROGRESS" });
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (let sent = 1; sent <= Number(content); sent++) {
    state = (state * 48271) % 2147483647;
    batch += frame({ content: TOKENS[state % TOKENS.length] });
    if (sent % FRAMES_PER_WRITE > 0) continue;
    await new Promise((written) => response.write(batch, written));
    batch = "";
  }
  response.end(batch + frame({ status: "DONE" }));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

/**
 * Runs one case in a process of its own.
 * @param {"peer" | "sago"} library
 * @param {"stream" | "turns" | "clients"} name
 * @param {number} count
 * @returns {Promise<number[]>}
 */
async function measure(library, name, count) {
  const args = [library, name, String(count), `http://127.0.0.1:${port}`];
  const child = fork(new URL("case.mjs", import.meta.url), args, { execArgv: ["--expose-gc"] });
  /** @type {number[] | undefined} */
  let result;
  child.on("message", (message) => {
    result = /** @type {number[]} */ (message);
  });
  await once(child, "close");
  if (!result) throw new Error(`${library} failed the case "${name}"`);
  return result;
}

/** @type {(values: number[]) => number} */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

console.log("| Chunks | Peer CPU ms | Sago CPU ms | Ratio |\n|---|---|---|---|");
for (const chunks of [1000, 100_000, 1_000_000]) {
  const [peer, sago] = /** @type {[number[], number[]]} */ ([[], []]);
  for (let run = 0; run < Number(options.runs); run++) {
    peer.push(...(await measure("peer", "stream", chunks)));
    sago.push(...(await measure("sago", "stream", chunks)));
  }
  const ratio = median(sago) / median(peer);
  console.log(`| ${chunks} | ${median(peer).toFixed(1)} | ${median(sago).toFixed(1)} | ${ratio.toFixed(2)} |`);
}

console.log("\n| Case | Library | Heap and wasm memory, MB, after each fifth |\n|---|---|---|");
for (const [name, count] of /** @type {const} */ ([
  ["turns", 10_000],
  ["clients", 1000],
])) {
  for (const library of /** @type {const} */ (["peer", "sago"])) {
    const megabytes = (await measure(library, name, count)).map((bytes) => (bytes / 1e6).toFixed(2));
    console.log(`| ${count} ${name} | ${library} | ${megabytes.join(", ")} |`);
  }
}
server.close();
