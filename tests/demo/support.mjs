import assert from "node:assert/strict";
import path from "node:path";
import axe from "axe-core";
import { chatOf, openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";

/** Opens a page of the demo as sago-server serves it. The test fails if it asks for a file that the server lacks. */
export async function openDemo(t, address, { config, context } = {}) {
  const server = await startServer({ docs: path.resolve(import.meta.dirname, "../../docs"), config });
  const { page } = await openPage(t, { server, context });
  const strays = [];
  page.on("request", (request) => request.url().startsWith(`${server.url}/`) || strays.push(request.url()));
  page.on("response", (response) => response.status() === 404 && strays.push(response.url()));
  t.after(async () => {
    await server.stop();
    assert.deepEqual(strays, []);
  });
  await page.goto(server.url + address);
  return { page, server, ...chatOf(page) };
}

/** Checks the whole page, in light and dark, and that it does not scroll sideways. */
export async function assertPageIsAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const violations = await page.evaluate(async () => {
      const { violations } = await axe.run({ preload: false, rules: { "target-size": { enabled: true } } });
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    });
    assert.deepEqual(violations, [], colorScheme);
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
}
