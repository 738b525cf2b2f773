// Decodes and reduces the same AG-UI bodies with `@ag-ui/client`, with sago.mjs and with the native crate.
// Usage: node bench/ag-ui/run.mjs [--runs N] [--seed N] [--limit SECONDS]
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { body } from "./streams.mjs";

/** @typedef {{ ms: number, text: number }} Timing */

const { values: options } = parseArgs({
  options: {
    runs: { type: "string", default: "3" },
    seed: { type: "string", default: "1" },
    limit: { type: "string", default: "30" },
  },
});
const limitMs = Number(options.limit) * 1000;
const root = path.join(import.meta.dirname, "../..");
/** @type {(name: string) => Buffer} */
const recording = (name) => fs.readFileSync(path.join(root, "crates/ag-ui/tests/recordings", `${name}.sse`));

/** @returns {string} the native bench's executable */
function buildNative() {
  const command = ["bench", "--locked", "-p", "sago-ag-ui", "--bench", "reduce", "--no-run", "--message-format=json"];
  const lines = execFileSync("cargo", command, { cwd: root, encoding: "utf8" }).trim().split("\n");
  return lines.map((line) => JSON.parse(line).executable).findLast(Boolean);
}

/**
 * The median of several processes, or nothing if one passes the time limit.
 * @param {string} program
 * @param {string[]} args
 * @returns {Timing | undefined}
 */
function measure(program, args) {
  /** @type {Timing[]} */
  const timings = [];
  while (timings.length < Number(options.runs)) {
    const { stdout, stderr, status, error } = spawnSync(program, args, {
      encoding: "utf8",
      timeout: limitMs,
      killSignal: "SIGKILL",
    });
    if (error?.message.includes("ETIMEDOUT")) return undefined;
    assert.equal(status, 0, stderr);
    timings.push(JSON.parse(stdout));
  }
  return timings.sort((a, b) => a.ms - b.ms)[timings.length >> 1];
}

/** @type {[name: string, body: string | Buffer, passes: number][]} */
const cases = [
  ["pydantic-ai recording", recording("pydantic-state-activity"), 400],
  ["LangGraph recording", recording("langgraph-backend-tool"), 200],
];
for (const kind of /** @type {const} */ (["text", "mixed"])) {
  for (const count of [100, 10_000, 100_000])
    cases.push([kind, body(kind, count, Number(options.seed)), count > 100 ? 1 : 200]);
}

const native = buildNative();
const script = path.join(import.meta.dirname, "case.mjs");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "sago-bench-"));
const file = path.join(folder, "body.sse");
console.log(
  "| Stream | Events | Peer ms | sago.mjs ms | Times faster | Native ms | Times faster |\n|---|---|---|---|---|---|---|",
);
for (const [name, bytes, passes] of cases) {
  fs.writeFileSync(file, bytes);
  const args = [file, String(passes)];
  const peer = measure(process.execPath, [script, "peer", ...args]);
  const ours = [measure(process.execPath, [script, "sago", ...args]), measure(native, args)];
  /** @type {(value: number) => string} */
  const round = (value) => Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });
  /** @type {(ms: number) => string} */
  const peerOver = (ms) => (peer ? round(peer.ms / ms) : `over ${round(limitMs / passes / ms)}`);
  const cells = ours.flatMap((timing) => {
    assert.ok(timing, "Sago passed the time limit");
    assert.equal(timing.text, (peer ?? ours[0])?.text, `the clients disagree on the text of ${name}`);
    return [round(timing.ms), peerOver(timing.ms)];
  });
  const events = (String(bytes).split("\n\n").length - 1).toLocaleString("en");
  console.log(`| ${[name, events, peerOver(1), ...cells].join(" | ")} |`);
}
fs.rmSync(folder, { recursive: true });
