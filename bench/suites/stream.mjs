// The cost of showing one streamed answer in an empty chat.
import { capped, traceTasks, visit } from "../lib/browser.mjs";
import { build } from "../lib/setup.mjs";
import { codeAnswer, mixedAnswer, tableAnswer } from "../lib/text.mjs";

export const FAST = 10_000; // bytes a second: 100 KB in 10 s
const TYPICAL = 600; // about 150 tokens a second
const MIN_UPDATES_PER_SECOND = 5;

/** Asks the question and measures until the whole answer is on screen and the page is idle. */
export async function streamAnswer(tab, contestant, { answer, bytesPerSecond }) {
  const seconds = Buffer.byteLength(answer.markdown) / bytesPerSecond;
  const long = seconds > 1.5;
  const ask = await tab.prepareQuestion();
  const stopTrace = await traceTasks(tab.browser);
  let result;
  try {
    await tab.settle();
    await tab.page.evaluate((ms) => bench.watch(ms), long ? seconds * 500 : 0);
    const before = await tab.cpu();
    const finished = ask()
      .then(() => tab.server.answered)
      .then(() => tab.page.evaluate((marker) => bench.finish(marker), answer.marker));
    result = await capped(finished);
    for (const [key, value] of Object.entries(await capped(tab.settle()))) result[key] = value - before[key];
  } catch (error) {
    await tab.page.context().close(); // A busy page would hold up the end of the trace.
    await stopTrace();
    throw error;
  }
  result.longestTaskMs = await stopTrace();
  const { problems, shownAtHalf } = await tab.page.evaluate(
    ([expect, markdown]) => bench.verify(expect, markdown),
    [answer.expect, !contestant.rawText],
  );
  const warnings = [];
  if (!result.pinned) warnings.push("end of the answer not in view");
  if (long && result.updatesPerSecond < MIN_UPDATES_PER_SECOND)
    warnings.push(`under ${MIN_UPDATES_PER_SECOND} updates a second`);
  if (shownAtHalf < 0.2) warnings.push("under 20% shown at half time");
  return { ...result, shownAtHalf, problems, warnings };
}

const streamCase = (id, makeAnswer, bytesPerSecond = FAST, query = {}) => ({
  id,
  metrics: { cpuMs: "ms", longestTaskMs: "ms", updatesPerSecond: "/s" },
  async measure({ browser, seed }, contestant) {
    const scene = { answer: makeAnswer(seed), bytesPerSecond, history: [] };
    return visit(browser, await build(contestant), scene, async (tab) => {
      await capped(tab.open(query).then(() => tab.usable()));
      return streamAnswer(tab, contestant, scene);
    });
  },
});

export const cases = [
  streamCase("2k-slow", (seed) => mixedAnswer(seed, 2000), TYPICAL),
  streamCase("2k", (seed) => mixedAnswer(seed, 2000)),
  streamCase("20k", (seed) => mixedAnswer(seed, 20_000)),
  { ...streamCase("100k", (seed) => mixedAnswer(seed, 100_000)), heavy: true },
  { ...streamCase("code", (seed) => codeAnswer(seed, 30_000)), heavy: true },
  { ...streamCase("table", (seed) => tableAnswer(seed, 300)), heavy: true },
  // Only Sago changes its wire. CopilotKit is always on this one.
  { ...streamCase("20k-ag-ui", (seed) => mixedAnswer(seed, 20_000), FAST, { agUi: 1 }), heavy: true },
];
