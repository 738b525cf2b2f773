// One case of run.mjs. It sends its figures to its parent.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const [library, name, countText, baseUrl = ""] = process.argv.slice(2);
const count = Number(countText);
/** @type {typeof import("../../js/client/index.js")} */
const sdk = await import(library === "peer" ? "@useago/sdk" : "../../dist/sago.mjs");

/** @type {(client: InstanceType<typeof sdk.AgoClient>, chunks: number) => Promise<void>} */
async function turn(client, chunks) {
  let [heard, length] = [0, 0];
  const remove = sdk.onMessageChunk(client, ({ content }) => {
    heard++;
    length += content.length;
  });
  const answer = await client.sendMessage(String(chunks));
  remove();
  assert.deepEqual([heard, length], [chunks, answer.content.length]);
}

/** @returns {Promise<number[]>} milliseconds of the whole process, compiler and collector threads included */
async function streamCpu() {
  const client = new sdk.AgoClient({ baseUrl });
  // Node loads its HTTP client on the first request.
  await turn(client, 1);
  const before = process.cpuUsage();
  await turn(client, count);
  const { user, system } = process.cpuUsage(before);
  return [(user + system) / 1000];
}

/** @type {(action: () => Promise<void>) => Promise<number[]>} */
async function memoryOver(action) {
  const samples = [];
  for (let done = 1; done <= count; done++) {
    await action();
    if (done % (count / 5) > 0) continue;
    // Finalizers run between collections.
    for (let pass = 0; pass < 3; pass++) await sleep(20).then(() => globalThis.gc?.());
    const { heapUsed, external } = process.memoryUsage();
    samples.push(heapUsed + external);
  }
  return samples;
}

/** @returns {Promise<void>} */
async function clientLifetime() {
  const client = new sdk.AgoClient({ baseUrl });
  client.on("message:complete", () => client.isGenerating());
  client.setContext("cart", { data: { items: Array(100).fill("item") } });
  client.registerNavigationFunction(() => {}, [{ name: "home", path: "/", description: "Home" }]);
  await turn(client, 20);
  client.destroy();
}

const shared = new sdk.AgoClient({ baseUrl });
const figures = await (name === "stream"
  ? streamCpu()
  : memoryOver(name === "turns" ? () => turn(shared, 20) : clientLifetime));
process.send?.(figures, () => process.exit());
