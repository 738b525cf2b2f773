import assert from "node:assert/strict";
import { createHmac, generateKeyPairSync, sign } from "node:crypto";
import fs from "node:fs";
import http from "node:http";
import { test } from "node:test";
import { refused, scratch, serve, serveModel, until, visitor } from "./helpers.mjs";
import { bearer, IN_AN_HOUR } from "./tokens.mjs";

async function allows(server, origin) {
  const headers = {
    origin,
    "access-control-request-method": "POST",
    "access-control-request-headers": "authorization",
  };
  const preflight = await fetch(`${server.url}/api/sdk/v1/messages`, { method: "OPTIONS", headers });
  const sent = await visitor(server, { origin }).send("hi");
  assert.equal(sent.ok, preflight.headers.get("access-control-allow-origin") === origin);
  return sent.ok;
}

test("with no settings, only pages of this machine may call", async (t) => {
  const server = await serve(t);
  for (const origin of [server.url, "http://localhost:5173", "http://[::1]:3000"]) assert(await allows(server, origin));
  for (const origin of ["https://shop.example", "http://localhost.example:80", "null"])
    assert(!(await allows(server, origin)));
  await until(() => /refused the origin "https:\/\/shop\.example".*`origins`/.test(server.log()));

  const headers = { host: "rebound.example", origin: "http://rebound.example" };
  const response = await new Promise((resolve) => http.get(`${server.url}/api/sdk/v1/config`, { headers }, resolve));
  assert.equal(response.resume().statusCode, 403);
});

test("listed origins replace that default, and refusals carry CORS headers", async (t) => {
  const server = await serve(t, { config: 'origins = ["HTTPS://Shop.example:443/", "https://*.help.example"]' });
  for (const origin of [server.url, "https://shop.example", "https://eu.help.example"])
    assert(await allows(server, origin));
  for (const origin of [
    "http://localhost:5173",
    "http://shop.example",
    "https://shop.example:8443",
    "https://nohelp.example",
  ]) {
    assert(!(await allows(server, origin)), origin);
  }
  for (const path of ["conversations/none", "no-such-endpoint", "messages"]) {
    const response = await visitor(server, { origin: "https://shop.example" }).get(path);
    assert.equal(response.headers.get("access-control-allow-origin"), "https://shop.example");
    assert((await response.json()).error.code);
  }
});

test("visitors are kept apart, whatever email they claim", async (t) => {
  const server = await serve(t);
  const [me, other] = [1, 2].map(() => visitor(server, { "x-user-email": "same@example.com" }));
  const { id, thread, calls } = await me.ask("zebra");
  for (const request of [
    other.get(`conversations/${thread}`),
    other.send("hi", { conversation_id: thread }),
    other.get(`messages/${id}/stream`),
    other.post(`messages/${id}/stop`),
    other.post(`messages/${id}/continue`),
    other.post(`messages/${id}/feedback`, { rating: "positive" }),
    other.submit(calls[0].id, {}),
    other.post(`/api/tool-calls/${calls[0].id}/confirm/`),
  ]) {
    await refused(request, 404, "not_found");
  }
  assert.deepEqual(await (await other.get("conversations")).json(), { data: [], has_more: false, total: 0 });
  await refused(visitor(server, { "x-user-anon-id": "widget-1" }).send("hi"), 401, "unauthorized");
  await refused(fetch(`${server.url}/api/sdk/v1/conversations`), 401, "unauthorized");
});

test("a thread follows a verified subject to any device", async (t) => {
  const server = await serve(t, { config: '[jwt]\nsecret_env = "JWT"\naudience = "chat"', env: { JWT: "jwt-secret" } });
  const claims = { sub: "42", aud: "chat", email: "real@example.com" };
  const me = visitor(server, bearer(claims));
  const { thread } = await me.ask("hi");
  assert.equal((await visitor(server, bearer(claims)).messages(thread)).length, 2);
  const signedOut = visitor(server, { "x-user-anon-id": me.identity["x-user-anon-id"] });
  await refused(signedOut.get(`conversations/${thread}`), 404, "not_found");
  for (const forged of [
    bearer({ ...claims, exp: IN_AN_HOUR - 3600 - 61 }),
    bearer({ ...claims, exp: undefined }),
    bearer({ ...claims, aud: undefined }),
    bearer({ ...claims, aud: "shop" }),
    bearer({ ...claims, sub: "" }),
    bearer(claims, "none", () => ""),
    bearer(claims, "HS256", () => "wrong"),
  ]) {
    await refused(visitor(server, forged).get(`conversations/${thread}`), 401, "unauthorized");
  }
  const justExpired = bearer({ ...claims, exp: Math.floor(Date.now() / 1000) - 2 });
  assert.equal((await visitor(server, justExpired).get("conversations")).status, 200);
  await me.ticket({ email: "claimed@example.com" });
  assert.match(await server.inbox("tickets.csv"), /"user:42","real@example\.com","true"/);
});

test("a public key checks tokens, and `required` turns others away", async (t) => {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const [file, pem] = [`${scratch(t)}/key.pem`, publicKey.export({ type: "spki", format: "pem" })];
  fs.writeFileSync(file, pem);
  const server = await serve(t, { config: `[jwt]\nalgorithm = "RS256"\npublic_key_file = '${file}'\nrequired = true` });
  const signed = bearer({ sub: "42" }, "RS256", (text) => sign("sha256", Buffer.from(text), privateKey));
  assert.equal((await visitor(server, signed).ask("hi")).status, "DONE");
  const confused = bearer({ sub: "42" }, "HS256", (text) => createHmac("sha256", pem).update(text).digest());
  await refused(visitor(server, confused).send("hi"), 401, "unauthorized");
  await refused(visitor(server).send("hi"), 401, "unauthorized");
  await refused(visitor(server).post("/ag-ui", {}), 401, "unauthorized");
});

test("a rate limit holds for an address, and X-Forwarded-For counts only from a trusted proxy", async (t) => {
  const statuses = async (config, addresses) => {
    const server = await serve(t, { config: `${config}\n[limits]\ntickets_per_hour = 1` });
    const seen = [];
    for (const address of addresses) seen.push((await visitor(server, { "x-forwarded-for": address }).ticket()).status);
    return seen;
  };
  assert.deepEqual(await statuses("", ["192.0.2.1", "192.0.2.2"]), [200, 429]);
  const addresses = ["192.0.2.1", "192.0.2.2:99, 10.0.0.7", "192.0.2.3, 192.0.2.1", "2001:db8::1", "2001:db8::2"];
  assert.deepEqual(
    await statuses('trusted_proxies = ["127.0.0.1", "10.0.0.0/8"]', addresses),
    [200, 200, 429, 200, 429],
  );
});

for (const [limit, request] of [
  ["messages_per_minute = 1", (me) => me.send("hi")],
  ["requests_per_minute = 1", (me) => me.get("config")],
  ["upload_mib_per_hour = 1", (me) => me.send("", {}, [new File([Buffer.alloc(900_000)], "a")])],
]) {
  test(`${limit} refuses the second, and says when to come back`, async (t) => {
    const server = await serve(t, { config: `[limits]\n${limit}` });
    assert.equal((await request(visitor(server))).status, 200);
    const response = await request(visitor(server));
    assert(response.headers.get("retry-after") > 0);
    assert.match((await refused(response, 429, "rate_limited")).message, /try again in/);
  });
}

test("the daily cap covers both wires and outlives a restart, and search stays open", async (t) => {
  const data = scratch(t);
  const config =
    '[[agents]]\nid = "docs"\nkind = "search"\n[limits]\nmodel_turns_per_day = 2\nmodel_turns_per_address = 9';
  const { me, model, server } = await serveModel(t, undefined, { data, config });
  const input = { threadId: "t", runId: "r", messages: [{ id: "1", role: "user", content: "hi" }] };
  await me.ask("hi");
  await (await me.post("/ag-ui", input)).text();
  await server.stop();
  const again = visitor(await serve(t, { data, config: model.config + config }), me.identity);
  await refused(again.send("hi"), 429, "daily_limit");
  await refused(again.post("/ag-ui", input), 429, "daily_limit");
  assert.equal((await (await again.get("conversations")).json()).total, 1);
  assert.equal((await again.ask("hi", { agent_id: "docs" })).status, "DONE");
});

test("bad bodies are named", async (t) => {
  const me = visitor(await serve(t));
  assert.equal((await me.ask("half \ud83d", { agent_id: null })).status, "DONE");
  assert.equal((await refused(me.send(7), 400, "bad_request")).param, "content");
  for (const body of ["{", "[]", '{"content":" "}', `{"a":${"[".repeat(100_000)}`]) {
    await refused(me.post("messages", body), 400, "bad_request");
  }
  await refused(me.get("conversations?page=x"), 400, "bad_request");
});

const JWT = { config: '[jwt]\nsecret_env = "JWT"', env: { JWT: "jwt-secret" } };

test("a ticket's address is verified only if the token vouches for it", async (t) => {
  const server = await serve(t, JWT);
  const [email, typed] = ["token@example.com", "typed@example.com"];
  for (const [claims, given, expected] of [
    [{ email, email_verified: true }, typed, `"${email}","true"`],
    [{ email, email_verified: "true" }, typed, `"${email}","true"`],
    [{ email, email_verified: false }, typed, `"${typed}","false"`],
    [{ email, email_verified: null }, "", `"${email}","false"`],
    [{ email, email_verified: "false" }, "", `"${email}","false"`],
    [{ email: "" }, typed, `"${typed}","false"`],
    [{ email: null }, typed, `"${typed}","false"`],
  ]) {
    await visitor(server, bearer({ sub: "a", ...claims })).ticket({ email: given });
    const newest = (await server.inbox("tickets.csv")).split("\r\n")[1];
    assert(newest.includes(expected), newest);
  }
});

test("the log says why a token was refused", async (t) => {
  const server = await serve(t, JWT);
  for (const [headers, cause] of [
    [bearer({ sub: 42 }), /sub: invalid type/],
    [bearer({}), /missing field `sub`/],
    [bearer({ sub: "a", aud: "shop" }), /`aud` is not the `audience`/],
    [bearer({ sub: "a", exp: 1 }), /has expired/],
    [bearer({ sub: "a", exp: undefined }), /no valid `exp`/],
    [bearer({ sub: "a" }, "HS256", () => "wrong"), /signature/],
    [{ authorization: "bearer opaque" }, /cannot be read/],
  ]) {
    await refused(visitor(server, headers).get("conversations"), 401, "unauthorized");
    await until(() => cause.test(server.log()));
  }
});

test("the log names a proxy that is missing from a list of others", async (t) => {
  const server = await serve(t, { config: 'trusted_proxies = ["192.0.2.9"]' });
  await visitor(server, { "x-forwarded-for": "192.0.2.1" }).ticket();
  await until(() => server.log().includes("ignored X-Forwarded-For from 127.0.0.1"));
});

test("the inbox takes a bearer in any letter case", async (t) => {
  const { url, inboxToken } = await serve(t);
  const response = await fetch(`${url}/inbox/tickets`, { headers: { authorization: `bearer ${inboxToken}` } });
  assert.equal(response.status, 200);
});

test("an emptied token is made anew, and an unreadable one is named", async (t) => {
  const data = scratch(t);
  const file = `${data}/inbox-token`;
  fs.writeFileSync(file, Buffer.from("\uFEFF\r\n", "utf16le"), { mode: 0o644 });
  await (await serve(t, { data })).stop();
  assert.match(fs.readFileSync(file, "latin1"), /^[0-9a-f]{64}\n$/);
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  fs.writeFileSync(file, Buffer.from("caf\xe9", "latin1"));
  await assert.rejects(serve(t, { data }), /inbox-token: it is not UTF-8/);
});
