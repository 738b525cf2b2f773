// An answer's text, from the wire to the screen.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, styleOf } from "../support/browser.mjs";
import { PNG } from "../support/files.mjs";
import { frames, markup, openAnswer, select, selected } from "./support.mjs";

const link = (address, label = address) => `<a href="${address}">${label}</a>`;

test("no frame shows half-open syntax, and a link is one only once its address is whole", async (t) => {
  const { turn, text } = await openAnswer(t);
  const bold = "<p>Your order is <strong>on its way</strong>";
  for (const [piece, html] of [
    ["Your order is **on its w", "<p>Your order is <strong>on its w</strong></p>"],
    ["ay*", `${bold}</p>`],
    ["* and [track it](https://exa", `${bold} and track it</p>`],
    ["mple.com/t)", `${bold} and ${link("https://example.com/t", "track it")}</p>`],
  ]) {
    turn.write(piece);
    await eventually(() => markup(text), html);
  }
  assert.equal(await text.locator("a").getAttribute("rel"), "noopener noreferrer");
});

test("a finished answer is the same whole or a character at a time", async (t) => {
  const { page, turn, ask, text, ended } = await openAnswer(t);
  turn.end("Ready");
  for (const [source, html] of [
    ["Set max_retry_count, then see [step", "<p>Set max_retry_count, then see [step</p>"],
    ["## Hours\n\nOpen until 10 pm", "<h2>Hours</h2><p>Open until 10 pm</p>"],
    ["**ご注意：**返品 😀", "<p><strong>ご注意：</strong>返品 😀</p>"],
    ["$15 to $40 (~2 kg) or (~4 kg)", "<p>$15 to $40 (~2 kg) or (~4 kg)</p>"],
    ["<div>List<String> **n** < 3", "<p>&lt;div&gt;List&lt;String&gt; <strong>n</strong> &lt; 3</p>"],
    ["1. a\n\nb\n\n2. c", '<ol><li>a</li></ol><p>b</p><ol start="2"><li>c</li></ol>'],
    ["詳細はhttps://e.com/faq。次", `<p>詳細は${link("https://e.com/faq")}。次</p>`],
    ["[a](tel:+1) [b](javascript:x)", `<p>${link("tel:+1", "a")} b</p>`],
    ["[a][t]\n\nb\n\n[t]: /terms", `<p>${link("/terms", "a")}</p><p>b</p>`],
    ["&amp; &alpha; &nope;", "<p>&amp; α &amp;nope;</p>"],
  ]) {
    for (const pieces of [[...source], [source]]) {
      await ended();
      const turn = await ask();
      for (const piece of pieces) {
        turn.write(piece);
        await frames(page, 1);
      }
      turn.end();
      await eventually(() => markup(text), html);
    }
  }
});

test("any framing of the events, cut at every byte, gives the same text", async (t) => {
  const { page, turn, text } = await openAnswer(t);
  const [stream] = turn.streams;
  const events = ['data: {"content":"é\u2028"}\r\n\r\n', ": ping\r\r", 'data:{"content":"\\ud83d"}\r\r'];
  events.push('data: {"content":"\\ude00 \\ud83d"}\n\n', 'data: {"content":"!"}\n\n');
  for (const byte of Buffer.from(events.join(""))) {
    stream.write(Buffer.of(byte));
    await page.evaluate(() => {});
  }
  turn.end();
  await eventually(() => text.textContent(), "é\u2028😀 \ufffd!");
});

test("a selection survives more text, a late definition and the end of the answer", async (t) => {
  const { page, turn, text, ended } = await openAnswer(t);
  turn.write("See [terms].\n\nYour parcel left");
  await text.getByText("left").waitFor();
  await select(text, "parcel");
  turn.write(" **today** and\n\n[terms]: /terms\n\nis *on its");
  await text.locator("em").waitFor();
  await text.locator("a").waitFor();
  assert.equal(await selected(page), "parcel");
  turn.end(" way");
  await ended();
  await text.getByText("is *on its way").waitFor();
  assert.equal(await selected(page), "parcel");
});

test("an image loads only from a listed origin, however it is written", async (t) => {
  const { page, turn, text, context } = await openAnswer(t, { imageOrigins: ["https://cdn.example/"] }, { policy: "" });
  const asked = [];
  await context.route(/\.png/, (route) => {
    asked.push(route.request().url());
    return route.fulfill({ body: PNG, contentType: "image/png" });
  });
  const source = [
    "![a](https://other.example/p.png?q=order-4411) ![b][r] ![c](//other.example/p.png) ![d](/p.png)",
    "![e](https://cdn.example@other.example/p.png) ![f](https://cdn.example.other.example/p.png)",
    "![g](https://cdn.example/p.png) end\n\n[r]: https://other.example/r.png\n",
  ];
  for (const piece of source.join(" ").match(/.{1,9}/gs)) {
    turn.write(piece);
    await frames(page, 1);
  }
  turn.end();
  await eventually(() => text.textContent(), "a b c d e f  end");
  await eventually(() => text.locator("img").evaluate((image) => image.naturalWidth), 1);
  assert.deepEqual([...new Set(asked)], ["https://cdn.example/p.png"]);
});

test("a wide table scrolls within its message, and each block has its own direction", async (t) => {
  const { turn, text, list } = await openAnswer(t);
  const row = (cell) => `|${`${cell}|`.repeat(10)}\n`;
  turn.end(`مرحبا بك\n\nHello\n\n\`\`\`\nمرحبا\n\`\`\`\n\n${row("Wednesday_afternoon")}${row("-")}${row("a<br>b")}`);
  await text.locator("td br").first().waitFor({ state: "attached" });
  const overflows = (element) => element.scrollWidth > element.clientWidth;
  assert.deepEqual(
    [await text.locator(".ago-table").evaluate(overflows), await list.evaluate(overflows)],
    [true, false],
  );
  const blocks = await text.locator("p, pre").all();
  assert.deepEqual(await Promise.all(blocks.map((block) => styleOf(block, "direction"))), ["rtl", "ltr", "ltr"]);
});

test("an answer past the limit ends with a notice", async (t) => {
  const { turn, text, ended } = await openAnswer(t);
  turn.end(`Start\n\n${`[a]: ${"b".repeat(1000)}\n\n`.repeat(2200)}Never shown`);
  await ended();
  await text.locator(".ago-notice").waitFor();
  assert.deepEqual((await text.locator("p").allTextContents()).join("|").match(/Start|Never|too long/g), [
    "Start",
    "too long",
  ]);
});

test("a long table keeps its columns in line as it grows, and is an ordinary table once it ends", async (t) => {
  const { turn, text, ended } = await openAnswer(t);
  const rows = (count, name) => `| ${name} | Some words about it | 7 |\n`.repeat(count);
  const edges = () =>
    text
      .locator("tr > :nth-child(2)")
      .evaluateAll((cells) => [...new Set(cells.map((cell) => Math.round(cell.getBoundingClientRect().x / 4)))].length);
  turn.write(`| A | B | C |\n|-|-|-|\n${rows(20, "A long first cell")}`);
  await text.locator(".ago-split").waitFor();
  turn.write(rows(40, "Short"));
  await eventually(() => text.locator("tr").count(), 61);
  assert.equal(await edges(), 1);
  turn.end(rows(1, "Last"));
  await ended();
  await eventually(() => styleOf(text.locator("table"), "display"), "table");
  assert.equal(await text.locator("[style]").count(), 0);
});

test("a late row that is wider than a very long table can be scrolled to", async (t) => {
  const { turn, text, ended } = await openAnswer(t);
  const rows = (count) => "| a | b |\n".repeat(count);
  turn.write(`| A | B |\n|-|-|\n${rows(30)}`);
  await text.locator(".ago-split").waitFor();
  turn.end(`${rows(400)}| ${"w".repeat(300)} | Last |\n`);
  await ended();
  await text.getByText("Last").click({ trial: true });
  assert.ok(await text.locator(".ago-table").evaluate((it) => it.scrollLeft > 0));
});

test("a display of 120 Hz draws text in every other frame", async (t) => {
  const { page, turn, text } = await openAnswer(t);
  turn.write("a");
  await text.getByText("a").waitFor();
  await page.evaluate(() => {
    const due = [];
    let now = performance.now() + 100;
    window.requestAnimationFrame = (callback) => due.push(callback);
    window.tick = () => {
      now += 1000 / 120;
      for (const callback of due.splice(0)) callback(now);
    };
    widget.client.on("message:chunk", ({ content }) => (window.heard = content));
  });
  const seen = [];
  for (const piece of "bcdef") {
    turn.write(piece);
    await eventually(() => page.evaluate(() => window.heard), piece);
    await page.evaluate(() => tick());
    seen.push(await text.textContent());
  }
  assert.deepEqual(seen, ["ab", "ab", "abcd", "abcd", "abcdef"]);
});

test("an answer is read to its end in a page that gets no frames", async (t) => {
  const { page, turn, text, ended } = await openAnswer(t);
  await page.evaluate(() => {
    window.requestAnimationFrame = () => 0;
    window.heard = [];
    widget.client.on("message:chunk", ({ content }) => heard.push(content));
  });
  for (const [index, piece] of ["a", "b", "c"].entries()) {
    turn.write(piece);
    await eventually(() => page.evaluate(() => heard.length), index + 1);
  }
  turn.end();
  await ended();
  assert.equal(await text.textContent(), "abc");
});

test("blocks keep their order through the groups of a very long answer, also when it is read anew", async (t) => {
  const { turn, text, ended } = await openAnswer(t);
  const lines = Array.from({ length: 2500 }, (_, index) => `Line ${index}`);
  turn.write(`[First]\n\n${lines.join("\n\n")}\n\n`);
  await text.getByText("Line 2499").waitFor();
  turn.end("[first]: /first\n\nLast");
  await ended();
  await eventually(() => text.locator("p").allTextContents(), ["First", ...lines, "Last"]);
  assert.ok((await text.locator("> *").count()) < 60);
  assert.equal(await text.locator(".ago-group:empty").count(), 0);
});
