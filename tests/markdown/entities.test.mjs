// The build moves the table of character references out of the wasm. The browser's own parser is the judge.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { eventually, openPage } from "../support/browser.mjs";
import { openAnswer } from "./support.mjs";

/** Reads the table: rows of a name's address and length, then its text's. */
function tableNames() {
  const file = fs.readFileSync(`dist/${fs.readdirSync("dist").find((name) => /^entities-\w+\.bin$/.test(name))}`);
  const memory = Buffer.alloc(1 << 24);
  let table;
  for (let at = 0; at < file.length; at += 8 + file.readUInt32LE(at + 4)) {
    file.copy(memory, file.readUInt32LE(at), at + 8, at + 8 + file.readUInt32LE(at + 4));
  }
  const nameAt = (row) => `${memory.subarray(memory.readUInt32LE(row)).subarray(0, memory.readUInt32LE(row + 4))}`;
  for (table = 0; memory.readUInt32LE(table + 4) !== 5 || nameAt(table) !== "AElig";) table += 4;
  return Array.from({ length: 2125 }, (_, index) => nameAt(table + index * 16));
}

test("every name decodes as in HTML", async (t) => {
  const names = tableNames();
  assert.equal(new Set(names).size, 2125);
  const { page } = await openPage(t, { policy: "" });
  const wrong = await page.evaluate(async (names) => {
    const { renderMarkdown } = await import(`${SAGO_URL}/sago.mjs`);
    const inHtml = (text) => new DOMParser().parseFromString(text, "text/html").body.textContent;
    return names
      .map((name) => `a&${name};b`)
      .filter((text) => renderMarkdown(text).textContent !== inHtml(text) || inHtml(text) === text);
  }, names);
  assert.deepEqual(wrong, []);
});

test("the common names need no download, and the others show as written if it fails", async (t) => {
  const { server, turn, text } = await openAnswer(t);
  server.override(/entities/, { status: 404 });
  turn.write("&amp;&apos;&copy;&gt;&lt;&mdash;&nbsp;&ndash;&quot;&#65;.");
  await eventually(() => text.textContent(), "&'©><—\u00a0–\"A.");
  assert.ok(!server.files.some((file) => file.includes("entities")));
  turn.end(" &alpha;");
  await text.getByText("A. &alpha;").waitFor();
});

test("loading the table leaves the data of the other lazy parts alone", async (t) => {
  const { page } = await openPage(t);
  const missing = await page.evaluate(async () => {
    const { deriveFormStatus } = await import(`${SAGO_URL}/sago.mjs`);
    const properties = {
      how: { type: "string" },
      street: { type: "string", requiredWhen: { property: "how", value: "post" } },
    };
    return deriveFormStatus({ properties }, { how: "post" }).missing;
  });
  assert.deepEqual(missing, ["street"]);
});
