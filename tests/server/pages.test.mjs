// How one page of the docs is read.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG, serve, until, visitor } from "./helpers.mjs";

const shown = async (server, name) => (await (await fetch(`${server.url}/docs/${name}`)).text()).split("<main>")[1];
const quoted = async (server, question) => (await visitor(server).ask(question)).text.replace(/^.*\n\n### /, "");

test("a draft stays out, however its front matter is written", async (t) => {
  const heads = [
    "---\n\ntitle: Plan\ndraft: true\n---",
    "+++\n\ndraft = true\n+++",
    "--- \ndraft: true\n---\t",
    '---\n"draft": true\n...',
    "---\n{ title: Plan, draft: true }\n---",
    "---\ndraft:\n  true\n---",
    "---\ntitle: Setup: first steps\ndraft: true # until May\n---",
    "---\n\ntitle: [open\n\t'draft': yes\n---",
    "---\ndraft: false\ndraft: true\n---",
    "+++\ntitle = Plan\ndraft = true\n+++",
    "---\ndraft: true\n--",
  ];
  const files = heads.flatMap((head, i) => ["md", "txt", "html"].map((end) => [`${i}.${end}`, `${head}\nSecret`]));
  const server = await serve(t, { docs: Object.fromEntries(files) });
  for (const [name, page] of files) {
    assert.equal((await fetch(`${server.url}/docs/${name}`)).status, 404, page);
    await until(() => server.log().includes(`/${name}: it is a draft`));
  }
});

test("front matter is YAML or TOML, and a page is kept when it is neither", async (t) => {
  const url = "https://shop.example/a";
  const cases = [
    [`---\ntitle: >\n  Long\n  title\nurl: ${url} # live\ndraft: false\n---`, "Long title", url],
    [`+++\ntitle = "A #1" # note\ndate = 2024-01-02\nurl = '${url}'\n[menu]\ndraft = true\n+++`, "A #1", url],
    [`---\ntitle: Setup: first steps\nurl: ${url} # live\n---`, "Setup: first steps", url],
    ["---\ntitle: 1.10\ntags: [a, b]\n---", "1.10"],
    ["---\n\ntitle: No\n---", "No"],
    ["---\n---", "5"],
    [`---\n${"- ".repeat(100_000)}a\n---`, "6"],
    [`---\nmenu: ${"[".repeat(100_000)}\n---`, "7"],
    [`---\nabout: Refunds: how\nauthor:\n  title: Editor\n  url: ${url}\ntitle: Refunds\n---`, "Refunds"],
    [`+++\ntitle = Refunds\n[author]\nurl = "${url}"\n+++`, "Refunds"],
  ];
  const docs = Object.fromEntries(cases.map(([head], i) => [`${i}.md`, `${head}\nword${i}`]));
  docs["rule.md"] = "---\n\nNote: closed on Mondays\n\n---\n\nMore";
  docs["prose.md"] = "---\n\nOtters swim.\n\nTitle: one: two\n\n---\n\nMore";
  docs["page.html"] = "---\ntitle: Fish\n---\n<p>Haddock";
  const server = await serve(t, { docs });
  for (const [i, [, title, own]] of cases.entries()) {
    const { sources, text } = await visitor(server).ask(`word${i}`);
    assert.deepEqual([sources[0].title, sources[0].external_link_url], [title, own ?? `${server.url}/docs/${i}.md`]);
    assert(text.endsWith(`\n\nword${i}`), text);
  }
  assert.match(await quoted(server, "mondays"), /closed on Mondays/);
  assert.match(await quoted(server, "otters"), /Otters swim/);
  assert.equal(await quoted(server, "haddock"), "Fish\n\nHaddock");
  await until(() => /2\.md is read line by line/.test(server.log()));
});

test("comments are dropped, and the text and code around them are not", async (t) => {
  const page = [
    "# Price <!-- secret -->",
    "Ibis costs 10. <!-- secret --> Really. {/* secret */}",
    "- item\n\n  <!-- secret -->\n\n> quote <!-- secret\n> secret -->",
    "<!-- secret -->     Koalas ship **free**.",
    "<div>\n<!-- secret\n\nsecret -->\n</div>",
    "Write `<!-- inline -->`, or:\n\n```html\n<!-- fenced -->\n```",
    "<!-- secret, left open\n\nsecret",
  ].join("\n\n");
  const server = await serve(t, {
    docs: { "a.md": page, "b.html": "<p>A<!-- secret -->", "c.txt": "<!-- secret -->" },
  });
  assert.deepEqual((await visitor(server).ask("secret")).sources, []);
  for (const text of [await quoted(server, "koalas"), await shown(server, "a.md")]) {
    assert.doesNotMatch(text, /secret/);
    assert.match(text, /10\. Really.*Koalas ship (\*\*|<strong>)free.*!-- inline --.*!-- fenced --/s);
  }
});

test("comments are dropped in the layouts of MDX and MkDocs", async (t) => {
  const pages = [
    "<Tabs>\n    <Tab>\n\n    Kept {/* secret */}\n\n    </Tab>\n</Tabs>",
    "!!! note\n\n    <!-- secret -->\n    Kept\n\n    ```html\n    <!-- shown -->\n    ```",
    "{/* ```js\nsecret()\n``` */}\n\nKept {/* secret */}\n\n```jsx\n{/* shown */}\n```",
    "{/*\n```js\nsecret()\n``` */}\n\nKept {/* secret */} `{/* shown */}`",
    "{ /* secret */ }\n\nKept {/* secret */ } try {} catch { /* shown */ }",
    "A comment starts with <!-- in HTML.\n\nKept\n\n```mermaid\nA --> shown\n```",
    "Kept {/* secret: src/**/*.js */}",
    "Kept <!-- secret:\n\n```mermaid\nA --> secret\n```\n\n--> Kept",
    "Kept <!-- secret:\n\n```js\nsecret()\n``` --> Kept",
    "{/* secret */} Write `<!--` to open.\n\nKept\n\nClose with `-->`.",
    "{/* secret\nsecret */ }\n\n```jsx\n{/* shown */}\n```",
    "!!! note\n\n    ~~~\n    <!-- shown -->\n    ~~~\n\n    ``<!-- shown -->`` <!-- secret -->",
  ];
  const server = await serve(t, { docs: Object.fromEntries(pages.map((page, i) => [`${i}.md`, page])) });
  for (const [i, page] of pages.entries()) {
    const words = (text) => text.match(/Kept|shown|secret/g);
    assert.deepEqual(words(await shown(server, `${i}.md`)), words(page.replaceAll("secret", "")), page);
  }
});

test("a text file is not Markdown", async (t) => {
  const text = "Lemur setup\n-----\n# of seats: 5\n2*3*4 in \\\\nas\\share\\_docs\n\n    a  *b*\n";
  const server = await serve(t, { docs: { "notes.txt": text } });
  const lines = "Lemur setup<br />\n-----<br />\n# of seats: 5<br />\n2*3*4 in \\\\nas\\share\\_docs";
  assert.equal(
    await shown(server, "notes.txt"),
    `<h1>notes</h1><p>${lines}</p>\n<pre><code>a  *b*\n</code></pre>\n</main>`,
  );

  // The quote is Markdown, which says the same when it is read as such.
  const quote = (await quoted(server, "lemur")).replace("notes\n\n", "");
  const again = await shown(await serve(t, { docs: { "notes.md": quote } }), "notes.md");
  assert(again.includes(`<p>${lines.replaceAll("<br />", "")}</p>\n<pre><code>a  *b*`), again);
});

test("a section is found by the headings above it", async (t) => {
  const page = "# Help\n\n## Refunds\n\n### Europe\n\n14 days.\n\n## Delivery\n\nBy post.\n\n### Europe\n\n3 days.";
  const server = await serve(t, { docs: { "a.md": page } });
  assert.equal(await quoted(server, "refunds"), "Help › Refunds › Europe\n\n14 days.");
  assert.equal(await quoted(server, "delivery in Europe"), "Help › Delivery › Europe\n\n3 days.");
  assert.match(await quoted(server, "delivery"), /^Help › Delivery\n\nBy post/);
});

test("a match at the end of a long block is in the quote", async (t) => {
  const blocks = [
    ["", "Filler goes along here. "],
    ["", "Filler **goes** along "],
    ["", "这是填充的句子。"],
    ["", "[Filler](https://shop.example/a/long/address/for/a/short/word) "],
    ["> ", "Filler goes along here.\n> "],
    ["- One\n  - ", "Filler goes along here.\n  - "],
    ["```\n", "filler(goes, along);\n"],
    ["> | A | B |\n> |---|---|\n> | ", "Filler | goes |\n> | "],
    ["- One\n\n  | A | B |\n  |---|---|\n  | 1 | 2 |\n\n- ", "Filler goes along here.\n- "],
  ];
  const docs = Object.fromEntries(
    blocks.map(([open, filler], i) => [`${i}.md`, `${open}${filler.repeat(1500)}word${i}`]),
  );
  const server = await serve(t, { docs });
  for (const i of blocks.keys()) assert((await quoted(server, `word${i}`)).includes(`word${i}`), blocks[i].join(""));
  assert.match(await quoted(server, "word0"), /^0\n\nFiller goes/);
});

test("a link may leave out the ending of any page", async (t) => {
  const pages = [
    "sub/readme.md",
    "guide.mdx",
    "deep/_index.MD",
    "old/index.htm",
    "v1.2.txt",
    "g.md",
    "g/index.md",
    "g/README.md",
  ];
  const docs = Object.fromEntries(pages.map((name) => [name, "Text"]));
  docs["a.md"] = "Newts [a](sub/) [b](guide) [c](deep) [d](old/index) [e](v1.2) [f](g) [g](g/index) [h](g/README)";
  const text = await quoted(await serve(t, { docs }), "newts");
  assert.deepEqual(
    [...text.matchAll(/\/docs\/(.*?)\)/g)].map(([, name]) => name),
    pages,
  );
});

test("a message with only a file is not searched for, nor put in a ticket", async (t) => {
  const me = visitor(await serve(t, { docs: { "a.md": "The visitor attached a file that you cannot open." } }));
  const { thread, sources, calls, text } = await me.ask("", {}, [new File([PNG], "shot.png")]);
  assert.deepEqual([sources, calls], [[], []]);
  assert.match(text, /^Ask me a question in words/);
  assert.equal((await me.ask("Talk to a person", { conversation_id: thread })).calls[0].ticket.body, "");
});
