// Drives Chromium. Every visit gets a new context, hence a new renderer and an empty cache.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { serve } from "./server.mjs";
import { load } from "./setup.mjs";

export const CAP_SECONDS = 40;
const PROBE = fileURLToPath(new URL("probe.js", import.meta.url));
const QUESTION = "How do I set this up?";

export function launch() {
  const executablePath = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(path.delimiter).map((dir) => path.join(dir, name)))
    .find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error("No chromium on PATH.");
  return load("playwright-core").chromium.launch({
    executablePath,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

class OverCap extends Error {}

/** Rejects if `promise` takes longer than the cap. `visit` turns that into `{ capped: true }`. */
export function capped(promise) {
  let timer;
  const cap = new Promise((_, reject) => (timer = setTimeout(() => reject(new OverCap()), CAP_SECONDS * 1000)));
  return Promise.race([promise, cap]).finally(() => clearTimeout(timer));
}

class Tab {
  constructor(parts) {
    Object.assign(this, parts);
  }

  async open(query = {}) {
    await this.page.goto(`${this.server.origin}/?${new URLSearchParams(query)}`, {
      waitUntil: "domcontentloaded",
      timeout: 0,
    });
    await this.page.evaluate(() => bench.mounted.then(() => {}));
  }

  /** Milliseconds from navigation to a painted, enabled composer. */
  usable() {
    return this.page.evaluate(() => bench.usable);
  }

  /** Returns a function that sends the question: by the widget's API, or else by Enter in the filled composer. */
  async prepareQuestion() {
    if (await this.page.evaluate(async () => Boolean((await bench.mounted).send))) {
      return () => this.page.evaluate(async (text) => void (await bench.mounted).send(text), QUESTION);
    }
    await this.page.evaluate(() => bench.composer().focus());
    await this.page.keyboard.insertText(QUESTION);
    return () => this.page.keyboard.press("Enter");
  }

  /** CPU milliseconds so far: the main thread, its parts, and the whole renderer process. */
  async cpu() {
    const { metrics } = await this.cdp.send("Performance.getMetrics");
    const ms = (name) => metrics.find((metric) => metric.name === name).value * 1000;
    return {
      cpuMs: ms("TaskDuration"),
      layoutMs: ms("LayoutDuration"),
      styleMs: ms("RecalcStyleDuration"),
      processMs: ms("ProcessTime"),
    };
  }

  /** After a collection. */
  async memory() {
    await this.cdp.send("HeapProfiler.collectGarbage");
    const { usedSize, embedderHeapUsedSize } = await this.cdp.send("Runtime.getHeapUsage");
    const { nodes } = await this.cdp.send("Memory.getDOMCounters");
    const wasmBytes = await this.page.evaluate(() => bench.wasmBytes());
    return {
      heapMB: (usedSize + wasmBytes) / 1e6,
      wasmMB: wasmBytes / 1e6,
      domHeapMB: embedderHeapUsedSize / 1e6,
      nodes,
    };
  }

  /** The main thread's CPU milliseconds for `action` and what follows from it. */
  async cost(action) {
    const before = await this.settle();
    await capped(action());
    return (await this.settle()).cpuMs - before.cpuMs;
  }

  /** Waits for the main thread to go quiet, so that work put off until later is counted too. */
  async settle() {
    let now = await this.cpu();
    for (let i = 0; i < 20; i++) {
      const before = now;
      await sleep(250);
      now = await this.cpu();
      if (now.cpuMs - before.cpuMs < 10) break;
    }
    return now;
  }
}

/** Runs `measure(tab)` on a fresh page and returns its result, `{ capped: true }` or `{ error }`. */
export async function visit(browser, site, scene, measure) {
  const server = await serve(site, scene);
  const context = await browser.newContext({ viewport: { width: 1024, height: 700 }, serviceWorkers: "block" });
  const blocked = [];
  const errors = [];
  try {
    await context.route(
      (url) => url.origin !== server.origin,
      (route) => {
        blocked.push(route.request().resourceType());
        return route.abort();
      },
    );
    await context.routeWebSocket(/./, (socket) => socket.close());
    await context.addInitScript({ path: PROBE });
    const page = await context.newPage();
    page.on("pageerror", (error) => errors.push(error.message));
    page.on(
      "console",
      (message) =>
        message.type() === "error" && !message.text().startsWith("Failed to load") && errors.push(message.text()),
    );
    const cdp = await context.newCDPSession(page);
    await cdp.send("Performance.enable", { timeDomain: "threadTicks" });
    return await measure(new Tab({ browser, page, cdp, server, blocked }));
  } catch (error) {
    const cause = errors[0]?.split("\n")[0].slice(0, 120) ?? (server.unknown[0] && `404 for ${server.unknown[0]}`);
    if (error instanceof OverCap) return { capped: true, ...(cause && { cause }) };
    return { error: error.message.split("\n")[0], ...(cause && { cause }) };
  } finally {
    await context.close();
    server.close();
  }
}

/** Traces top-level tasks. The returned function stops and gives the page's longest one, in CPU milliseconds. */
export async function traceTasks(browser) {
  const session = await browser.newBrowserCDPSession();
  const longest = new Map();
  let mainThread;
  session.on("Tracing.dataCollected", ({ value }) => {
    for (const { name, pid, tid, tdur } of value) {
      const thread = `${pid}/${tid}`;
      if (name === "bench-watch") mainThread = thread;
      if (tdur > (longest.get(thread) ?? 0)) longest.set(thread, tdur);
    }
  });
  await session.send("Tracing.start", {
    traceConfig: { includedCategories: ["toplevel", "blink.user_timing"], excludedCategories: ["*"] },
  });
  return async () => {
    const complete = new Promise((resolve) => session.once("Tracing.tracingComplete", resolve));
    await session.send("Tracing.end");
    await complete;
    await session.detach();
    return longest.get(mainThread) / 1000;
  };
}
