import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { startServer } from "../support/server.mjs";
import { DOCS, scratch, serve, visitor } from "./helpers.mjs";

test("the example loads, also as Windows saves it", async (t) => {
  const example = fs.readFileSync(new URL("../../crates/server/sago.example.toml", import.meta.url), "utf8");
  // Nothing here may call the example's hosts: no ticket is filed, and the search agent answers.
  const env = { MODEL_KEY: "a", CRM_SECRET: "b", WEBHOOK_SECRET: "c", JWT_SECRET: "d" };
  for (const config of [example, `\uFEFF${example.replaceAll("\n", "\r\n")}`, example.replaceAll("\n", "\r")]) {
    const me = visitor(await serve(t, { config, env, docs: DOCS }));
    const [{ agents, ticket_form }] = (await (await me.get("config")).json()).permissions;
    assert.deepEqual(
      agents.map(({ id }) => id),
      ["support", "orders", "docs"],
    );
    assert.equal(ticket_form.fields[0].options[0].name, "Billing");
    const { sources } = await me.ask("parcels", { agent_id: "docs" });
    assert.equal(sources[0].external_link_url, "https://example.com/help/shipping#delivery-times");
  }
});

const SEARCH = '[[agents]]\nid = "a"\nkind = "search"\n';
for (const [config, line, message] of [
  ["\norigin = []", 2, "unknown field `origin`"],
  ['origins = [\n"https://a.example",\n"shop.example/help",\n]', 3, "`shop.example/help` is not an origin"],
  ['origins = ["*"]', 1, "is not an origin"],
  ['public_url = "https://a.example\n', 1, "string"],
  ['trusted_proxies = ["nginx"]', 1, "`nginx` is not an IP address"],
  ['docs_url = "https://a.example"', 1, "{slug} or {path}"],
  ["[limits]\nfiles = 1\nmessages_per_minute = 0", 3, "nonzero"],
  [`${SEARCH}[[agents]]\nid = "b"\nkind = "gpt"`, 6, "`search`, `openai`, `ag-ui`"],
  [`${SEARCH}[[agents]]\nid = "b"\nkind = "openai"`, 4, "needs a `url`"],
  [SEARCH + SEARCH, 4, "`id` of its own"],
  [`${SEARCH}key_env = "NOT_SET"`, 4, "NOT_SET is not set"],
  [`${SEARCH}key_env = "sk-pasted"`, 4, "name of an environment variable"],
  [`${SEARCH}api_key = "sk-pasted"`, 4, "unknown field `api_key`"],
  ['\n[[ticket_form.fields]]\nid = "a"\ntitle = "A"\nwhen = { field = "b", is = "c" }', 2, "an earlier field"],
  ["\n\n[jwt]\nrequired = true", 3, "`secret_env`"],
]) {
  test(`a mistake names its line: ${message}`, async () => {
    const error = await startServer({ config }).then((server) => server.stop(), String);
    assert(error.includes(`sago.toml, line ${line}: `) && error.includes(message), error);
    assert.doesNotMatch(error, /sk-pasted/);
  });
}

test("the data folder has one server, private keys, and a format that is checked", async (t) => {
  const data = scratch(t);
  const server = await serve(t, { data });
  assert.equal(await (await fetch(`${server.url}/health`)).text(), "ok\n");
  await assert.rejects(startServer({ data }), /another sago-server has it/);
  await assert.rejects(startServer({ docs: `${data}/none` }), /cannot read the docs in .*none/);
  for (const name of fs.readdirSync(data)) assert.equal(fs.statSync(`${data}/${name}`).mode & 0o077, 0, name);
  assert(!server.log().includes(server.inboxToken));
  await server.stop("SIGTERM");

  const database = fs.readFileSync(`${data}/sago.db`);
  const USER_VERSION = 60;
  assert.equal(database.readUInt32BE(USER_VERSION), 3);
  database.writeUInt32BE(99, USER_VERSION);
  fs.writeFileSync(`${data}/sago.db`, database);
  await assert.rejects(startServer({ data }), /format 99, from a newer sago-server/);
});
