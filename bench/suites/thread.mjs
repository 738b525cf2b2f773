// Opening a long thread, then streaming one more answer into it.
import { capped, visit } from "../lib/browser.mjs";
import { build } from "../lib/setup.mjs";
import { mixedAnswer, thread } from "../lib/text.mjs";
import { THREAD_ID } from "../lib/wires.mjs";
import { FAST, streamAnswer } from "./stream.mjs";

async function measure(count, { browser, seed }, contestant) {
  const { messages, marker } = thread(seed, count);
  const scene = { history: messages, answer: mixedAnswer(seed, 2000), bytesPerSecond: FAST };
  let opened;
  const result = await visit(browser, await build(contestant), scene, async (tab) => {
    const { at, pinned } = await capped(
      tab.open({ thread: THREAD_ID, marker }).then(() => tab.page.evaluate(() => bench.threadShown)),
    );
    const { cpuMs } = await capped(tab.settle());
    opened = { openMs: at, openCpuMs: cpuMs, ...(await tab.memory()) };
    const next = await streamAnswer(tab, contestant, scene);
    if (!pinned) next.warnings.push("last message not in view on opening");
    return {
      nextCpuMs: next.cpuMs,
      nextLongestTaskMs: next.longestTaskMs,
      problems: next.problems,
      warnings: next.warnings,
    };
  });
  return { ...opened, ...result };
}

const metrics = {
  openMs: "ms",
  openCpuMs: "ms",
  heapMB: "MB",
  domHeapMB: "MB",
  nextCpuMs: "ms",
  nextLongestTaskMs: "ms",
};

export const cases = [
  { id: "1000", metrics, measure: (context, contestant) => measure(1000, context, contestant) },
  { id: "10000", metrics, heavy: true, measure: (context, contestant) => measure(10_000, context, contestant) },
];
