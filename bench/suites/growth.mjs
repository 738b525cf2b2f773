// What ten times the input costs Sago. Each case runs at two sizes, each in a new page.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { capped, visit } from "../lib/browser.mjs";
import { build } from "../lib/setup.mjs";
import { endlessAnswer, endlessAnswers, mixedAnswer } from "../lib/text.mjs";
import { FAST, streamAnswer } from "./stream.mjs";

const WIRES = { ago: {}, agUi: { agUi: 1 } };
const AT_ONCE = { bytesPerSecond: Infinity, history: [] };

/** `plan(seed, size)` gives `{ scene, query, run }`, and `run(tab)` gives `{ cpuMs, problems }`. */
const growthCase = (id, small, plan, metrics = {}) => ({
  id,
  metrics: { growth: "x", smallMs: "ms", largeMs: "ms", ...metrics },
  async measure({ browser, seed }, contestant) {
    const results = [];
    for (const size of [small, 10 * small]) {
      const { scene, query, run } = plan(seed, size);
      const result = await visit(browser, await build(contestant), scene, async (tab) => {
        await capped(tab.open(query).then(() => tab.usable()));
        return run(tab, contestant);
      });
      if (result.cpuMs === undefined) return result;
      results.push(result);
    }
    const [smallMs, largeMs] = results.map(({ cpuMs }) => cpuMs);
    const problems = results.flatMap((result) => result.problems);
    return { ...results[1], growth: largeMs / smallMs, smallMs, largeMs, problems };
  },
});

const endless = (shape) => (seed, bytes) => {
  const scene = { answer: endlessAnswer(seed, shape, bytes), bytesPerSecond: FAST, history: [] };
  return { scene, run: (tab, contestant) => streamAnswer(tab, contestant, scene) };
};

/** Tiny paragraphs, the most elements that a text can make, all in one burst. */
function burst(_seed, bytes) {
  const count = Math.floor(bytes / "ab cd\n\n".length);
  const answer = { markdown: `${"ab cd\n\n".repeat(count)}The end` };
  // The usual search for a marker would walk the whole page, and be counted.
  const drawn = async (text) => {
    const last = (node) => (node.lastChild ? last(node.lastChild) : node);
    while (last(text).data !== "The end") await new Promise((resolve) => setTimeout(resolve, 100));
  };
  async function run(tab) {
    const [ask, text] = [await tab.prepareQuestion(), tab.page.locator(".ago-message--assistant .ago-markdown")];
    const cpuMs = await tab.cost(() => ask().then(() => text.evaluate(drawn)));
    const shown = await text.evaluate((root) => root.querySelectorAll("p").length);
    return { cpuMs, problems: shown === count + 1 ? [] : ["paragraphs missing"] };
  }
  return { scene: { ...AT_ONCE, answer }, run };
}

/** A ticket form in which every other field shows only once its neighbour is ticked. Each is filled in as it shows. */
function form(seed, count) {
  const fields = Array.from({ length: count }, (_, position) => ({
    id: `f${position}`,
    external_id: `f${position}`,
    title: `Field ${position}`,
    position,
    ...(position % 2
      ? { conditional_field_id: `f${position - 1}`, conditional_field_value: "true" }
      : { type: "checkbox" }),
  }));
  const call = { id: "ticket", type: "form", tool_name: "ago_ticketing", status: "waiting_input" };
  const scene = { ...AT_ONCE, answer: mixedAnswer(seed, 500), ticketForm: { id: "help", fields }, calls: [call] };
  const fillIn = async (element) => {
    const controls = element.getElementsByClassName("sg-control");
    for (const control of controls) {
      if (control.type === "checkbox") control.checked = true;
      else if (control.options) control.selectedIndex = 1;
      else control.value = "a@example.com";
      control.dispatchEvent(new Event("input", { bubbles: true }));
      await bench.painted();
    }
  };
  async function run(tab) {
    const [ask, element] = [await tab.prepareQuestion(), tab.page.locator(".ago-ticket-form")];
    const openMs = await tab.cost(() => ask().then(() => element.locator(".sg-control").first().waitFor()));
    const fillMs = await tab.cost(() => element.evaluate(fillIn));
    const shown = element.getByLabel(/^Field \d+$/);
    await shown.last().clear();
    const text = "twenty letters typed";
    const keyMs = (await tab.cost(() => tab.page.keyboard.type(text, { delay: 40 }))) / text.length;
    const isRight = (await shown.count()) === count && (await shown.last().inputValue()) === text;
    return { cpuMs: openMs + fillMs, openMs, keyMs, problems: isRight ? [] : ["fields or text missing"] };
  }
  return { scene, run };
}

const upload = (wire) => (seed, mebibytes) => {
  const [answer, bytes] = [mixedAnswer(seed, 500), mebibytes * 2 ** 20];
  async function run(tab) {
    const file = path.join(fs.mkdtempSync(path.join(os.tmpdir(), "sago-bench-")), "report.pdf");
    fs.writeFileSync(file, randomBytes(bytes));
    try {
      const cpuMs = await tab.cost(async () => {
        await tab.page.locator("[type=file]").setInputFiles(file);
        await tab.page.locator("textarea").fill("Here it is");
        await tab.page.keyboard.press("Enter");
        await tab.server.answered;
        await tab.page.evaluate((marker) => bench.shown(marker), answer.marker);
      });
      return { cpuMs, ...(await tab.memory()), problems: tab.server.questionBytes[0] > bytes ? [] : ["file not sent"] };
    } finally {
      fs.rmSync(path.dirname(file), { recursive: true });
    }
  }
  return { scene: { ...AT_ONCE, answer }, query: { ...wire, files: 1 }, run };
};

/** The large size is an hour at one turn every ten seconds, without the waits. */
const turns = (wire) => (seed, count) => {
  const chat = async (count) => {
    for (let turn = 0; turn < count; turn++) {
      await (await bench.mounted).send(`Question ${turn}`);
      await bench.painted();
    }
  };
  const answer = mixedAnswer(seed, 1000);
  async function run(tab) {
    const cpuMs = await tab.cost(() => tab.page.evaluate(chat, count));
    const { problems } = await tab.page.evaluate((expect) => bench.verify(expect, true), answer.expect);
    if (tab.server.questionBytes.length !== count) problems.push("turns missing");
    const sentMB = tab.server.questionBytes.reduce((sum, bytes) => sum + bytes, 0) / 1e6;
    return { cpuMs, sentMB, ...(await tab.memory()), problems };
  }
  return { scene: { ...AT_ONCE, answer }, query: wire, run };
};

export const cases = [
  ...Object.keys(endlessAnswers).map((shape) =>
    growthCase(`endless-${shape}`, 10_000, endless(shape), { longestTaskMs: "ms" }),
  ),
  growthCase("burst", 200_000, burst),
  growthCase("form", 20, form, { openMs: "ms", keyMs: "ms" }),
  growthCase("upload", 1, upload(WIRES.ago), { heapMB: "MB" }),
  // A thread takes 6 MiB of files on this wire.
  growthCase("upload-ag-ui", 0.5, upload(WIRES.agUi), { heapMB: "MB" }),
  growthCase("turns", 36, turns(WIRES.ago), { heapMB: "MB", domHeapMB: "MB" }),
  growthCase("turns-ag-ui", 36, turns(WIRES.agUi), { heapMB: "MB", domHeapMB: "MB", sentMB: "MB" }),
];
