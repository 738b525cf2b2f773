// Navigation to a usable composer: empty cache, brotli, throttled network, CPU slowed four times.
import { setTimeout as sleep } from "node:timers/promises";
import { capped, visit } from "../lib/browser.mjs";
import { build } from "../lib/setup.mjs";

const SCENE = { compress: true, history: [] };
const compressed = new Set();

const load =
  (megabits, latency) =>
  async ({ browser }, contestant) => {
    const site = await build(contestant);
    if (!compressed.has(contestant)) {
      // An untimed visit, so that the server never compresses while the clock runs.
      await visit(browser, site, SCENE, (tab) => capped(tab.open().then(() => tab.server.quiet(300))));
      compressed.add(contestant);
    }
    return visit(browser, site, SCENE, async (tab) => {
      const throughput = (megabits * 1e6) / 8;
      await tab.cdp.send("Network.enable");
      await tab.cdp.send("Network.emulateNetworkConditions", {
        offline: false,
        latency,
        downloadThroughput: throughput,
        uploadThroughput: throughput,
      });
      await tab.cdp.send("Emulation.setCPUThrottlingRate", { rate: 4 });
      const usableMs = await capped(tab.open().then(() => tab.usable()));
      const typeableMs = await tab.page.evaluate(() => bench.typeable);
      await sleep(500);
      const blockingMs = await tab.page.evaluate(() =>
        bench.longTasks.reduce((sum, task) => sum + task.duration - 50, 0),
      );
      return { usableMs, typeableMs, blockingMs };
    });
  };

const metrics = { usableMs: "ms", typeableMs: "ms", blockingMs: "ms" };
export const cases = [
  { id: "9mbit", measure: load(9, 60), metrics },
  { id: "1.6mbit", measure: load(1.6, 150), metrics },
];
