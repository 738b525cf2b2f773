import assert from "node:assert/strict";
import axe from "axe-core";

/** Fails if axe finds anything wrong with a widget as it now stands, in light or in dark. */
export async function assertAccessible(page, what = "") {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const violations = await page.evaluate(async () => {
      const options = { preload: false, rules: { "target-size": { enabled: true } } };
      const { violations } = await axe.run(".ago-chat-widget", options);
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    });
    assert.deepEqual(violations, [], `${what} in ${colorScheme}`);
  }
}
