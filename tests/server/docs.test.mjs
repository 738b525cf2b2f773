import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { writeFiles } from "../support/server.mjs";
import { DOCS, serve, until, visitor } from "./helpers.mjs";

const REFUNDS = "---\ntitle: 'Refunds: a guide'\n---\n\n## Timing\n\nMoney returns\nwithin ten days.\n";

test("a page gives the same answer however it was saved", async (t) => {
  const crlf = REFUNDS.replaceAll("\n", "\r\n");
  for (const [name, content] of [
    ["refunds.md", REFUNDS],
    ["Help Pages/REFUNDS #1.MD", `\uFEFF${crlf}`],
    ["refunds.mdx", Buffer.from(`\uFEFF${crlf}`, "utf16le")],
    ["refunds.markdown", `\n${REFUNDS.replaceAll("\n", "\r")}`],
    ["refunds.md", REFUNDS.replaceAll("---", "+++").replace("title:", "title =")],
  ]) {
    const { text, sources } = await visitor(await serve(t, { docs: { [name]: content } })).ask(
      "When is my money returned?",
    );
    assert.equal(text, "Here is what the docs say.\n\n### Refunds: a guide › Timing\n\nMoney returns within ten days.");
    assert.match(sources[0].external_link_url, /#timing$/);
    assert.match(await (await fetch(sources[0].external_link_url)).text(), /<h2 id="timing">.*ten days/s);
  }
});

test("HTML is read without its furniture, and a page may name its own address", async (t) => {
  const html = `<title>Fish &amp; chips</title><link rel=canonical href="https://shop.example/fish">
    <nav>navword</nav><main><script>scriptword</script><p>Haddock is <b>fresh</b>.</main>`;
  const me = visitor(
    await serve(t, { docs: { "a.HTML": html, "b.md": "---\nurl: https://shop.example/b\n---\nCod" } }),
  );
  const { text, sources } = await me.ask("haddock");
  assert.match(text, /Haddock is \*\*fresh\*\*\.$/);
  assert.deepEqual([sources[0].title, sources[0].external_link_url], ["Fish & chips", "https://shop.example/fish"]);
  assert.equal((await me.ask("cod")).sources[0].external_link_url, "https://shop.example/b");
  for (const word of ["navword", "scriptword"]) assert.deepEqual((await me.ask(word)).sources, []);
});

test("questions find their page, in several languages", async (t) => {
  const docs = {
    ...DOCS,
    "zh.md": "# 退款政策\n\n我们会在收到商品后十天内退款。",
    "ja.md": "# 返品について\n\n商品の到着後、パスワードを入力して返品できます。",
    "fr.md": "# Été\n\nLe café est fermé en août.",
  };
  const me = visitor(await serve(t, { docs }));
  for (const [question, page] of [
    ["How long does shipping take?", "shipping.md"],
    ["ＰＡＲＣＥＬ", "shipping.md"],
    ["退款需要多久才能到账？", "zh.md"],
    ["款", "zh.md"],
    ["返品の方法を教えてください", "ja.md"],
    ["ﾊﾟｽﾜｰﾄﾞ", "ja.md"],
    ["cafe ferme", "fr.md"],
    ["Which three rivers cross France?", undefined],
  ]) {
    const { sources, calls } = await me.ask(question);
    assert.deepEqual([sources[0]?.id, calls.length], [page, page ? 0 : 1], question);
  }
});

test("any text is a safe query", async (t) => {
  const server = await serve(t, { docs: DOCS });
  const pieces = [
    '"',
    "'",
    "*",
    "(",
    ")",
    "-",
    "^",
    ":",
    "{title}",
    "NEAR",
    "AND",
    "NOT",
    "\0",
    "\u0301",
    "😀",
    "ー",
    "゙",
    "款",
    " ",
  ];
  let seed = 1;
  const piece = () => {
    seed = (seed * 48271) % 2147483647;
    return pieces[seed % pieces.length];
  };
  for (let i = 0; i < 100; i++) {
    const { status, sources } = await visitor(server).ask(`${Array.from({ length: 6 }, piece).join("")} delivery`);
    assert.deepEqual([status, sources[0]?.id], ["DONE", "shipping.md"]);
  }
});

test("a passage stands alone: its links are absolute, and a long table keeps its head", async (t) => {
  const rows = Array.from({ length: 200 }, (_, i) => `| sku${i} | costs a fair amount |`).join("\n");
  const docs = {
    "guide/links.md":
      "# Links\n\nSee [prices][p], [home](/) and [away](https://a.example).\n\n# End\n\n[p]: ../prices.md#all",
    "prices.md": `| Item | Price |\n|---|---|\n${rows}`,
  };
  const me = visitor(await serve(t, { docs, config: 'docs_url = "https://shop.example/help/{slug}"' }));
  const links =
    "[prices](https://shop.example/help/prices#all), [home](https://shop.example/) and [away](https://a.example/)";
  assert((await me.ask("away")).text.endsWith(`See ${links}.`));
  const { text } = await me.ask("sku150");
  assert.match(text, /\|Item\|Price\|.*\|sku150\|/s);
  assert.doesNotMatch(text, /\|sku1\|/);
});

test("a link leads to a page that exists, or leaves only its text", async (t) => {
  const kept = "[a](../my%20prices.md#all) [b](../faq) [c](./) [d](/faq.md) [e](#top) [f](mailto:a@shop.example)";
  const dropped =
    "[g](../../faq.md) [h](none.md) [i](../sago.toml) ![j](shot.png) [k](javascript:alert(1)) <javascript:l>";
  const docs = {
    "guide/links.md": `Otters ${kept} ${dropped}`,
    "guide/README.md": "Guide",
    "my prices.md": "Prices",
    "faq.md": "FAQ",
  };
  const server = await serve(t, { docs });
  const local = ["my%20prices.md#all", "faq.md", "guide/README.md", "faq.md", "guide/links.md#top"];
  const expected = [...local.map((path) => `${server.url}/docs/${path}`), "mailto:a@shop.example"];
  const { text } = await visitor(server).ask("otters");
  assert.deepEqual(
    [...text.matchAll(/\]\((.*?)\)/g)].map(([, url]) => url),
    expected,
  );
  assert(text.endsWith(" g h i j k javascript:l"), text);

  const page = `${server.url}/docs/guide/links.md`;
  const html = await (await fetch(page)).text();
  assert.deepEqual(
    [...html.matchAll(/(?:href|src)="(.*?)"/g)].map(([, url]) => new URL(url, page).href),
    expected,
  );
  for (const path of local) assert.equal((await fetch(`${server.url}/docs/${path}`)).status, 200);
});

test("a page may have 8 MiB and 200 levels", async (t) => {
  const padded = (bytes) => "Text\n\n<!--".padEnd(bytes, "x");
  const at = { "a.md": padded(8 << 20), "b.md": `${">".repeat(199)}Text`, "c.html": `${"<div>".repeat(197)}Text` };
  const past = {
    "d.md": padded((8 << 20) + 1),
    "e.md": `${">".repeat(200)}Text`,
    "f.html": `${"<div>".repeat(198)}Text`,
    "g.html": "<div>".repeat(1 << 20),
  };
  const server = await serve(t, { docs: { ...at, ...past } });
  for (const name in at) assert.match(await (await fetch(`${server.url}/docs/${name}`)).text(), /Text/);
  for (const name in past)
    await until(() => new RegExp(`${name}: it (is larger than 8 MiB|nests more than 200)`).test(server.log()));
});

test("additions, edits and deletions are picked up", async (t) => {
  const server = await serve(t, { docs: DOCS });
  const finds = async (word) => (await visitor(server).ask(word)).sources.length > 0;
  writeFiles(server.docsDir, {
    "new/otters.html": `${"<div><b>".repeat(95)}Otters swim.`,
    "shipping.md": "Pigeons carry it.",
  });
  await until(async () => (await finds("otters")) && (await finds("pigeons")) && !(await finds("parcels")));
  fs.rmSync(`${server.docsDir}/new`, { recursive: true });
  await until(async () => !(await finds("otters")));
});

test("unreadable files are named in the log, and only indexed pages are served", async (t) => {
  const docs = {
    "latin.md": Buffer.from("caf\xe9", "latin1"),
    "manual.pdf": "%PDF",
    "open.html": "<div>".repeat(2000),
    "quotes.md": ">".repeat(20_000),
    ".private/notes.md": "secret",
    "draft.md": "---\ndraft: true\n---\nsecret",
    "later.md": "---\nDraft: Yes # until May\n---\nsecret",
    "raw.md": "<script>alert(1)</script>\n\n<!-- secret -->",
  };
  const server = await serve(t, { docs });
  await until(() => /latin\.md: it is not UTF-8.*manual\.pdf: only Markdown/s.test(server.log()));
  await until(() => /open\.html: it nests.*quotes\.md: it nests/s.test(server.log()));
  assert.deepEqual((await visitor(server).ask("secret")).sources, []);
  for (const name of [".private/notes.md", "draft.md", "manual.pdf", "..%2Fsago.toml"]) {
    assert.equal((await fetch(`${server.url}/docs/${name}`)).status, 404);
  }
  assert.doesNotMatch(await (await fetch(`${server.url}/docs/raw.md`)).text(), /<script|secret/);
});

test("a person is offered when asked for, not when merely mentioned", async (t) => {
  const me = visitor(
    await serve(t, { docs: { "a.md": "The ticket form and the agent support themes for each person." } }),
  );
  for (const question of ["Talk to a person", "human please", "I want to open a ticket", "contact support", "转人工"]) {
    assert.equal((await me.ask(question)).calls.length, 1, question);
  }
  for (const question of [
    "How do I theme the ticket form?",
    "Does the chat support themes?",
    "Which agent is it?",
    "Hello!",
  ]) {
    assert.equal((await me.ask(question)).calls.length, 0, question);
  }
});

test("a short question that names a page gets its opening first", async (t) => {
  const docs = {
    "embedding.md": "# Embedding\n\nAdd one tag.\n\n## Storage\n\nEmbedding the widget works with storage.",
    "install.md": "# Install\n\nThe build will embed the widget, so embed the widget.",
  };
  const me = visitor(await serve(t, { docs }));
  for (const [question, heading] of [
    ["How do I embed it?", "Embedding"],
    ["How does embedding work?", "Embedding"],
    ["embedding storage", "Embedding › Storage"],
  ]) {
    assert.equal((await me.ask(question)).text.match(/^### (.*)/m)[1], heading, question);
  }
});
