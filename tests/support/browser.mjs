// Chromium, and a host page on an origin of its own under the strictest policy that Sago supports.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { startMock } from "./mock.mjs";

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1200, height: 800 } };
const NONCE = "test";
const TIMEOUT_MS = Number(process.env.SAGO_TEST_TIMEOUT_MS ?? 60_000);

export const onPath = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

/** A test file may add to these before its first page. */
export const browserFlags = [];
let browser;
after(async () => (await browser)?.close());

/** The policy of docs/embedding.md, with nothing else allowed but the test's own nonce. */
export const strictPolicy = (sago) =>
  [
    "default-src 'none'",
    `script-src ${sago} 'wasm-unsafe-eval' 'nonce-${NONCE}'`,
    `style-src 'nonce-${NONCE}'`,
    `connect-src ${sago}`,
    `img-src ${sago} blob:`,
    `frame-src ${sago}`,
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join("; ");

export const PLAIN_PAGE = `<!doctype html><html lang="en"><title>Host</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="color-scheme" content="light dark">
<main><h1>Host</h1><div id="chat"></div></main><script src="{{sago}}/sago.js"></script></html>`;

/** Serves `html` at every path. `{{sago}}` stands for the server's address; `<script>` and `<style>` get the nonce. */
export async function startHost(t, sago, { html = PLAIN_PAGE, policy = strictPolicy(sago) } = {}) {
  const body = html.replaceAll("{{sago}}", sago).replace(/<(style|script(?![^>]*\bsrc=))/g, `<$1 nonce="${NONCE}"`);
  const server = http.createServer((request, response) => {
    if (request.url === "/favicon.ico") return response.writeHead(204).end();
    response
      .writeHead(200, { "content-type": "text/html; charset=utf-8", "content-security-policy": policy })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://localhost:${server.address().port}`;
}

/**
 * Opens a host page that has loaded `sago.js`. The test fails on any policy violation, console error or
 * uncaught error (a panic is one) that no pattern in `allow` matches.
 *
 * `server` is anything with a `url`; the default is a new mock. `context` takes Playwright's context options,
 * `init` runs before the page's scripts, and `html` and `policy` replace those of the host.
 */
export async function openPage(t, { server, context: settings, init, allow = [], ...hostOptions } = {}) {
  server ??= await startMock(t);
  const url = await startHost(t, server.url, hostOptions);
  browser ??= chromium.launch({ executablePath: onPath("chromium"), args: browserFlags });
  const context = await (await browser).newContext({ ...DESKTOP, ...settings });
  context.setDefaultTimeout(TIMEOUT_MS);
  const problems = [];
  context.on("weberror", (error) => problems.push(error.error().stack || `${error.error()}`));
  context.on("console", (message) => {
    // The browser itself logs each request that a test fails on purpose.
    const isOwn = message.type() === "error" && !message.text().startsWith("Failed to load resource");
    if (isOwn) problems.push(message.text());
  });
  await context.addInitScript((sago) => {
    window.SAGO_URL = sago;
    addEventListener("securitypolicyviolation", (event) => {
      console.error(`Policy violation: ${event.violatedDirective} ${event.blockedURI} ${event.sample}`);
    });
  }, server.url);
  if (init) await context.addInitScript(init);
  t.after(async () => {
    await context.close();
    assert.deepEqual(
      problems.filter((problem) => !allow.some((pattern) => pattern.test(problem))),
      [],
    );
  });
  const page = await context.newPage();
  await page.goto(url);
  return { page, server, url, context };
}

/**
 * Mounts a widget as `window.widget`. `options` may be a function that runs in the page, to give callbacks.
 * Unless the widget is a closed launcher, this waits until it is ready.
 */
export async function mount(page, options = {}, target = "#chat") {
  const given = typeof options === "function" ? await page.evaluateHandle(options) : options;
  await page.evaluate(
    async ([options, target]) => {
      const config = { ...(options.config?.agUiUrl ? {} : { baseUrl: SAGO_URL }), ...options.config };
      window.widget = Sago.mountChatWidget(target, { ...options, config });
      if ((options.placement ?? "inline") === "inline" || options.defaultOpen) await widget.ready;
    },
    [given, target],
  );
}

/** `openPage` and `mount` in one. Its result also has the locators of `chatOf`. */
export async function openChat(t, options, settings) {
  const opened = await openPage(t, settings);
  await mount(opened.page, options);
  return { ...opened, ...chatOf(opened.page) };
}

/** Opens the same page, and mounts a widget, in another tab. */
export async function secondTab({ context, url }, options) {
  const page = await context.newPage();
  await page.goto(url);
  await mount(page, options);
  return { page, ...chatOf(page) };
}

/** All that a page has in storage, as one text. */
export const stored = (page) => page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));

/** The parts of a widget within a page or a locator. */
export function chatOf(scope) {
  const input = scope.locator(".ago-chat-input textarea");
  const messages = scope.locator(".ago-message");
  return {
    input,
    questions: scope.locator(".ago-message--user"),
    answers: scope.locator(".ago-message--assistant"),
    button: (name) => scope.getByRole("button", { name, exact: true }),
    async say(text) {
      await input.fill(text);
      // On a touch screen, Enter alone inserts a newline.
      await input.press((await input.getAttribute("enterkeyhint")) === "enter" ? "Control+Enter" : "Enter");
    },
    /** Waits until the thread's texts are these. */
    shows: (texts) => eventually(() => messages.locator(".ago-message__content").allTextContents(), texts),
  };
}

/** Lets a test skip ahead in time, by `page.clock`. Frames stay the browser's own. */
export async function installClock(page) {
  const frames = await page.evaluateHandle(() => ({ requestAnimationFrame, cancelAnimationFrame }));
  await page.clock.install();
  await frames.evaluate((frames) => void Object.assign(window, frames));
}

/** Waits until `read` gives a value deeply equal to `expected`. */
export async function eventually(read, expected = true) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
  }
}

export const styleOf = (locator, property) =>
  locator.evaluate((element, property) => getComputedStyle(element).getPropertyValue(property), property);

export const hasFocus = (locator) => locator.evaluate((element) => element.getRootNode().activeElement === element);
