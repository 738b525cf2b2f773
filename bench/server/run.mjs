// The server's benchmark, on loopback. It reads /proc, so it needs Linux.
// Usage: node bench/server/run.mjs [--only streams|search] [--seed N] [--streams N] [--pages N]
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { parseArgs } from "node:util";
import { startServer, writeFiles } from "../../tests/support/server.mjs";
import { corpus } from "./corpus.mjs";

const TOKENS = 400;
const QUERIES = 500;
const { values: options } = parseArgs({
  options: {
    only: { type: "string" },
    seed: { type: "string", default: "1" },
    streams: { type: "string", default: "2000" },
    pages: { type: "string", default: "10000" },
  },
});

const root = path.resolve(import.meta.dirname, "../..");
const build = ["build", "--release", "--locked", "-p", "sago-server", "--bins", "--examples"];
execFileSync("cargo", build, { cwd: root, stdio: "inherit" });
const binary = path.join(root, "target/release/sago-server");

/** @param {number} pid */
function usage(pid) {
  const peakKib = Number(fs.readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1]);
  const [user, system] = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number);
  return { "peak MB": Math.round(peakKib * 0.001024), "CPU s": (user + system) / 100 };
}

/** @param {boolean} throughServer */
async function streams(throughServer) {
  const program = path.join(root, "target/release/examples/streams");
  const load = spawn(program, [options.streams, `${TOKENS}`], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = readline.createInterface(load.stdout)[Symbol.asyncIterator]();
  const modelPort = (await lines.next()).value;
  const config = `[[agents]]\nid = "m"\nkind = "openai"\nmodel = "m"\nurl = "http://127.0.0.1:${modelPort}/v1"\n`;
  const docs = { "shipping.md": `# Shipping\n\n${"A parcel will arrive within three days. ".repeat(30)}` };
  const server = throughServer ? await startServer({ binary, config, docs }) : undefined;
  load.stdin.end(`${server ? new URL(server.url).port : modelPort}\n`);
  const { value } = await lines.next();
  assert(value, `the load failed. ${server?.log() ?? ""}`);
  const result = { ...JSON.parse(value), ...(server && usage(server.pid)) };
  await server?.stop();
  return result;
}

async function search() {
  const { page, words, random } = corpus(Number(options.seed));
  const pages = Array.from({ length: Number(options.pages) }, page);
  const docs = fs.mkdtempSync(path.join(os.tmpdir(), "sago-docs-"));
  writeFiles(docs, Object.fromEntries(pages.map((text, i) => [`${i % 100}/${i}.md`, text])));
  const starting = performance.now();
  const server = await startServer({ binary, docs });
  const megabytes = pages.reduce((sum, text) => sum + text.length, 0) / 1e6;
  console.log(
    `${pages.length} pages, ${megabytes.toFixed(0)} MB, indexed in ${((performance.now() - starting) / 1000).toFixed(1)} s`,
  );

  /** @type {Record<string, () => string>} */
  const kinds = {
    "4 words from a page": () =>
      pages[Math.floor(random(pages.length))].split("\n")[4].split(" ").slice(0, 4).join(" "),
    "1 to 6 random words": () => words(1 + Math.floor(random(6))),
    "1 to 4 of the 50 commonest": () => words(1 + Math.floor(random(4)), 50),
    "30 random words": () => words(30),
  };
  /** @type {Record<string, object>} */
  const rows = {};
  for (const [kind, question] of Object.entries(kinds)) {
    const times = [];
    let found = 0;
    for (let i = 0; i < QUERIES; i++) {
      const body = JSON.stringify({
        threadId: "t",
        runId: "r",
        messages: [{ id: "m", role: "user", content: question() }],
      });
      const start = performance.now();
      const events = await (await fetch(`${server.url}/ag-ui`, { method: "POST", body })).text();
      times.push(performance.now() - start);
      assert.match(events, /RUN_FINISHED/);
      found += Number(events.includes('"sources"'));
    }
    times.sort((a, b) => a - b);
    /** @param {number} share */
    const ms = (share) => Number(times[Math.floor((QUERIES - 1) * share)].toFixed(1));
    rows[kind] = {
      found: `${found}/${QUERIES}`,
      "p50 ms": ms(0.5),
      "p95 ms": ms(0.95),
      "max ms": ms(1),
      "peak MB": usage(server.pid)["peak MB"],
    };
  }
  await server.stop();
  fs.rmSync(docs, { recursive: true });
  return rows;
}

const memory = Math.round(os.totalmem() / 2 ** 30);
console.log(`${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${memory} GiB, load ${os.loadavg()[0]}`);
if (options.only !== "search") console.table({ "no server": await streams(false), "sago-server": await streams(true) });
if (options.only !== "streams") console.table(await search());
