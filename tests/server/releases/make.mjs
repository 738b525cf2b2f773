// Keeps a data folder that a release made, with what that release reads from it.
// Usage: node make.mjs VERSION BINARY
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { collect, NEVER, PNG, until } from "../helpers.mjs";
import { readAll, startSite } from "./site.mjs";

const [version, binary] = process.argv.slice(2);
const data = fs.mkdtempSync(path.join(os.tmpdir(), "sago-"));
const site = await startSite({ data, binary });
const { me, model, server } = site;

const files = [new File([PNG], "写真.png"), new File(["line 9"], "log.txt")];
const found = await me.ask("When do parcels arrive? 😀", { agent_id: "docs", idempotency_key: "message" }, files);
await me.post(`messages/${found.id}/feedback`, { rating: "negative", reasons: ["incomplete"], comment: "=Too short" });
const offered = await me.ask("Talk to a person", { agent_id: "docs", conversation_id: found.thread, hidden: true });
const custom_fields = [{ id: "order", value: "A-7" }];
const ticket = { conversation_id: found.thread, email: "a@example.com", custom_fields, idempotency_key: "ticket" };
await me.ticket(ticket, files);
await me.submit(offered.calls[0].id, { ticket_id: "1" });
for (const seats of [3, 4]) await me.post("forms/submit", { name: "demo", values: { seats } });

model.script = () => ["Looking.", { call: "find", args: { id: 7 } }];
const paused = await me.ask("Find it", { client_functions: [{ name: "find" }], client_functions_mode: "pause" });
await me.submit(paused.calls[0].id, { result: "shelf 3" });
const interrupted = await me.ask("Refund it", { agent_id: "upstream" });
model.script = () => ["Half", NEVER];
const stopped = await collect(await me.send("Stop this"), (answer) => answer.text);
await me.post(`messages/${stopped.id}/stop`);
const upstreamThread = await site.upstreamThread();

// It is killed in mid-answer, so that the folder has a write-ahead log to recover.
await collect(await me.send("Crash now"), (answer) => answer.text);
await until(() =>
  fs.readFileSync(`${data}/sago.db-wal`, "latin1").includes('"Half","role":"assistant","status":"IN_PROGRESS"'),
);
await until(async () => (await server.inbox("tickets")).includes("not accepted yet: 3"));
await site.stop();

const kept = path.join(import.meta.dirname, version);
fs.mkdirSync(kept);
for (const name of ["sago.db", "sago.db-wal", "signing-key", "inbox-token"]) {
  fs.writeFileSync(`${kept}/${name}.gz`, gzipSync(fs.readFileSync(`${data}/${name}`), { level: 9 }));
}
const again = await startSite({ data, binary });
const expected = {
  contents: await readAll(again),
  token: server.inboxToken,
  link: found.frames[0].user_attachments[0].file_url,
  upstreamThread,
  found: found.id,
  paused: paused.id,
  interrupted: { id: interrupted.id, call: interrupted.calls.at(-1).id },
};
fs.writeFileSync(`${kept}/expected.json`, `${JSON.stringify(expected, null, 2)}\n`);
await again.stop();
fs.rmSync(data, { recursive: true });
