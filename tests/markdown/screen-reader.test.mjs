// The groups in long tables and lists must not show in the browser's accessibility tree.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "../support/axe.mjs";
import { browserFlags, eventually } from "../support/browser.mjs";
import { openAnswer } from "./support.mjs";

// Only with a screen reader running does Chromium expose what is skipped off screen.
browserFlags.push("--force-renderer-accessibility=screen-reader");

/** Gives a function from a role to the names of what has that role, in the browser's own accessibility tree. */
async function accessibleNames(page) {
  const { nodes } = await (await page.context().newCDPSession(page)).send("Accessibility.getFullAXTree");
  return (role) => nodes.filter((node) => node.role?.value === role).map((node) => node.name.value.trim());
}

test("a very long table keeps its columns in line, and is one table to a screen reader", async (t) => {
  const { page, turn, text, ended } = await openAnswer(t);
  const rows = (count, name) => `| ${name} | Some words about it |\n`.repeat(count);
  turn.write(`| A | B |\n|-|-|\n${rows(20, "A long first cell")}`);
  await text.locator(".ago-split").waitFor();
  turn.end(rows(480, "Short"));
  await ended();
  await eventually(() => text.locator("tr").count(), 501);
  const edges = (cells) => new Set(cells.map((cell) => Math.round(cell.getBoundingClientRect().x / 4))).size;
  assert.equal(await text.locator("tr > :nth-child(2)").evaluateAll(edges), 1);
  assert.ok((await text.locator("table > *").count()) < 40);
  const named = await accessibleNames(page);
  assert.deepEqual([named("table").length, named("row").length, named("cell").length], [1, 501, 1000]);
});

test("a very long list is still one list, numbered through, to the eye and to a screen reader", async (t) => {
  const { page, turn, text, ended } = await openAnswer(t);
  const items = Array.from({ length: 400 }, (_, index) => `Item ${index + 3}`);
  turn.end(items.map((item, index) => `${index + 3}. ${item}\n`).join(""));
  await ended();
  await eventually(() => text.getByRole("list").getByRole("listitem").allTextContents(), items);
  assert.ok((await text.locator("ol > *").count()) < 100);

  const named = await accessibleNames(page);
  assert.deepEqual([named("list").length, named("listitem").length], [1, 400]);
  assert.deepEqual(new Set(named("ListMarker")), new Set(items.map((item) => `${item.slice(5)}.`)));
  await assertAccessible(page);
});
