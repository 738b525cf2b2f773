import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../support/browser.mjs";
import { frames, openAnswer, select, selected } from "./support.mjs";

const tokens = (text, kind) => text.locator(`.ago-${kind}`).allTextContents();

test("a long block is coloured as it streams, with only its own grammar, and copies exactly", async (t) => {
  const context = { permissions: ["clipboard-read", "clipboard-write"] };
  const { page, server, turn, text, button } = await openAnswer(t, {}, { context });
  const code = `let a = "<b>";\n/*\n${"  let it be a comment\n".repeat(60)}*/\n\n\treturn 😀;`;
  assert.ok(!server.files.some((file) => file.includes("highlight")));
  for (const piece of `\`\`\`JavaScript\n${code}\n`.match(/.{1,37}/gsu)) {
    turn.write(piece);
    await frames(page, 1);
  }
  await eventually(() => tokens(text, "kwd"), ["let", "return"]);
  assert.deepEqual(await tokens(text, "str"), ['"<b>"']);
  turn.end("```");
  assert.deepEqual(server.files.filter((file) => /^\/(js|py|ts|html)-/.test(file)).length, 1);

  await button("Copy").click();
  await button("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), code);
});

test("code streams while the highlighter is on its way, and stays plain if it never comes", async (t) => {
  const { server, turn, text, ended } = await openAnswer(t);
  server.override(/highlight/, () => new Promise(() => {}));
  turn.write("```js\nlet a;\n");
  await eventually(() => server.files.some((file) => file.includes("highlight")));
  turn.end("let b;\n```");
  await ended();
  await eventually(() => text.locator("code").innerHTML(), "let a;\nlet b;\n");
});

test("colouring waits for a selection in the block to go", async (t) => {
  const { page, turn, text } = await openAnswer(t);
  turn.write("```py\npass\nreturn total");
  await eventually(() => tokens(text, "kwd"), ["pass"]);
  await select(text, "total");
  turn.end("\n```\n\nDone");
  await text.getByText("Done").waitFor();
  await frames(page, 3);
  assert.equal(await selected(page), "total");
  await page.evaluate(() => getSelection().empty());
  await eventually(() => tokens(text, "kwd"), ["pass", "return"]);
});

test("a line past the limit stays plain, and the lines after it are coloured", async (t) => {
  const { turn, text } = await openAnswer(t);
  const line = (keyword, length) => `${`${keyword} a;`.padEnd(length - 1)}\n`;
  turn.end(`\`\`\`js\n${line("let", 2000)}${line("var", 2001)}const b;\n\`\`\``);
  await eventually(() => tokens(text, "kwd"), ["let", "const"]);
});

test("a very long block is coloured to its end", async (t) => {
  const { turn, text } = await openAnswer(t);
  const code = "let total = count + 1; // The next one\n".repeat(3000);
  turn.end(`\`\`\`js\n${code}\`\`\``);
  await eventually(() => text.locator(".ago-kwd").count(), 3000);
  assert.equal(await text.locator("code").textContent(), code);
});
