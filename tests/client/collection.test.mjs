import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import v8 from "node:v8";
import vm from "node:vm";
import { backend, DONE, START, stream } from "./support/backend.mjs";
import { deferred, sago } from "./support/harness.mjs";

v8.setFlagsFromString("--expose-gc");
const collect = vm.runInNewContext("gc");

test("a forgotten client lasts as long as its turn, and is then collected without `destroy`", async (t) => {
  const [collected, completed] = [deferred(), deferred()];
  const server = await backend(t, { "POST /messages": stream(START, collected.wait, { content: "late" }, DONE) });
  const forgotten = (() => {
    const client = new sago.AgoClient({ baseUrl: server.url });
    client.on("message:complete", ({ content }) => completed.resolve([content, client.isGenerating()]));
    client.sendMessage("Go");
    return new WeakRef(client);
  })();
  await server.seen("POST /messages");
  collect();
  collected.resolve();
  assert.deepEqual(await completed.promise, ["late", false]);

  for (let pass = 0; pass < 50 && forgotten.deref(); pass++) await tick().then(() => collect());
  assert.equal(forgotten.deref(), undefined);
});
