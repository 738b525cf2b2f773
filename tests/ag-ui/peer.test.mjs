// The crate's `replay` example beside `@ag-ui/client`, on random runs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { frame } from "../client/support/backend.mjs";
import { useGlobals } from "../client/support/harness.mjs";
import { randomRun } from "./support/random-runs.mjs";

const plain = (value) => JSON.parse(JSON.stringify(value));

function buildReplay() {
  const command = ["build", "--quiet", "--locked", "-p", "sago-ag-ui", "--example", "replay", "--message-format=json"];
  const lines = execFileSync("cargo", command, { cwd: import.meta.dirname, encoding: "utf8" })
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line).executable).findLast(Boolean);
}

test("random runs reduce to the same messages and state, or fail for both", async (t) => {
  const replay = buildReplay();
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "sago-replay-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const files = ["input.json", "stream.sse"].map((name) => path.join(folder, name));
  useGlobals(t, { fetch: async () => new Response(fs.readFileSync(files[1])) });
  for (const level of ["warn", "error"]) t.mock.method(console, level, () => {});

  let compared = 0;
  // The last three once showed a difference.
  for (const seed of [...Array(500).keys(), 904, 1131, 1169]) {
    const { input, events } = plain(randomRun(seed));
    fs.writeFileSync(files[0], JSON.stringify(input));
    fs.writeFileSync(files[1], events.map(frame).join(""));
    const ours = JSON.parse(execFileSync(replay, files, { stdio: "pipe" }));
    const peer = new HttpAgent({
      url: "http://127.0.0.1/",
      initialMessages: input.messages,
      initialState: input.state,
    });
    const failure = await peer.runAgent().then(() => "", String);
    // Sago checks a subagent only against the opener of an open id.
    if (/does not match|is owned by/.test(failure)) continue;
    if (failure) assert.ok(ours.error, `seed ${seed}: ${failure}`);
    else assert.deepEqual({ seed, ...ours }, plain({ seed, messages: peer.messages, state: peer.state }));
    compared += failure ? 0 : 1;
  }
  assert.ok(compared > 350);
});
