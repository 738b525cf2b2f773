// How soon a key shows in the composer while an answer streams.
import { setTimeout as sleep } from "node:timers/promises";
import { capped, visit } from "../lib/browser.mjs";
import { median } from "../lib/report.mjs";
import { build } from "../lib/setup.mjs";
import { mixedAnswer } from "../lib/text.mjs";
import { FAST } from "./stream.mjs";

const DRAFT = "and how long does a refund take after that";
const KEY_INTERVAL_MS = 90;

function focusComposer() {
  bench.timeKeys();
  bench.composer()?.focus();
  return Boolean(bench.composer());
}

async function measure({ browser, seed }, contestant) {
  // The answer outlasts the typing.
  const answer = mixedAnswer(seed, 50_000);
  return visit(browser, await build(contestant), { answer, bytesPerSecond: FAST, history: [] }, async (tab) => {
    const { page } = tab;
    await capped(tab.open().then(() => tab.usable()));
    const ask = await tab.prepareQuestion();
    await tab.settle();
    await ask();
    await sleep(500);
    const canType = await capped(page.evaluate(focusComposer));
    if (!canType) return { error: "the composer is disabled during an answer" };
    // A visitor does not wait for one key to show before pressing the next.
    const presses = [];
    for (const key of DRAFT) {
      presses.push(page.keyboard.press(key).catch(() => {}));
      await sleep(KEY_INTERVAL_MS);
    }
    await capped(Promise.all(presses));
    const delays = await capped(page.evaluate(() => Promise.all(bench.keyDelays)));
    await capped(page.evaluate((marker) => bench.shown(marker), answer.marker));
    const typed = await page.evaluate(() => bench.composer()?.value ?? bench.composer()?.textContent);
    return {
      keyMs: median(delays),
      slowestKeyMs: Math.max(...delays),
      problems: typed?.replaceAll("\u00a0", " ") === DRAFT ? [] : ["typed text lost"],
    };
  });
}

export const cases = [{ id: "keys", heavy: true, metrics: { keyMs: "ms", slowestKeyMs: "ms" }, measure }];
