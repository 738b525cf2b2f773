// The download budgets, for a release build. Brotli at its best quality, as a server would prepare it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { mount, openPage } from "../support/browser.mjs";
import { file } from "../support/mock.mjs";
import { frames, openAnswer } from "./support.mjs";

async function assertWithin(t, page, server, budget) {
  await frames(page, 10);
  const sizes = [...new Set(server.files)].map((name) => [name, brotliCompressSync(file(name).body).length]);
  const total = sizes.reduce((sum, [, bytes]) => sum + bytes, 0);
  const summary = `${total} of ${budget} bytes: ${sizes.map((size) => size.join(" ")).join(", ")}`;
  t.diagnostic(summary);
  assert.ok(total <= budget, summary);
}

test("a closed launcher takes at most 10 kB", async (t) => {
  const { page, server } = await openPage(t);
  await mount(page, { placement: "bubble" });
  await page.getByRole("button").first().waitFor();
  await assertWithin(t, page, server, 10_000);
});

test("everything up to a first answer, with coloured code and a table, takes at most 260 kB", async (t) => {
  const { page, server, turn, text, ended } = await openAnswer(t);
  turn.end("Run **this**:\n\n```js\nconst a = 1;\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n");
  await ended();
  await text.locator(".ago-kwd").waitFor();
  await assertWithin(t, page, server, 260_000);
});
