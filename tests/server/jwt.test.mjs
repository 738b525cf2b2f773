// Token verification: algorithms, claim types, and keys from `jwks_url`.
import assert from "node:assert/strict";
import { constants, createHmac, generateKeyPairSync, sign } from "node:crypto";
import fs from "node:fs";
import { test } from "node:test";
import { startRecorder } from "../support/model.mjs";
import { refused, scratch, serve, until, visitor } from "./helpers.mjs";
import { bearer, IN_AN_HOUR } from "./tokens.mjs";

const SECRET = { config: '[jwt]\nsecret_env = "JWT"', env: { JWT: "jwt-secret" } };
const RSA = generateKeyPairSync("rsa", { modulusLength: 2048 });
const PUBLIC_KEY_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "EdDSA"];

/** A key for `alg`, with its JWK and a function that returns the headers of a token signed by it. */
function createKey(kid, alg = "ES256") {
  const bits = alg.slice(2);
  const generate = {
    ES: () => generateKeyPairSync("ec", { namedCurve: `P-${bits}` }),
    Ed: () => generateKeyPairSync("ed25519"),
  };
  const { publicKey, privateKey } = generate[alg.slice(0, 2)]?.() ?? RSA;
  const pss = alg.startsWith("PS") && { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: bits / 8 };
  const signer = (text) =>
    sign(alg === "EdDSA" ? null : `sha${bits}`, Buffer.from(text), {
      key: privateKey,
      dsaEncoding: "ieee-p1363",
      ...pss,
    });
  return {
    publicKey,
    jwk: { ...publicKey.export({ format: "jwk" }), kid },
    signToken: (claims) => bearer({ sub: "ann", ...claims }, alg, signer, kid),
  };
}

/** A server whose `jwks_url` returns `issuer.keys` with `issuer.status`. */
async function serveWithJwks(t, keys, { config = "", status = 200 } = {}) {
  const issuer = await startRecorder((_, response) =>
    response.writeHead(issuer.status).end(JSON.stringify({ keys: issuer.keys })),
  );
  Object.assign(issuer, { keys, status });
  t.after(issuer.stop);
  const server = await serve(t, { config: `[jwt]\njwks_url = "${issuer.url}/jwks.json"\n${config}` });
  return { issuer, server };
}

const getStatus = async (server, headers) => (await visitor(server, headers).get("conversations")).status;

test("an `nbf` or `exp` that is not a number is rejected", async (t) => {
  const server = await serve(t, SECRET);
  assert.equal(await getStatus(server, bearer({ sub: "ann", nbf: 1 })), 200);
  for (const claims of [{ nbf: `${IN_AN_HOUR}` }, { nbf: "1" }, { nbf: IN_AN_HOUR }, { exp: `${IN_AN_HOUR}` }]) {
    assert.equal(await getStatus(server, bearer({ sub: "ann", ...claims })), 401, JSON.stringify(claims));
  }
  await until(() => server.log().includes("no valid `nbf`"));
});

test("each algorithm accepts its own signature and no other, with a secret or a PEM key", async (t) => {
  const cases = PUBLIC_KEY_ALGORITHMS.map((alg) => {
    const [key, file] = [createKey(undefined, alg), `${scratch(t)}/key.pem`];
    fs.writeFileSync(file, key.publicKey.export({ type: "spki", format: "pem" }));
    return [alg, `public_key_file = '${file}'`, key.signToken()];
  });
  for (const alg of ["HS256", "HS384", "HS512"]) {
    const signer = (text) =>
      createHmac(`sha${alg.slice(2)}`, "jwt-secret")
        .update(text)
        .digest();
    cases.push([alg, 'secret_env = "JWT"', bearer({ sub: "ann" }, alg, signer)]);
  }
  for (const [alg, setting, headers] of cases) {
    const server = await serve(t, { ...SECRET, config: `[jwt]\nalgorithm = "${alg}"\n${setting}` });
    const signature = Buffer.from(headers.authorization.split(".")[2], "base64url");
    assert.equal(await getStatus(server, headers), 200, alg);
    assert.equal(
      await getStatus(
        server,
        bearer({ sub: "bob" }, alg, () => signature),
      ),
      401,
      alg,
    );
    await server.stop();
  }
});

test("`jwks_url` supplies keys of every type by `kid`, from one fetch", async (t) => {
  const keys = PUBLIC_KEY_ALGORITHMS.map((alg) => createKey(alg, alg));
  const unsupported = [{ kty: "AKP", kid: "new" }, { kty: "RSA", kid: 7 }, "text"];
  const { server, issuer } = await serveWithJwks(t, [...unsupported, ...keys.map(({ jwk }) => jwk)]);
  await until(() => issuer.requests.length);
  for (const key of keys) assert.equal(await getStatus(server, key.signToken()), 200, key.jwk.kid);
  assert.equal(await getStatus(server, keys[0].signToken({ exp: 1 })), 401);
  assert.equal(issuer.requests.length, 1);
});

test("after a key rotation every user gets in at once, and the withdrawn key is rejected", async (t) => {
  for (const kids of [
    ["old", "new"],
    ["same", "same"],
    [undefined, undefined],
  ]) {
    const [oldKey, newKey] = kids.map((kid) => createKey(kid));
    const { server, issuer } = await serveWithJwks(t, [oldKey.jwk]);
    const { thread } = await visitor(server, oldKey.signToken()).ask("hi");
    issuer.keys = [newKey.jwk];
    const statuses = await Promise.all(Array.from({ length: 20 }, () => getStatus(server, newKey.signToken())));
    assert.deepEqual(new Set(statuses), new Set([200]));
    assert.equal((await visitor(server, newKey.signToken()).messages(thread)).length, 2);
    assert.equal(await getStatus(server, oldKey.signToken()), 401);
  }
});

test("tokens with unknown key ids cause a bounded number of fetches", async (t) => {
  const key = createKey("known");
  const { server, issuer } = await serveWithJwks(t, [key.jwk]);
  for (let index = 0; index < 50; index++) {
    assert.equal(await getStatus(server, createKey(`unknown-${index}`).signToken()), 401);
  }
  // Six at once, and one more for every ten seconds that the test has taken.
  assert(issuer.requests.length < 15, `${issuer.requests.length} fetches`);
  assert.equal(await getStatus(server, key.signToken()), 200);
  await until(() => server.log().includes('no ES256 key for its `kid` "unknown-0"'));
});

test("while `jwks_url` fails, cached keys work and an unknown key gets 503", async (t) => {
  const [key, nextKey] = [createKey("first"), createKey("next")];
  const { server, issuer } = await serveWithJwks(t, [key.jwk], { status: 500 });
  await refused(visitor(server, key.signToken()).get("conversations"), 503, "jwks_unavailable");
  await until(() => server.log().includes("cannot fetch `jwks_url`: it answered 500"));
  issuer.status = 200;
  assert.equal(await getStatus(server, key.signToken()), 200);
  issuer.status = 500;
  assert.equal(await getStatus(server, nextKey.signToken()), 503);
  assert.equal(await getStatus(server, key.signToken()), 200);
});

test("a published key verifies only what it and the settings allow", async (t) => {
  const [encryptionKey, pinnedKey, key] = [createKey("enc"), createKey("pinned", "PS256"), createKey("rsa", "RS256")];
  const keys = [
    { kty: "oct", kid: "secret", k: Buffer.from("jwt-secret").toString("base64url") },
    { ...encryptionKey.jwk, use: "enc" },
    { ...pinnedKey.jwk, alg: "RS256" },
    key.jwk,
  ];
  const { server } = await serveWithJwks(t, keys);
  const signWithModulus = (text) => createHmac("sha256", Buffer.from(key.jwk.n, "base64url")).update(text).digest();
  for (const headers of [
    bearer({ sub: "ann" }, "HS256", undefined, "secret"),
    bearer({ sub: "ann" }, "HS256", signWithModulus, "rsa"),
    bearer({ sub: "ann" }, "none", () => "", "rsa"),
    encryptionKey.signToken(),
    pinnedKey.signToken(),
    key.signToken({ aud: "another-application" }),
  ]) {
    assert.equal(await getStatus(server, headers), 401);
  }
  const strict = await serveWithJwks(t, keys, { config: 'algorithm = "PS256"' });
  assert.equal(await getStatus(strict.server, key.signToken()), 401);
  assert.equal(await getStatus(strict.server, createKey("rsa", "PS256").signToken()), 200);
});

test("without [jwt], the log says once that a token was ignored", async (t) => {
  const server = await serve(t);
  for (const sub of ["ann", "bob"]) assert.equal(await getStatus(server, bearer({ sub })), 200);
  await server.stop("SIGTERM");
  assert.equal(server.log().match(/ignored a visitor's bearer token.*no \[jwt\] table/g)?.length, 1);
});
