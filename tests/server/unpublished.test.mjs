// Pages and comments that a site generator would not publish.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve, until, visitor } from "./helpers.mjs";

const fetchPage = (server, name) => fetch(`${server.url}/docs/${name}`);
const toDocs = (pages) => Object.fromEntries(pages.map((page, index) => [`${index}.md`, page]));

/** Asserts that each page shows every "Kept" and "shown" of its source, and no "secret". */
async function assertCommentsRemoved(t, docs) {
  const server = await serve(t, { docs });
  const findMarkers = (text) => text.match(/Kept|shown|secret/g);
  for (const [name, source] of Object.entries(docs)) {
    const html = (await (await fetchPage(server, name)).text()).split("<main>")[1];
    assert.deepEqual(findMarkers(html), findMarkers(source.replaceAll("secret", "")), source);
  }
  assert.deepEqual((await visitor(server).ask("secret")).sources, []);
}

test("a page that its generator would not publish is neither indexed nor served", async (t) => {
  const frontMatters = [
    "---\npublished: false\n---",
    "---\nunlisted: true\n---",
    "---\npublishDate: 2999-01-01\n---",
    "---\nPUBLISHDATE: '2999-01-01 09:00:00 +0100'\n---",
    "---\ndate: 2999-01-01\n---",
    "---\nexpiryDate: 2020-01-01T09:00:00Z\n---",
    "---\npublishDate: after the launch\n---",
    "---\ntitle: Not: YAML\nexpiryDate: 2020-01-01 # done\n---",
    "---\nsizes: { 1: .nan }\npublished: false\n---",
    "+++\npublishDate = 2999-01-01T09:00:00-07:00\n+++",
    "+++\nunpublishdate = 2020-01-01\n+++",
    '{\n  "title": "Plan",\n  "draft": true\n}',
    '{ "expiryDate": "2020-01-01" }',
    '{ "draft": true, "title": "Trailing comma", }',
  ];
  const docs = {
    ...toDocs(frontMatters.map((frontMatter) => `${frontMatter}\n\nsecret`)),
    "_drafts/a.md": "secret",
    "blog/_drafts/a.html": "secret",
    "_posts/2999-01-01-launch.md": "secret",
  };
  const server = await serve(t, { docs });
  for (const [name, source] of Object.entries(docs)) {
    assert.equal((await fetchPage(server, name)).status, 404, `${name}: ${source}`);
  }
  assert.deepEqual((await visitor(server).ask("secret")).sources, []);
  await until(() => server.log().includes("its `publishdate` 2999-01-01 is in the future"));
});

test("a published page is indexed without its front matter", async (t) => {
  const frontMatters = [
    "---\ntitle: Live\npublished: true\nunlisted: false\npublishDate:\n---",
    "---\ntitle: Live\npublished: 2020-01-01\ndate: last spring\n---",
    "---\ntitle: Live\npublishDate: 2020-01-01\ndate: 2999-01-01\nexpiryDate: 2999-01-01\n---",
    "---\ntitle: Live\ndraft: { note: 'yes' }\nevent:\n  date: 2999-01-01\n  published: false\n---",
    '{\n  "title": "Live",\n  "draft": false\n}',
  ];
  const docs = toDocs(frontMatters.map((frontMatter, index) => `${frontMatter}\n\nword${index}`));
  const server = await serve(t, { docs: { ...docs, "_posts/2020-01-01-a.md": "Old", "data.txt": '{ "otter": 1 }' } });
  for (const index of frontMatters.keys()) {
    const { text } = await visitor(server).ask(`word${index}`);
    assert(text.endsWith(`### Live\n\nword${index}`), text);
  }
  assert.equal((await fetchPage(server, "_posts/2020-01-01-a.md")).status, 200);
  assert.equal((await visitor(server).ask("otter")).sources.length, 1);
});

test("a page appears and disappears at its dates, with no change to its file", async (t) => {
  const date = new Date(Date.now() + 2000).toISOString();
  const server = await serve(t, {
    docs: toDocs(["publishDate", "expiryDate"].map((key) => `---\n${key}: ${date}\n---\nText`)),
  });
  await until(async () => (await fetchPage(server, "0.md")).status === 200);
  assert(Date.now() >= Date.parse(date) - 1000);
  await until(async () => (await fetchPage(server, "1.md")).status === 404);
});

test("Liquid comments are removed, and examples of them are not", (t) =>
  assertCommentsRemoved(t, {
    ...toDocs([
      "Kept {% comment %} secret {% endcomment %} Kept",
      "{%- comment -%}\n# secret\n\n```\nsecret\n{%- endcomment -%}\n\nKept",
      "{% comment %} secret {% comment %} secret {% endcomment %} secret {% endcomment %} Kept {% # secret %}",
      "Write `{% comment %}` shown `{% endcomment %}`.\n\n```\n{% comment %} shown {% endcomment %}\n```",
      "---\n---\n```\nKept {% comment %} secret {% endcomment %}\n```",
      "---\n---\n{% raw %}\n```\n{% comment %} shown {% endcomment %}\n```\n{% endraw %}\n{% comment %}secret{% endcomment %}",
      "The {% comment %} tag.\n\nKept {% comment %} secret {% endcomment %}",
      "Kept\n\n{% comment %}\nsecret, left open",
    ]),
    "a.html": "<p>Kept {% comment %}<b>secret</b>{% endcomment %}",
  }));

test("an opener that prose mentions hides no text", (t) =>
  assertCommentsRemoved(
    t,
    toDocs([
      "A comment starts with <!-- in HTML.\n\nKept\n\nKept <!-- secret --> Kept",
      "A comment starts with <!-- in HTML.\n\nKept\n\nOpen Settings --> Account.",
      "A comment starts with <!-- in HTML.\n\nKept\n\nIt ends with `-->`.",
      "- Open with <!-- like this\n- Kept\n- Kept <!-- secret -->",
      "Match {/*.js} files.\n\nKept {/* secret */}",
      "Kept <!-- secret\n\nsecret -->\n\nKept <!-- secret\nsecret <!-- secret --> Kept",
    ]),
  ));

test("a comment that closes on a fence's last line leaves no later comment showing", (t) =>
  assertCommentsRemoved(
    t,
    toDocs([
      "Kept <!-- secret:\n\n```js\nsecret()\n``` --> Kept\n\n<!-- secret -->\n\n```html\n<!-- shown -->\n```",
      "Kept {/* secret:\n\n~~~js\nsecret()\n~~~ */}\n\nKept {/* secret */} <!-- secret -->",
      "<!-- secret\n```\n{/* secret -->\n\nKept {/* secret */}",
    ]),
  ));
