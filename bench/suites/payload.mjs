// Brotli bytes of the contestant's own files. The host page and the API responses are not counted.
import fs from "node:fs";
import path from "node:path";
import { capped, visit } from "../lib/browser.mjs";
import { build } from "../lib/setup.mjs";
import { mixedAnswer } from "../lib/text.mjs";

const kilobytes = (files) => files.reduce((sum, file) => sum + file.bytes, 0) / 1000;

async function closed({ browser }, contestant) {
  if (!contestant.launcher) return undefined;
  return visit(browser, await build(contestant, { launcher: true }), { compress: true, history: [] }, async (tab) => {
    await capped(tab.open({ closed: 1 }));
    await tab.server.quiet(2000);
    const hasButton = await tab.page.locator("button:visible, .chat-window-toggle:visible").count();
    return {
      kB: kilobytes(tab.server.files),
      files: tab.server.files,
      problems: hasButton ? [] : ["no launcher shown"],
    };
  });
}

async function open({ browser, seed, shots }, contestant) {
  const answer = mixedAnswer(seed, 800);
  return visit(
    browser,
    await build(contestant),
    { compress: true, history: [], answer, bytesPerSecond: 2000 },
    async (tab) => {
      await capped(tab.open().then(() => tab.usable()));
      const usableKB = kilobytes(tab.server.files);
      await (await tab.prepareQuestion())();
      await capped(tab.page.evaluate((marker) => bench.shown(marker), answer.marker));
      await tab.server.quiet(1500);
      const { problems } = await tab.page.evaluate(
        ([expect, markdown]) => bench.verify(expect, markdown),
        [answer.expect, !contestant.rawText],
      );
      if (shots) {
        fs.mkdirSync(shots, { recursive: true });
        await tab.page.screenshot({
          path: path.join(shots, `${contestant.id}.png`),
          clip: { x: 0, y: 0, width: 400, height: 600 },
        });
      }
      return {
        usableKB,
        answeredKB: kilobytes(tab.server.files),
        files: tab.server.files,
        blocked: tab.blocked,
        problems,
      };
    },
  );
}

export const cases = [
  { id: "launcher", once: true, measure: closed, metrics: { kB: "kB" } },
  { id: "open", once: true, measure: open, metrics: { usableKB: "kB", answeredKB: "kB" } },
];
