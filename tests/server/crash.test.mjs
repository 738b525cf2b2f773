import assert from "node:assert/strict";
import { randomBytes, randomInt, randomUUID } from "node:crypto";
import { test } from "node:test";
import { startModel } from "../support/model.mjs";
import { startServer } from "../support/server.mjs";
import { frames, gate, scratch, serve, visitor } from "./helpers.mjs";

const KILLS = 50;
const WORKERS = 8;

test(`${KILLS} kills under load lose nothing that was acknowledged, and double nothing`, async (t) => {
  const model = await startModel(function* () {
    for (const word of ["One ", "two ", "three."]) yield* [word, new Promise((done) => setTimeout(done, 3))];
  });
  t.after(model.stop);
  const options = { data: scratch(t), config: model.config };
  const target = {};
  const [messages, tickets] = [[], []];
  const workers = Array.from({ length: WORKERS }, (_, i) => ({ me: visitor(target), isChat: i % 4 > 0 }));

  // A job that a kill cut short is sent again, with the same key, as the widget would.
  async function work(worker, acknowledged) {
    while (target.url) {
      worker.job ??= { key: randomUUID(), bytes: randomBytes(randomInt(1, 100_000)), me: worker.me };
      const { job, me } = worker;
      const files = [new File([job.bytes], job.key)];
      if (worker.isChat) {
        for await (const frame of frames(await me.send(job.key, { idempotency_key: job.key }, files))) {
          if (frame.thread) messages.push({ ...job, thread: frame.thread.id });
          if (frame.thread) acknowledged();
          if (frame.status === "DONE") messages.findLast(({ key }) => key === job.key).done = true;
        }
      } else {
        const { id } = await (await me.ticket({ subject: job.key, idempotency_key: job.key }, files)).json();
        tickets.push({ ...job, id });
        acknowledged();
      }
      worker.job = undefined;
    }
  }

  for (let kill = 0; kill < KILLS; kill++) {
    const server = await startServer(options);
    target.url = server.url;
    const enough = gate();
    let left = randomInt(1, 30);
    const load = workers.map((worker) => work(worker, () => --left || enough.open()).catch((error) => error));
    await Promise.race([enough.opened, ...load]);
    const killed = server.stop("SIGKILL");
    target.url = undefined;
    await killed;
    for (const error of await Promise.all(load)) assert(!error || error instanceof TypeError, error);
  }

  const server = await serve(t, options);
  target.url = server.url;
  const download = async (url) => Buffer.from(await (await fetch(url)).arrayBuffer());
  for (const { me, thread, key, bytes, done } of messages) {
    const [question, answer, ...others] = await me.messages(thread);
    assert.deepEqual([question.content, others], [key, []]);
    assert(bytes.equals(await download(question.attachments[0].file_url)));
    if (done) assert.deepEqual([answer.status, answer.content], ["DONE", "One two three."]);
  }
  for (const { id, key, bytes } of tickets) {
    const page = await server.inbox(`ticket?id=${id}`);
    assert(page.includes(key));
    assert(bytes.equals(await download(server.url + page.match(/\/files\/[^"]+/)[0])));
  }
  const exported = (await server.inbox("conversations.csv")) + (await server.inbox("tickets.csv"));
  assert.doesNotMatch(exported, /IN_PROGRESS/);
  const keys = [...exported.matchAll(/"(?:DONE|false)","([-0-9a-f]{36})"/g)].map(([, key]) => key);
  assert(keys.length >= KILLS);
  assert.equal(new Set(keys).size, keys.length);
  t.diagnostic(`acknowledged: ${new Set(messages.map(({ key }) => key)).size} messages, ${tickets.length} tickets`);
});
