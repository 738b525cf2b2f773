import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { collect, NEVER, PNG, serve, serveModel, visitor } from "./helpers.mjs";

const ATTACK = `"'><script>alert(1)</script><img src=x onerror=alert(1)>`;
const AXE = fs.readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
after(() => browser.close());

/** Signs in on the way to `path`. The policy is bypassed, so that only escaping keeps scripts out. */
async function signIn(t, server, path) {
  const context = await browser.newContext({ bypassCSP: true });
  t.after(() => context.close());
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  await page.goto(`${server.url}/inbox${path}`);
  await page.getByLabel("Token").fill(server.inboxToken);
  await follow(page, "button", "Open the inbox");
  return page;
}

async function follow(page, role, name) {
  await Promise.all([page.waitForEvent("load"), page.getByRole(role, { name }).first().click()]);
}

test("every page and export needs the token", async (t) => {
  const server = await serve(t);
  await visitor(server).ticket({ subject: "Private" });
  const lists = ["tickets", "conversations", "feedback", "forms"];
  for (const page of [
    ...lists,
    ...lists.map((list) => `${list}.csv`),
    "ticket?id=1",
    "conversation?id=1",
    "visitor?id=1",
  ]) {
    for (const headers of [{}, { authorization: "Bearer wrong" }, { cookie: "sago_inbox=99999999999.00" }]) {
      assert.equal((await fetch(`${server.url}/inbox/${page}`, { headers })).status, 401, page);
    }
  }
  const post = (page, fields, headers) =>
    fetch(`${server.url}/inbox/${page}`, {
      method: "POST",
      body: new URLSearchParams(fields),
      headers,
      redirect: "manual",
    });
  assert.equal((await post("sign-in", { token: "wrong" })).status, 401);
  const { headers } = await post("sign-in", { token: server.inboxToken, next: "//elsewhere.example" });
  assert.equal(headers.get("location"), "tickets");
  const cookie = headers.get("set-cookie").split(";")[0];
  const others = `size=15"; town=Montr\xe9al; ${cookie}`;
  assert.equal((await fetch(`${server.url}/inbox/tickets`, { headers: { cookie: others } })).status, 200);
  for (const page of ["ticket?id=1", "visitor?id=1"])
    assert.equal((await post(page, { closed: true }, { cookie })).status, 403);
});

test("whatever a visitor or a model wrote stays text, on pages that pass axe", async (t) => {
  const config = '[[ticket_form.fields]]\nid = "order"\ntitle = "Order"\n[forms.demo]\nschema = {}';
  const steps = [[{ call: ATTACK }], [`${ATTACK} [a](javascript:alert(1)) ![b](/x)`]];
  const { server, me } = await serveModel(t, () => steps.shift(), { config });
  const files = [new File([PNG], "<img src=x onerror=alert(1)>.png")];
  const { id, thread } = await me.ask(ATTACK, {}, files);
  await me.post(`messages/${id}/feedback`, { rating: "negative", comment: ATTACK });
  await me.post("forms/submit", { name: "demo", values: { [ATTACK]: ATTACK } });
  const custom_fields = [{ id: "order", value: ATTACK }];
  await me.ticket(
    { subject: ATTACK, body: ATTACK, conversation_id: thread, email: "a@example.com", custom_fields },
    files,
  );

  const page = await signIn(t, server, "/ticket?id=1");
  assert.equal(await page.locator("h1").textContent(), `${ATTACK} #1`);
  await page.waitForFunction(() => document.querySelector(".files img").naturalWidth === 1);
  const owner = await page.getByRole("link", { name: /^Visitor/ }).getAttribute("href");
  const search = `tickets?q=${encodeURIComponent(ATTACK)}`;
  for (const path of [
    "ticket?id=1",
    search,
    "conversations",
    `conversation?id=${thread}`,
    "feedback",
    "forms",
    owner,
  ]) {
    const response = await page.goto(`${server.url}/inbox/${path}`);
    assert.match(response.headers()["content-security-policy"], /default-src 'none'/);
    assert((await page.locator("main").textContent()).includes(ATTACK), path);
    assert.equal(await page.locator('script, [onerror], [href^="javascript"], img:not(.files img)').count(), 0, path);
    await page.evaluate(AXE);
    assert.deepEqual(await page.evaluate(async () => (await axe.run()).violations.map(({ id }) => id)), [], path);
  }
});

test("an export holds every row, and no cell that a spreadsheet would run", async (t) => {
  const server = await serve(t);
  const me = visitor(server);
  await Promise.all(Array.from({ length: 120 }, () => me.ticket()));
  for (const body of ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", 'a",=1\n=2', "語"]) await me.ticket({ body });
  await me.ask("=1+1");
  const csv = await server.inbox("tickets.csv");
  assert.equal(csv.split("\r\n").length, 1 + 127 + 1);
  const cells = [...csv.matchAll(/"((?:[^"]|"")*)"/g)].map(([, cell]) => cell);
  assert.deepEqual(
    cells.filter((cell) => /^\s*[-=+@]/.test(cell)),
    [],
  );
  for (const cell of ["'=1+1", "'@SUM(A1)", 'a"",=1\n=2', "語"]) assert(cells.includes(cell), cell);
  assert.match(await server.inbox("conversations.csv"), /"'=1\+1"/);

  const page = await signIn(t, server, "");
  await follow(page, "link", "Older");
  await follow(page, "link", "Older");
  assert.equal(await page.locator(".row").count(), 27);
});

test("an operator closes a ticket, then deletes its visitor, of whom no byte stays", async (t) => {
  const { server, me, model } = await serveModel(t, () => ["Forget-me", NEVER], {
    config: "[forms.demo]\nschema = {}",
  });
  const files = [new File(["Forget-me"], "a.txt")];
  const { thread, frames } = await collect(await me.send("Forget-me", {}, files), (answer) => answer.text);
  await me.ticket({ subject: "Forget-me", conversation_id: thread }, files);
  await me.post("forms/submit", { name: "demo", values: { name: "Forget-me" } });
  await visitor(server).ticket({ subject: "Keep-me" });
  const stored = () =>
    Buffer.concat(["sago.db", "sago.db-wal"].map((name) => fs.readFileSync(`${server.dataDir}/${name}`)));
  assert(stored().includes("Forget-me"));

  const page = await signIn(t, server, "");
  await follow(page, "link", /Forget-me/);
  await follow(page, "button", "Close ticket");
  assert.equal(await page.locator(".count").textContent(), "1");
  await follow(page, "link", /^Visitor/);
  await page.getByRole("checkbox").check();
  await follow(page, "button", "Delete");
  await page.getByText("Nothing is kept").waitFor();

  await model.requests[0].closed;
  assert.equal((await me.get(`conversations/${thread}`)).status, 404);
  assert.equal((await fetch(frames[0].user_attachments[0].file_url)).status, 404);
  assert.deepEqual([stored().includes("Forget-me"), stored().includes("Keep-me")], [false, true]);
  await follow(page, "button", "Sign out");
  await page.getByLabel("Token").waitFor();
});

test("a search ignores letter case in any script, and reads whole conversations", async (t) => {
  const server = await serve(t);
  const me = visitor(server);
  await me.ticket({ subject: "Échec de paiement", body: "Привет, Straße" });
  const { thread } = await me.ask("hello");
  await me.ask("My order ZX991 is late", { conversation_id: thread });
  for (const [list, query, isFound] of [
    ["tickets", "échec", true],
    ["tickets", "e\u0301chec", true],
    ["tickets", "привет", true],
    ["tickets", "STRASSE", true],
    ["tickets", "ZX991", false],
    ["conversations", "zx991", true],
    ["conversations", "created_at", false],
  ]) {
    const q = encodeURIComponent(query);
    assert.equal(!(await server.inbox(`${list}?q=${q}`)).includes("No match"), isFound, query);
    assert.equal((await server.inbox(`${list}.csv?q=${q}`)).includes("anon:"), isFound, query);
  }
});
