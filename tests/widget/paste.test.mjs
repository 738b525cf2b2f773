// Pasting rich text into the composer, through the browser's own clipboard.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openChat } from "../support/browser.mjs";

async function openComposer(t) {
  const chat = await openChat(t);
  await chat.page.evaluate(() => {
    addEventListener("copy", (event) => {
      for (const entry of Object.entries(window.clipboardContent)) event.clipboardData.setData(...entry);
      event.preventDefault();
    });
  });
  const paste = async (text, html) => {
    await chat.page.evaluate((content) => Object.assign(window, { clipboardContent: content }), {
      "text/plain": text,
      "text/html": html,
    });
    await chat.input.press("Control+c");
    await chat.input.press("Control+v");
    return chat.input.inputValue();
  };
  return { ...chat, paste };
}

const URL = "https://shop.example/kettle";
const link = (label, href = URL) => `<a href="${href}">${label}</a>`;

test("a pasted link has its URL after its label", async (t) => {
  const { input, paste } = await openComposer(t);
  for (const [text, html, expected] of [
    ["Blue kettle", link("Blue kettle"), `Blue kettle (${URL})`],
    ["kettle or kettle?", `kettle or ${link("<b>ket</b>tle")}?`, `kettle or kettle (${URL})?`],
    ["1. A\n2. B", `<ol><li>${link("A")}<li>${link("B", `${URL}/b`)}</ol>`, `1. A (${URL})\n2. B (${URL}/b)`],
    [
      "Café & tea now",
      `${link("Caf&eacute;&nbsp;&amp; tea", `${URL}?a=1&amp;b=2`)} now`,
      `Café & tea (${URL}?a=1&b=2) now`,
    ],
    [
      "BUY it",
      `<style>a{it:0}</style><!-- it --><A title='a > b' data-href="/x" HREF=${URL}>Buy</A> it`,
      `BUY (${URL}) it`,
    ],
    ["青いケトルです", `${link("青いケトル")}です`, `青いケトル (${URL})です`],
  ]) {
    await input.fill("");
    assert.equal(await paste(text, html), expected);
  }
});

test("other text pastes unchanged, and nothing in the HTML loads", async (t) => {
  const { server, input, paste } = await openComposer(t);
  for (const [text, html] of [
    ["Plain  text\n", `<b>Plain text</b><img src="${server.url}/pixel.png">`],
    [URL, link(URL, `${URL}/`)],
    [URL, link("The page's title")],
    ["Run", link("Run", "javascript:alert(1)")],
  ]) {
    await input.fill("");
    assert.equal(await paste(text, html), text);
  }
  assert.ok(!server.files.includes("/pixel.png"));
});

test("a pasted link replaces the selection, and can be undone", async (t) => {
  const { input, paste } = await openComposer(t);
  await input.fill("Is this in stock?");
  await input.evaluate((area) => area.setSelectionRange(3, 7));
  assert.equal(await paste("it", link("it")), `Is it (${URL}) in stock?`);
  await input.press("Control+z");
  assert.equal(await input.inputValue(), "Is this in stock?");
});
