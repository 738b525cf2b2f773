// Who can read docs pages, the inbox and cached responses.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { writeFiles } from "../support/server.mjs";
import { PNG, refused, scratch, serve, until, visitor } from "./helpers.mjs";
import { bearer } from "./tokens.mjs";

const PRIVATE_SITE = {
  config: '[jwt]\nsecret_env = "JWT"\nrequired = true',
  env: { JWT: "jwt-secret" },
  docs: { "pay/día 1.md": "# Pay\n\n## Salaries\n\nSee [bonuses](../bonus.md#dates).", "bonus.md": "Paid in May." },
};
const getStatus = async (url, headers) => (await fetch(url, { headers })).status;

test("where sign-in is required, a docs page needs a token or a signed link", async (t) => {
  const server = await serve(t, PRIVATE_SITE);
  const me = visitor(server, bearer({ sub: "ann" }));
  for (const page of ["bonus.md", "missing.md"]) {
    await refused(visitor(server).get(`/docs/${page}`), 401, "unauthorized");
  }
  assert.equal((await me.get("/docs/bonus.md")).status, 200);

  const { sources, text } = await me.ask("salaries");
  const source = new URL(sources[0].external_link_url);
  assert.equal(source.hash, "#salaries");
  const page = await fetch(source);
  assert.equal(page.headers.get("cache-control"), "no-store");
  const pageLink = new URL((await page.text()).match(/href="(.*?)"/)[1], source);
  for (const link of [pageLink, text.match(/\[bonuses\]\((.*?)\)/)[1]]) {
    assert.match(await (await fetch(link)).text(), /Paid in May/);
  }
  const getExpiry = (url) => url.searchParams.get("pass").split(".")[0];
  assert.equal(getExpiry(pageLink), getExpiry(source));
  await refused(fetch(`${server.url}/docs/bonus.md${source.search}`), 403, "forbidden");
});

test("a link to a private docs page expires, and loading its conversation renews it", async (t) => {
  const [data, headers] = [scratch(t), bearer({ sub: "ann" })];
  const site = { ...PRIVATE_SITE, data, config: `public_url = "https://chat.example"\n${PRIVATE_SITE.config}` };
  const first = await serve(t, { ...site, config: `${site.config}\n[limits]\nfile_link_seconds = 0` });
  const { sources, thread } = await visitor(first, headers).ask("salaries");
  await first.stop();

  const server = await serve(t, site);
  const getLinkStatus = (url) => getStatus(url.replace("https://chat.example", server.url));
  assert.notEqual(new URL(sources[0].external_link_url).search, "");
  await until(async () => (await getLinkStatus(sources[0].external_link_url)) === 403);
  const [, answer] = await visitor(server, headers).messages(thread);
  const links = JSON.stringify(answer).match(/https:\/\/chat\.example[^")]*/g);
  assert.deepEqual(await Promise.all(links.map(getLinkStatus)), [200, 200]);
});

test("a symbolic link is followed only while it stays inside the docs directory", async (t) => {
  const root = writeFiles(scratch(t), {
    "private/x.env": "zebra",
    "docs-private/a.md": "zebra",
    "docs/guide/a.md": "otter",
    "docs/..data/mounted.md": "otter",
  });
  for (const [name, target] of Object.entries({
    "docs/x.txt": "../private/x.env",
    "docs/chained.txt": "x.txt",
    "docs/sibling": `${root}/docs-private`,
    "docs/alias.md": "guide/a.md",
    "docs/latest": `${root}/docs/guide`,
    "docs/mounted.md": "..data/mounted.md",
    current: "docs",
  })) {
    fs.symlinkSync(target, `${root}/${name}`);
  }
  const server = await serve(t, { docs: `${root}/current` });
  const getStatuses = (...pages) => Promise.all(pages.map((page) => getStatus(`${server.url}/docs/${page}`)));
  assert.deepEqual(await getStatuses("x.txt", "chained.txt", "sibling/a.md"), [404, 404, 404]);
  assert.deepEqual(await getStatuses("alias.md", "latest/a.md", "mounted.md"), [200, 200, 200]);
  assert.deepEqual((await visitor(server).ask("zebra")).sources, []);
  await until(() => server.log().includes("x.txt: it is a link to outside the docs directory"));
});

test("signing out of the inbox ends that session for good, and no other", async (t) => {
  const data = scratch(t);
  let server = await serve(t, { data });
  const postForm = (page, fields, headers) =>
    fetch(`${server.url}/inbox/${page}`, {
      method: "POST",
      body: new URLSearchParams(fields),
      headers,
      redirect: "manual",
    });
  const signIn = async () => ({
    cookie: (await postForm("sign-in", { token: server.inboxToken })).headers.get("set-cookie").split(";")[0],
  });
  const sessions = [await signIn(), await signIn()];
  const getStatuses = () =>
    Promise.all(sessions.map((headers) => getStatus(`${server.url}/inbox/tickets.csv`, headers)));
  const page = await (await fetch(`${server.url}/inbox/tickets`, { headers: sessions[0] })).text();
  await postForm("sign-out", { proof: page.match(/name="proof" value="(\w+)"/)[1] }, sessions[0]);
  assert.deepEqual(await getStatuses(), [401, 200]);

  await server.stop();
  server = await serve(t, { data });
  assert.deepEqual(await getStatuses(), [401, 200]);

  await server.stop();
  fs.rmSync(`${data}/inbox-token`);
  server = await serve(t, { data });
  assert.deepEqual(await getStatuses(), [401, 401]);
});

test("no cache may store a visitor's files or conversations", async (t) => {
  const me = visitor(await serve(t));
  const { thread, frames } = await me.ask("", {}, [new File([PNG], "a.png")]);
  const image = await fetch(frames[0].user_attachments[0].file_url);
  for (const response of [image, await me.get("conversations"), await me.get(`conversations/${thread}`)]) {
    assert.deepEqual([response.status, response.headers.get("cache-control")], [200, "no-store"], response.url);
  }
});
