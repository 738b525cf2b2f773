// Script in each field that a visitor, an agent or a docs page controls. The pages' own policies are off.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { startRecorder } from "../support/model.mjs";
import { PNG, refused, say, serve, until, visitor } from "./helpers.mjs";

const HTML = `"'></title></textarea><script>alert(1)</script><img src=x onerror=alert(1)>`;
const attack = (field) => `=${field}${HTML}`;
const MARKDOWN = [
  "[a](javascript:alert(1)) [b](JaVa&#x53;cript:alert(1)) <javascript:alert(1)> [c](data:text/html,x)",
  `![d](x "${HTML.replaceAll('"', '\\"')}") [e](https://a.example/"onclick="alert(1))`,
  `\`\`\`x"onclick="alert(1)\n${HTML}\n\`\`\``,
  `<div onclick="alert(1)"><iframe src="javascript:alert(1)"></iframe></div>`,
].join("\n\n");

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
after(() => browser.close());

/** Asserts that nothing on a page can run, and returns its text. */
async function inertText(t, url, extraHTTPHeaders) {
  const context = await browser.newContext({ bypassCSP: true, extraHTTPHeaders });
  t.after(() => context.close());
  const page = await context.newPage();
  assert.equal((await page.goto(url, { timeout: 120_000 })).status(), 200);
  const { live, text } = await page.evaluate(() => ({
    text: document.documentElement.textContent,
    live: [...document.querySelectorAll("*")]
      .filter(
        (element) =>
          element.matches("script, iframe, img:not(.files img)") ||
          element.getAttributeNames().some((name) => name.startsWith("on")) ||
          (element.matches("a") && !/^(https?|mailto):$/.test(element.protocol)),
      )
      .map((element) => element.outerHTML),
  }));
  assert.deepEqual(live, [], url);
  return text;
}

function signedIn(claims) {
  const parts = [{ alg: "HS256" }, { exp: 2 ** 32, ...claims }];
  const text = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return { authorization: `Bearer ${text}.${createHmac("sha256", "secret").update(text).digest("base64url")}` };
}

test("in the inbox, its exports, a download's headers and the webhook", async (t) => {
  const events = [
    { type: "RUN_STARTED" },
    say(`${attack("answer")}\n\n${MARKDOWN}`),
    { type: "TOOL_CALL_CHUNK", toolCallId: attack("id"), toolCallName: attack("tool") },
    { type: "ACTIVITY_SNAPSHOT", messageId: HTML, activityType: attack("activity"), content: { [HTML]: HTML } },
    { type: "CUSTOM", name: "sources", value: [{ id: HTML, title: attack("source"), url: "javascript:alert(1)" }] },
    { type: "RUN_FINISHED" },
  ];
  const stream = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  const mock = await startRecorder((_, response) => response.end(stream));
  t.after(mock.stop);
  const config = `[[agents]]\nid = "a"\nkind = "ag-ui"\nurl = "${mock.url}"
    [[ticket_form.fields]]\nid = "order"\ntitle = "Order"
    [forms.demo]\nschema = {}
    [jwt]\nsecret_env = "S"
    [webhook]\nurl = "${mock.url}/hook"\nsecret_env = "S"`;
  const server = await serve(t, { config, env: { S: "secret" } });
  const me = visitor(server, signedIn({ sub: attack("subject-claim"), email: `${attack("email")}?bcc=a@b.example` }));

  const name = `="';<img src=x onerror=alert(1)>%0d%0aSet-Cookie: a=b.png`;
  const files = [new File([PNG], name), new File([HTML], name, { type: 'text/html;a="<script>"' })];
  const { id, thread, frames } = await me.ask(attack("question"), {}, files);
  await me.post(`messages/${id}/feedback`, { rating: "negative", comment: attack("comment") });
  const values = { [attack("key")]: attack("value"), nested: [HTML] };
  await me.post("forms/submit", { name: "demo", values });
  const ticket = {
    subject: attack("subject"),
    body: attack("body"),
    custom_fields: [{ id: "order", value: attack("field") }],
  };
  for (const choice of ["priority", "typology"]) await refused(me.ticket({ [choice]: HTML }), 422, "validation_error");
  assert((await me.ticket({ ...ticket, conversation_id: thread }, files)).ok);

  const conversation = ["question", "answer", "tool", "activity", "source", "comment", "subject-claim"];
  for (const [path, fields] of Object.entries({
    tickets: ["subject", "body", "email"],
    "ticket?id=1": ["subject", "body", "email", "field", ...conversation],
    conversations: ["subject-claim"],
    [`conversation?id=${thread}`]: conversation,
    feedback: ["comment", "answer"],
    forms: ["key", "value"],
    [`forms?q=${encodeURIComponent(attack("search"))}`]: ["search"],
    [`visitor?id=${encodeURIComponent(`user:${attack("subject-claim")}`)}`]: ["subject", "key", "subject-claim"],
  })) {
    const text = await inertText(t, `${server.url}/inbox/${path}`, { authorization: `Bearer ${server.inboxToken}` });
    for (const field of fields) assert(text.includes(attack(field)), `${field} on ${path}`);
  }
  assert.doesNotMatch(await server.inbox("ticket?id=1"), /mailto:[^"]*bcc=/);
  const signIn = await fetch(`${server.url}/inbox/sign-in`, {
    method: "POST",
    body: new URLSearchParams({ token: "", next: HTML }),
  });
  assert.doesNotMatch(await signIn.text(), /<script/);

  for (const list of ["tickets", "conversations", "feedback", "forms"]) {
    const cells = [...(await server.inbox(`${list}.csv`)).matchAll(/"((?:[^"]|"")*)"/g)].map(([, cell]) => cell);
    assert(
      cells.some((cell) => cell.includes("<script>")),
      list,
    );
    assert.deepEqual(
      cells.filter((cell) => cell.startsWith("=")),
      [],
      list,
    );
  }

  for (const file of frames[0].user_attachments) {
    const { headers } = await fetch(file.file_url);
    assert.match(headers.get("content-disposition"), /^(inline|attachment); filename\*=UTF-8''[\w%]+$/);
    assert.match(headers.get("content-type"), /^(image\/png|application\/octet-stream)$/);
    assert.equal(headers.get("set-cookie"), null);
  }

  const hooked = (key) => until(() => mock.requests.find(({ body }) => body[key])?.body[key]);
  assert.deepEqual((await hooked("form")).values, values);
  const { subject, body, custom_fields } = await hooked("ticket");
  assert.deepEqual({ subject, body, custom_fields }, ticket);
});

test("in the pages of the docs", async (t) => {
  const escaped = attack("html").replaceAll("<", "&lt;");
  const docs = {
    "a.md": `---\ntitle: ${attack("title")}\nurl: javascript:alert(1)\n---\n\n## ${attack("heading")}\n\nOtters\n\n${MARKDOWN}`,
    "b.html": `<title>${escaped}</title><a href="javascript:alert(1)" onclick="alert(1)">${escaped}</a>${HTML}`,
    "<img src=x onerror=alert(1)>.txt": attack("text"),
  };
  const server = await serve(t, { docs });
  for (const [name, field] of Object.keys(docs).map((name, index) => [name, ["heading", "html", "text"][index]])) {
    assert((await inertText(t, `${server.url}/docs/${encodeURIComponent(name)}`)).includes(attack(field)), name);
  }
  const { text, sources } = await visitor(server).ask("otters");
  assert.doesNotMatch(text, /\]\((javascript|data):/i);
  assert(sources[0].external_link_url.startsWith(`${server.url}/docs/a.md#`));
});
