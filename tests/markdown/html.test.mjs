import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openPage } from "../support/browser.mjs";
import { frames, markup, openAnswer } from "./support.mjs";

const hasSanitizer = (server) => server.files.some((file) => file.includes("sanitize"));

test("allowHtml keeps formatting, drops the rest, and loads the sanitizer with the first tag", async (t) => {
  const { page, server, turn, text } = await openAnswer(t, { allowHtml: true });
  turn.write("If n < 3,<br>stop.\n\n");
  await text.getByText("stop").waitFor();
  assert.ok(!hasSanitizer(server));
  const source = [
    '<b onclick="alert(1)" style="color:red">a *b*</b> <a href="javascript:alert(1)">c</a> <a href="/d">d</a>',
    '<img src="https://other.example/p.png" alt="e" onerror="alert(1)"><script>alert(1)</script>',
    "<details><summary>f</summary>\n\n- g\n\n</details>",
    "h",
  ];
  for (const piece of source.join("\n\n").match(/.{1,7}/gs)) {
    turn.write(piece);
    await frames(page, 1);
  }
  turn.end();
  await eventually(
    async () => (await markup(text)).replaceAll("\n", ""),
    '<p>If n &lt; 3,<br>stop.</p><p><b>a <em>b</em></b> <a>c</a> <a href="/d">d</a></p><p><span>e</span></p>' +
      "<details><summary>f</summary><ul><li>g</li></ul></details><p>h</p>",
  );
});

test("HTML shows as text if the sanitizer cannot load", async (t) => {
  const { server, turn, text } = await openAnswer(t, { allowHtml: true });
  server.override(/sanitize.*wasm/, { status: 404 });
  turn.end("<b>a</b> *b*");
  await eventually(() => markup(text), "<p>&lt;b&gt;a&lt;/b&gt; <em>b</em></p>");
});

test("renderMarkdown gives a fragment at once", async (t) => {
  const { page, server } = await openPage(t);
  const result = await page.evaluate(async () => {
    const { renderMarkdown } = await import(`${SAGO_URL}/sago.mjs`);
    const fragment = renderMarkdown("# A\n\n<i>&hearts;</i> **b");
    return [
      fragment instanceof DocumentFragment,
      ...[...fragment.childNodes].map((it) => it.localName + it.textContent),
    ];
  });
  assert.deepEqual(result, [true, "h1A", "p<i>♥</i> **b"]);
  assert.ok(!hasSanitizer(server));
});
